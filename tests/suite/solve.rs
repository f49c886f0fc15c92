//! `dabiao-gen solve` and `explain`, which work out the three problems' answers without a table.
//!
//! Within the tables' bounds, `solve` must agree with the game's independent values and with
//! `dabiao`. Beyond them it is checked by a few known answers, and on several threads against the
//! solver alone. Explanations are checked by lines of their text.

use dabiao_codegen::game::{Solver, State};

use crate::support::programs::{dabiao, dabiao_gen};
use crate::support::reference::Reference;

#[test]
fn solving_matches_the_independent_values() {
    let (input, expected) = Reference::load().queries_and_answers();
    assert!(dabiao_gen("solve game --threads 2", input).ok() == expected);
}

#[test]
fn the_problem_may_follow_the_inputs() {
    assert_eq!(dabiao_gen("solve -i - game", "2 8 8\n").ok(), "0.363636\n");
    dabiao_gen("solve -i -", "").fails(2, "give the problem");
}

#[test]
fn solve_reads_and_writes_as_dabiao_does() {
    for (problem, input) in
        [("rod", "n\n17\n+32768\n0\n"), ("snowman", "2\n3,1,2\n1,3\n1000 100 1 100 100")]
    {
        assert_eq!(
            dabiao_gen(&format!("solve {problem}"), input).ok(),
            dabiao(problem, input).ok()
        );
    }
}

#[test]
fn solving_goes_beyond_the_tables_up_to_its_limits() {
    // The value at h = 1 and d = a = n is 1 − 2^(1 − n), which rounds to 1 here.
    assert_eq!(dabiao_gen("solve game 1 255 255", "").ok(), "1.000000\n");
    dabiao_gen("solve game 1 256 5", "").fails(1, "from 0 to 255");
    let largest = "solve snowman 1000000000 1000000000 1 1000000000 1000000";
    assert_eq!(dabiao_gen(largest, "").ok(), "1000000000000000\n");
    dabiao_gen("solve snowman 1 1 1 1 1000001", "").fails(1, "from 1 to 1000000");
}

#[test]
fn a_hint_names_the_solver_only_for_a_number_that_it_takes() {
    dabiao("game 3 200 190", "").fails(1, "49; `dabiao-gen solve game` goes up to 255\n");
    let chance: String = dabiao_gen("solve game 3 200 190", "").ok();
    assert!(dabiao_gen("explain game 3 200 190", "").ok().contains(chance.trim_end()));
    dabiao("game 3 256 190", "").fails(1, "from 0 to 49\n");
    dabiao("snowman 1 1 1 1 101", "").fails(1, "`dabiao-gen solve snowman` goes up to 1000000\n");
    dabiao("snowman 1 1 1 1 1000001", "").fails(1, "from 1 to 100\n");
    dabiao("snowman 1 1 0 1 1", "").fails(1, "from 1 to 100\n");
}

#[test]
fn threads_that_share_the_solver_answer_as_it_does_alone() {
    let (mut random, mut solver) = (fastrand::Rng::with_seed(1), Solver::new());
    let (mut input, mut expected) = (String::new(), String::new());
    // The energies rise, so that there is still something to prove once the threads have started.
    for most in (0..256_000).map(|query: u32| query / 1000) {
        let h: u32 = if random.u8(..) == 0 { random.u32(..) } else { random.u32(..12) };
        let (d, a) = (random.u32(..=most), random.u32(..=most));
        let chance: u32 = solver.millionths(State::new(h, d, a)).unwrap();
        input += &format!("{h} {d} {a}\n");
        expected += &format!("{:.6}\n", f64::from(chance) / 1e6);
    }
    assert!(dabiao_gen("solve game --threads 3", input).ok() == expected);
}

#[test]
fn explanations_and_play_fit_a_terminal() {
    let explained = ["3 40 38", "1 8 8", "1 9 9", "2 3 255", "4294967295 255 255"]
        .map(|state| dabiao_gen(&format!("explain game {state}"), "").ok());
    let played = ["3 49 49", "20 49 21 --as defender"]
        .map(|state| dabiao(&format!("play {state} --seed 1"), "1\n".repeat(99)).ok());
    for text in explained.iter().chain(&played) {
        // On a terminal, the person's answer ends the prompt's line.
        for line in text.replace("quit): ", "quit):\n").lines() {
            assert!(line.chars().count() <= 80, "{line}");
        }
    }
}

#[test]
fn a_wide_matrix_is_explained_by_the_larger_amount() {
    let text: String = dabiao_gen("explain game 1 9 5", "").ok();
    assert!(text.contains("     1         -  0.000000         -\n"), "{text}");
    assert!(text.contains("     9  1.000000         -         -\n"), "{text}");
}

#[test]
fn a_games_explanation_shows_its_matrix_and_bounds() {
    let text = dabiao_gen("explain game 1 3 3", "").ok();
    assert!(text.contains("    1 0.500000 1.000000 1.000000\n"));
    assert!(text.contains("[0.750000000000000000, 0.750000000000000000]"));
    assert!(dabiao_gen("explain game 0 3 3", "").ok().contains("over"));
    dabiao_gen("explain game 0 3 3 --nfg", "").fails(1, "over");
}

#[test]
fn the_attackers_strategy_varies_fastest_in_gambits_format() {
    let text = dabiao_gen("explain game 1 3 2 --nfg", "").ok();
    let (header, payoffs) = text.split_once('\n').unwrap();
    assert!(header.starts_with("NFG 1 R \"") && header.ends_with("\" { \"A\" \"D\" } { 2 3 }"));
    let payoffs: Vec<f64> =
        payoffs.split_whitespace().map(|payoff| payoff.parse().unwrap()).collect();
    assert_eq!(payoffs, [0., 1., 1., 0., 0., 1., 0., 1., 1., 0., 1., 0.]);
}

#[test]
fn a_snowman_explanation_shows_its_steps_and_result() {
    let text = dabiao_gen("explain snowman 3 1 2 1 3", "").ok();
    assert_eq!(
        text.lines().nth(2).unwrap().split_whitespace().collect::<Vec<_>>(),
        ["2", "3", "1", "1", "2"]
    );
    assert!(text.ends_with("min(3, 3) = 3.\n"));
}
