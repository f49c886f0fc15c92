//! The simplex and its certificate, on games that have tripped other solvers.

use dabiao_codegen::game::{Solver, State};
use dabiao_codegen::matrix_game::{self, Bracket, Matrix, Solution, Strategy};

use crate::dense::Dense;

/// A fraction or a decimal, as a numerator and a denominator.
fn fraction(text: &str) -> (i128, i128) {
    if let Some((numerator, denominator)) = text.split_once('/') {
        return (numerator.parse().unwrap(), denominator.parse().unwrap());
    }
    let decimals = text.split_once('.').map_or(0, |(_, decimals)| decimals.len());
    (text.replace('.', "").parse().unwrap(), 10_i128.pow(decimals as u32))
}

/// Each game and its exact value, rescaled to lie within 0 and 1.
fn awkward_games() -> Vec<(Dense, Bracket)> {
    let parse = |line: &str| {
        let (value, rows) = line.split_once(" | ").unwrap();
        let rows: Vec<Vec<_>> =
            rows.split(';').map(|row| row.split_whitespace().map(fraction).collect()).collect();
        let floors = rows.iter().flatten().map(|&(top, bottom)| top.div_euclid(bottom));
        let (low, high) = (floors.clone().min().unwrap(), floors.max().unwrap() + 1);
        let rescale = |(top, bottom): (i128, i128)| {
            Bracket::around((top - low * bottom) as u64, ((high - low) * bottom) as u64).unwrap()
        };
        let matrix = rows.into_iter().map(|row| row.into_iter().map(rescale).collect()).collect();
        (Dense(matrix), rescale(fraction(value)))
    };
    include_str!("../data/matrix-games.txt")
        .lines()
        .filter(|line| !line.starts_with('#'))
        .map(parse)
        .collect()
}

#[test]
fn awkward_games_are_bracketed_tightly() {
    let games = awkward_games();
    assert_eq!(games.len(), 9);
    for (number, (matrix, exact)) in games.iter().enumerate() {
        let value = matrix_game::solve(matrix, |value| value.width() < 1e-13).value;
        assert!(value.contains(*exact), "game {number}: {exact} is outside {value}");
        assert!(value.width() < 1e-13, "game {number}: {value}");
    }
}

#[test]
fn the_solver_stops_even_if_nothing_is_accepted() {
    for (matrix, exact) in awkward_games() {
        assert!(matrix_game::solve(&matrix, |_| false).value.contains(exact));
    }
}

#[test]
fn a_spoiled_strategy_is_caught() {
    let (matrix, exact) = awkward_games().remove(0);
    let best = matrix_game::solve(&matrix, |value| value.millionths().is_some());
    assert_eq!(best.value.millionths(), Some(187_500));

    let spoil = |strategy: &Strategy| {
        let mut weights: Vec<f64> = strategy.weights().collect();
        weights[0] += 1e-4;
        Strategy::round(&weights)
    };
    for (rows, columns) in [
        (spoil(&best.row_strategy), best.column_strategy.clone()),
        (best.row_strategy.clone(), spoil(&best.column_strategy)),
        (Strategy::round(&[f64::NAN, -1.0]), Strategy::round(&[])),
    ] {
        let value = Solution::proved_by(&matrix, rows, columns).value;
        assert!(value.contains(exact));
        assert_eq!(value.millionths(), None);
    }
}

#[test]
fn a_move_that_the_game_does_not_have_proves_nothing() {
    let (round, _) = Solver::new().explain(State::new(2, 4, 5)).unwrap().unwrap();
    for length in 1..12 {
        let only_the_last = || Strategy::round(&[vec![0.0; length - 1], vec![1.0]].concat());
        let value = Solution::proved_by(&round, only_the_last(), only_the_last()).value;
        assert!(value.midpoint() - value.width() / 2.0 <= 1.0 / 3.0, "{length}: {value}");
        assert!(value.midpoint() + value.width() / 2.0 >= 1.0 / 3.0, "{length}: {value}");
    }
}

#[test]
fn running_sums_prove_just_what_the_whole_matrix_does() {
    let (mut random, mut solver) = (fastrand::Rng::with_seed(1), Solver::new());
    for _ in 0..2000 {
        let state: State = State::new(random.u32(1..5), random.u32(1..40), random.u32(4..40));
        let (round, best) = solver.explain(state).unwrap().unwrap();
        let dense: Dense = Dense::from_fn(round.size(), |row, column| round.payoff(row, column));
        // Some are shorter than the game's moves, and some longer.
        let any: [Strategy; 2] = [(); 2].map(|()| {
            Strategy::round(&(0..random.u32(..45)).map(|_| random.f64() - 0.3).collect::<Vec<_>>())
        });
        for [rows, columns] in [any, [best.row_strategy, best.column_strategy]] {
            let expected: Bracket =
                Solution::proved_by(&dense, rows.clone(), columns.clone()).value;
            assert_eq!(Solution::proved_by(&round, rows, columns).value, expected, "{state}");
        }
    }
}

#[test]
fn degenerate_random_games_are_solved() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..500 {
        let size = (random.usize(1..20), random.usize(1..20));
        let matrix = Dense::from_fn(size, |_, _| Bracket::around(random.u64(0..=2), 2).unwrap());
        assert!(matrix_game::solve(&matrix, |value| value.width() < 1e-12).value.width() < 1e-12);
    }
}
