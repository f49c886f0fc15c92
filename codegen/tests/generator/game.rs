//! The game's solver, against the rules with none of its shortcuts.

use std::cmp::Ordering;
use std::collections::HashMap;

use dabiao_codegen::Error;
use dabiao_codegen::game::{Detail, ProvedTable, Solver, State};
use dabiao_codegen::matrix_game::{self, Bracket, Matrix};

use crate::dense::Dense;

fn by_the_simplex(size: (usize, usize), payoff: impl FnMut(usize, usize) -> Bracket) -> Bracket {
    let matrix = Dense::from_fn(size, payoff);
    matrix_game::solve(&matrix, |value| value.width() < 2e-12 && value.millionths().is_some()).value
}

/// The state after a round with these amounts. The rules are written out again, so that these tests
/// do not take them from the solver.
fn after((h, d, a): (u32, u32, u32), x: u32, y: u32) -> (u32, u32, u32) {
    match x.cmp(&y) {
        Ordering::Greater => (h - 1, d, a - x),
        Ordering::Less => (h + 1, d - y, a),
        Ordering::Equal => (h, d - y, a - x),
    }
}

/// A state's value by plain memoised recursion, with a whole matrix game at each state.
fn by_the_rules(state: (u32, u32, u32), known: &mut HashMap<(u32, u32, u32), Bracket>) -> Bracket {
    let value = match state {
        _ if known.contains_key(&state) => known[&state],
        (0, ..) => Bracket::ONE,
        (h, _, a) if a < h => Bracket::ZERO,
        (_, 0, _) => Bracket::ONE,
        (_, d, a) => by_the_simplex((a as usize, d as usize), |row, column| {
            by_the_rules(after(state, row as u32 + 1, column as u32 + 1), known)
        }),
    };
    known.insert(state, value);
    value
}

fn states(bound: u32) -> impl Iterator<Item = (u32, u32, u32)> {
    (0..=bound)
        .flat_map(move |h| (0..=bound).flat_map(move |d| (0..=bound).map(move |a| (h, d, a))))
}

#[test]
fn every_pair_of_amounts_follows_the_rules() {
    let mut solver: Solver = Solver::new();
    for (h, d, a) in states(10) {
        let state: State = State::new(h, d, a);
        assert_eq!(state.is_won(), h == 0 || (a >= h && d == 0));
        let round = solver.explain(state).unwrap().map(|(round, _)| round);
        for (x, y) in (0..=11).flat_map(|x| (0..=11).map(move |y| (x, y))) {
            let is_legal: bool = (1..=a).contains(&x) && (1..=d).contains(&y);
            let Some(round) = round.as_ref().filter(|_| is_legal) else {
                assert_eq!(state.after(x, y), None);
                continue;
            };
            let (h, d, a) = after((h, d, a), x, y);
            assert_eq!(state.after(x, y), Some(State::new(h, d, a)));
            let payoff: Bracket = round.payoff(x as usize - 1, y as usize - 1);
            assert_eq!(Ok(payoff), solver.value(State::new(h, d, a)));
        }
    }
}

#[test]
fn only_what_is_proved_is_known() {
    let mut solver: Solver = Solver::new();
    assert_eq!(solver.known_millionths(State::new(2, 8, 10)), None);
    assert_eq!(solver.known_millionths(State::new(0, 8, 10)), Some(1_000_000));
    assert_eq!(solver.known_millionths(State::new(0, 8, 256)), None);
    solver.millionths(State::new(2, 8, 10)).unwrap();
    assert_eq!(solver.known_millionths(State::new(2, 8, 10)), Some(1_000_000));
    assert_eq!(solver.known_millionths(State::new(2, 8, 8)), None);
    solver.millionths(State::new(2, 8, 8)).unwrap();
    assert_eq!(solver.known_millionths(State::new(2, 8, 8)), Some(363_636));
}

#[test]
fn the_thresholds_agree_with_solving_without_them() {
    let (mut solver, mut known) = (Solver::new(), HashMap::new());
    for (h, d, a) in states(16) {
        let (ours, plain) =
            (solver.value(State::new(h, d, a)).unwrap(), by_the_rules((h, d, a), &mut known));
        assert_eq!(ours.millionths(), plain.millionths(), "{h} {d} {a}");
        for certain in [Bracket::ZERO, Bracket::ONE] {
            assert_eq!(ours == certain, plain.contains(certain), "{h} {d} {a}");
        }
    }
}

#[test]
fn the_simplex_alone_proves_every_mixed_state() {
    let (mut solver, mut mixed) = (Solver::new(), 0);
    for state in states(49).map(|(h, d, a)| State::new(h, d, a)) {
        let value = solver.value(state).unwrap();
        if value != Bracket::ZERO && value != Bracket::ONE {
            let (round, _) = solver.explain(state).unwrap().unwrap();
            let plain = by_the_simplex(round.size(), |row, column| round.payoff(row, column));
            assert_eq!(plain.millionths(), value.millionths(), "{state}");
            mixed += 1;
        }
    }
    assert_eq!(mixed, 1577);
}

#[test]
fn the_tie_is_proved_exactly() {
    assert_eq!(Solver::new().value(State::new(1, 8, 8)).ok(), Bracket::around(127, 128));
}

#[test]
fn ties_at_fewer_decimals_round_to_even() {
    let table = ProvedTable::new(12, |_| ()).unwrap();
    let rounded = |(h, d, a), decimals| table.rounded(State::new(h, d, a), decimals).unwrap();
    assert_eq!(rounded((1, 9, 5), 1), 2); // 0.25
    assert_eq!(rounded((1, 3, 3), 1), 8); // 0.75
    assert_eq!(rounded((1, 7, 7), 5), 98_438); // 0.984375
    assert_eq!(rounded((1, 9, 7), 2), 86); // 0.85507
}

#[test]
fn limits_are_refused_at_once() {
    for bound in [0, 256, u32::MAX] {
        assert!(matches!(ProvedTable::new(bound, |_| panic!()), Err(Error::OutOfRange { .. })));
    }
    assert!(Solver::new().value(State::new(1, 256, 3)).is_err());
    assert_eq!(Solver::new().millionths(State::new(u32::MAX, 255, 255)), Ok(0));
}

/// Making a lookup checks it on every state, so the table only has to agree with another.
fn assert_agrees_with_a_smaller_table(bound: u32, smaller: u32) {
    let [table, other] = [bound, smaller].map(|bound| ProvedTable::new(bound, |_| ()).unwrap());
    for decimals in 1..=6 {
        table.lookup("game".parse().unwrap(), decimals, Detail::Thresholds).unwrap();
        for state in states(smaller).map(|(h, d, a)| State::new(h, d, a)) {
            assert_eq!(table.rounded(state, decimals), other.rounded(state, decimals));
        }
    }
}

#[test]
fn every_small_bound_and_precision_makes_a_lookup() {
    for bound in 1..=14 {
        assert_agrees_with_a_smaller_table(bound, (bound - 1).max(1));
    }
}

#[test]
fn the_largest_bound_is_proved() {
    assert_agrees_with_a_smaller_table(255, 127);
}
