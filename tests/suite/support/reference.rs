//! The test oracle for the game: its values as solved independently, from the rules alone and in
//! 400-bit floats.
//!
//! A state is `[h, d, a]`: the defender's health, the defender's energy and the attacker's energy.
//! Its value is the chance that the attacker wins. `tests/data/game-49.txt` lists the mixed states,
//! whose value is strictly between 0 and 1. Any other state has the value 1 if h = 0 or a ≥ h + d,
//! and otherwise 0.

use std::collections::HashMap;

/// Each mixed state's value, as text with 30 decimals.
pub struct Reference(HashMap<[u32; 3], &'static str>);

impl Reference {
    pub fn load() -> Self {
        let row = |line: &'static str| {
            let fields: Vec<&str> = line.split(' ').collect();
            ([0, 1, 2].map(|at| fields[at].parse().unwrap()), fields[3])
        };
        Self(
            include_str!("../../data/game-49.txt")
                .lines()
                .filter(|line| !line.starts_with('#'))
                .map(row)
                .collect(),
        )
    }

    pub fn is_mixed(&self, state: [u32; 3]) -> bool {
        self.0.contains_key(&state)
    }

    pub fn value(&self, state @ [h, d, a]: [u32; 3]) -> f64 {
        self.0.get(&state).map_or(f64::from(h == 0 || a >= h + d), |text| text.parse().unwrap())
    }

    /// The value in units of 10^-`decimals`, rounded half to even from all 30 decimals.
    pub fn rounded(&self, state: [u32; 3], decimals: u32) -> u32 {
        let Some(text) = self.0.get(&state) else {
            return self.value(state) as u32 * 10_u32.pow(decimals);
        };
        let (exact, unit) =
            (text.replace('.', "").parse::<u128>().unwrap(), 10_u128.pow(30 - decimals));
        // An exact half carries only if the digits that are kept are odd.
        let parity = exact / unit % 2;
        ((exact + unit / 2 - 1 + parity) / unit) as u32
    }

    /// The value as the programs print it, with six decimals.
    pub fn text(&self, state: [u32; 3]) -> String {
        let millionths = self.rounded(state, 6);
        format!("{}.{:06}", millionths / 1_000_000, millionths % 1_000_000)
    }

    /// An input that asks for every state, one a line, and the output that it must get.
    pub fn queries_and_answers(&self) -> (String, String) {
        let lines =
            |state @ [h, d, a]: [u32; 3]| (format!("{h} {d} {a}\n"), self.text(state) + "\n");
        all_states().map(lines).unzip()
    }
}

/// Every state whose h, d and a are below 50, in row-major order.
pub fn all_states() -> impl Iterator<Item = [u32; 3]> {
    (0..125_000).map(|at| [at / 2500, at / 50 % 50, at % 50])
}
