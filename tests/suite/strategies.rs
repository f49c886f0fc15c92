//! The game's optimal strategies, in the library and in `dabiao strategy` and `dabiao play`.
//!
//! Optimal strategies need not be unique, so none is compared with a stored one. Each is checked by
//! its minimax guarantee instead: against every reply, it must do as well as the state's
//! independent value. A Monte Carlo test also plays the table against itself.

use dabiao::game::{self, Outcome};
use dabiao::strategy::{self, Player, TOTAL_WEIGHT};

use crate::support::programs::dabiao;
use crate::support::reference::{Reference, all_states};

/// The state after a round in which the players show these amounts. The rules are written out again
/// here, so that the test does not depend on the product's.
fn next_state([h, d, a]: [u32; 3], attack: u32, defence: u32) -> [u32; 3] {
    match attack.cmp(&defence) {
        std::cmp::Ordering::Greater => [h - 1, d, a - attack],
        std::cmp::Ordering::Less => [h + 1, d - defence, a],
        std::cmp::Ordering::Equal => [h, d - defence, a - attack],
    }
}

/// The attacker's and the defender's strategies, or `None` if the game is over or outside the
/// table.
fn optimal_pair([h, d, a]: [u32; 3]) -> Option<(strategy::Strategy, strategy::Strategy)> {
    strategy::optimal(Player::Attacker, h, d, a).zip(strategy::optimal(Player::Defender, h, d, a))
}

#[test]
fn every_strategy_guarantees_the_independent_value() {
    let reference = Reference::load();
    for state @ [h, d, a] in all_states() {
        assert_eq!(optimal_pair(state).is_some(), h > 0 && a >= h && d > 0, "{state:?}");
        let Some((attack, defence)) = optimal_pair(state) else { continue };
        let value = reference.value(state);
        for strategy in [attack, defence] {
            assert_eq!(strategy.moves().map(|shown| shown.weight()).sum::<u32>(), TOTAL_WEIGHT);
        }
        for y in 1..=d {
            let won: f64 = attack
                .moves()
                .map(|x| x.chance() * reference.value(next_state(state, x.amount(), y)))
                .sum();
            assert!(won > value - 1e-6, "{state:?} against {y}");
        }
        for x in 1..=a {
            let lost: f64 = defence
                .moves()
                .map(|y| y.chance() * reference.value(next_state(state, x, y.amount())))
                .sum();
            assert!(lost < value + 1e-6, "{state:?} against {x}");
        }
    }
    assert_eq!(optimal_pair([1, 50, 3]), None);
}

#[test]
fn a_certain_result_stays_certain() {
    let outcome = |[h, d, a]: [u32; 3]| game::outcome(h, d, a).unwrap();
    for state @ [_, d, a] in all_states() {
        let Some((attack, defence)) = optimal_pair(state) else { continue };
        let replies: Vec<[u32; 3]> = match outcome(state) {
            Outcome::CertainWin => (1..=d).map(|y| next_state(state, attack.pick(0), y)).collect(),
            Outcome::CertainLoss => {
                (1..=a).map(|x| next_state(state, x, defence.pick(0))).collect()
            }
            Outcome::Mixed => continue,
        };
        assert!(replies.into_iter().all(|next| outcome(next) == outcome(state)), "{state:?}");
    }
}

#[test]
fn picks_cover_exactly_the_moves() {
    for strategy in all_states().filter_map(optimal_pair).flat_map(<[_; 2]>::from) {
        let mut below = 0;
        for shown in strategy.moves() {
            // The least 32-bit random number that lies past this much of the total weight.
            let first_random = |total: u32| (u64::from(total) << 32).div_ceil(TOTAL_WEIGHT.into());
            assert_eq!(strategy.pick(first_random(below) as u32), shown.amount());
            below += shown.weight();
            assert_eq!(strategy.pick((first_random(below) - 1) as u32), shown.amount());
        }
    }
}

#[test]
fn the_table_playing_itself_wins_as_often_as_the_value_says() {
    const GAMES: u32 = 40_000;
    let mut random = fastrand::Rng::with_seed(1);
    for start @ [h, d, a] in [[2, 8, 8], [3, 10, 12], [1, 38, 18], [5, 40, 42]] {
        let attacker_wins = |_: &u32| {
            let mut state = start;
            while let Some((attack, defence)) = optimal_pair(state) {
                state =
                    next_state(state, attack.pick(random.u32(..)), defence.pick(random.u32(..)));
            }
            state[2] >= state[0]
        };
        let rate = (0..GAMES).filter(attacker_wins).count() as f64 / f64::from(GAMES);
        // The rate's standard deviation is at most 0.5 / √40,000 = 0.0025, and this allows four.
        assert!(
            (rate - game::win_probability(h, d, a).unwrap().to_f64()).abs() < 0.01,
            "{start:?}: {rate}"
        );
    }
}

#[test]
fn strategies_are_printed_as_json() {
    let even = r#"{"h":1,"d":2,"a":2,"value":0.5,"attacker":{"1":0.5,"2":0.5},"defender":{"1":0.5,"2":0.5}}"#;
    let over = r#"{"h":0,"d":1,"a":1,"value":1,"attacker":{},"defender":{}}"#;
    assert_eq!(dabiao("strategy 1 2 2 --json", "").ok(), format!("{even}\n"));
    assert_eq!(dabiao("strategy", "a,d,h\n2,2,1\n1,1,0\n").ok(), format!("{even}\n{over}\n"));

    let long: serde_json::Value =
        serde_json::from_str(&dabiao("strategy", "1 45 32").ok()).unwrap();
    let total: f64 =
        long["defender"].as_object().unwrap().values().map(|weight| weight.as_f64().unwrap()).sum();
    assert!((total - 1.0).abs() < 1e-12);
}

#[test]
fn strategies_say_whether_the_result_is_certain() {
    assert!(dabiao("strategy 1 49 49", "").ok().contains("1.000000 (not certain)"));
    assert!(dabiao("strategy 1 48 49", "").ok().contains("1.000000 (a certain win)"));
    assert!(
        dabiao("strategy 1 2 2", "")
            .ok()
            .contains(&format!("    2  0.5000000  {}\n", "█".repeat(20)))
    );
}

#[test]
fn play_asks_again_after_a_bad_move_and_does_not_peek_at_a_good_one() {
    let game = dabiao("play 1 1 2", "x\n0\n3\n2\n").ok();
    assert_eq!(game.matches("is not a whole number from 1 to 2").count(), 3);
    assert!(
        game.contains("You show 2, I show 1: the attack lands.") && game.ends_with("You win.\n")
    );
    assert!(dabiao("play 1 1 2 --as defender", "1\n").ok().ends_with("I win.\n"));
    assert!(dabiao("play 2 8 8", "").ok().contains("unfinished"));

    let shown = |seed, mine| {
        dabiao(&format!("play 2 8 8 --seed {seed}"), mine).ok().split("I show ").nth(1).unwrap()
            [..1]
            .to_owned()
    };
    let seen: Vec<String> = (0..8).map(|seed| shown(seed, "1\n")).collect();
    assert_eq!(seen, (0..8).map(|seed| shown(seed, "8\n")).collect::<Vec<_>>());
    assert!(seen.iter().any(|amount| *amount != seen[0]));
}
