//! The library's lookups for the three problems, against references that use no table.
//!
//! The game is compared with its independent values at every state whose numbers are below 50. Rod
//! and snowman are compared with the generator's simulations, on random queries and at the limits.
//! The lookups of slices must agree with the single ones.

use dabiao::batch::slices;
use dabiao::game::{self, Outcome, Probability};
use dabiao::{rod, snowman};
use dabiao_codegen as simulation;

use crate::support::reference::{Reference, all_states};

#[test]
fn every_game_state_matches_the_independent_values() {
    let reference = Reference::load();
    for state @ [h, d, a] in all_states() {
        let chance = game::win_probability(h, d, a).unwrap();
        assert_eq!(chance.millionths(), reference.rounded(state, 6), "{state:?}");
        assert_eq!(chance.to_string(), reference.text(state));
        let outcome = match chance.millionths() {
            _ if reference.is_mixed(state) => Outcome::Mixed,
            0 => Outcome::CertainLoss,
            _ => Outcome::CertainWin,
        };
        assert_eq!(game::outcome(h, d, a), Some(outcome), "{state:?}");
        if a == 0 {
            assert_eq!(game::threshold(h, d), (0..50).find(|&a| reference.value([h, d, a]) > 0.0));
        }
    }
}

#[test]
fn the_game_takes_any_health_but_no_energy_above_49() {
    for h in [50, 256, 263, 1 << 31, u32::MAX - 3, u32::MAX] {
        assert_eq!(game::win_probability(h, 49, 49), Some(Probability::default()));
        assert_eq!(game::outcome(h, 4, 49), Some(Outcome::CertainLoss));
        assert_eq!(game::threshold(h, 4), None);
    }
    for (d, a) in [(50, 0), (0, 50), (u32::MAX, u32::MAX)] {
        assert_eq!((game::win_probability(0, d, a), game::outcome(0, d, a)), (None, None));
    }
    assert_eq!(game::threshold(0, 50), None);
}

#[test]
fn rods_match_the_known_answers() {
    let known = [
        (17, "2 2"),
        (8, "1 3"),
        (231, "3 3"),
        (99, "5 5"),
        (2019, "4 4"),
        (32768, "5 9"),
        (156, "6 2"),
        (74, "2 5"),
        (0, "0 0"),
    ];
    for (number, expected) in known {
        assert_eq!(rod::count(number).to_string(), expected);
    }
    assert_eq!(rod::count_digits(format!("1{:0100}", 0).as_bytes()).unwrap().to_string(), "0 1");
}

#[test]
fn rods_match_the_simulation() {
    let mut random = fastrand::Rng::with_seed(1);
    let short = (0..20_000).chain([u64::MAX]).map(|number| number.to_string());
    for text in short.chain((1..300).map(|length| (0..length).map(|_| random.digit(10)).collect()))
    {
        let rods = rod::count_digits(text.as_bytes()).unwrap();
        let expected = simulation::rod::simulate(text.bytes().map(|digit| digit - b'0'));
        assert_eq!((rods.horizontal.into(), rods.vertical.into()), expected, "{text}");
        assert!(text.parse().map_or(true, |number| rod::count(number) == rods));
    }
}

#[test]
fn rods_need_digits_and_not_too_many() {
    for text in ["", "/", ":", "1:", ":1", "1 2", "-11", "１"] {
        assert_eq!(rod::count_digits(text.as_bytes()), None, "{text}");
    }
    let nines = vec![b'9'; rod::MAX_DIGITS as usize + 1];
    assert_eq!(rod::count_digits(&nines), None);
    assert_eq!(rod::count_digits(&nines[1..]).unwrap().vertical, rod::MAX_DIGITS / 2 * 5);
}

#[test]
fn snowmen_match_the_simulation() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..200_000 {
        let most = [3, 20, 100][random.usize(..3)];
        let query @ [n, m, k, p, t] =
            [0..=most * 10, 0..=most, 1..=most, 1..=most, 1..=100].map(|range| random.u32(range));
        assert_eq!(
            snowman::count(n, m, k, p, t).map(u64::from),
            Some(simulation::snowman::simulate(query))
        );
    }
}

#[test]
fn every_reciprocal_divides_every_amount_of_snow() {
    for snow in 0..=11_000_u32 {
        // With p and t at 100, the snow is n + 100 m, so this reaches every amount.
        let m = (snow / 100).min(100);
        for k in 1..=100 {
            assert_eq!(
                snowman::count(snow - m * 100, m, k, 100, 100),
                Some((snow / k).min(10_000))
            );
        }
    }
}

#[test]
fn snowmen_are_refused_outside_each_range() {
    for (field, bad) in
        [(0, 1001), (1, 101), (2, 0), (2, 101), (3, 0), (3, 101), (4, 0), (4, u32::MAX)]
    {
        let mut query = [1; 5];
        query[field] = bad;
        let [n, m, k, p, t] = query;
        assert_eq!(snowman::count(n, m, k, p, t), None);
    }
}

#[test]
fn slices_agree_with_single_lookups() {
    let states: Vec<[u32; 3]> =
        all_states().chain([256, 263, u32::MAX].map(|h| [h, 0, 49])).collect();
    let mut answers = vec![Probability::default(); states.len()];
    slices::game(&states, &mut answers).unwrap();
    assert!(states.iter().map(|&[h, d, a]| game::win_probability(h, d, a).unwrap()).eq(answers));

    let mut rods = [rod::Rods::default(); 2];
    slices::rod(&[17, 8], &mut rods).unwrap();
    assert_eq!(rods, [rod::count(17), rod::count(8)]);
}

#[test]
fn slices_stop_at_the_first_bad_query() {
    let mut counts = [9; 3];
    let result = slices::snowman(&[[3, 1, 2, 1, 3], [3, 1, 0, 1, 3], [3, 1, 2, 1, 3]], &mut counts);
    assert_eq!((result, counts), (Err(slices::Error::OutOfRange { index: 1 }), [3, 9, 9]));
    let result = slices::game(&[[1, 256, 2]], &mut [Probability::default()]);
    assert_eq!(result, Err(slices::Error::OutOfRange { index: 0 }));
    assert_eq!(slices::rod(&[1], &mut []), Err(slices::Error::Lengths { queries: 1, answers: 0 }));
}

#[test]
fn rods_refuse_any_other_byte_at_any_place() {
    for length in 1..=25 {
        for (place, byte) in (0..length).flat_map(|place| (0..=255).map(move |byte| (place, byte)))
        {
            let mut digits = vec![b'9'; length];
            digits[place] = byte;
            assert_eq!(rod::count_digits(&digits).is_some(), byte.is_ascii_digit(), "{digits:?}");
        }
    }
}
