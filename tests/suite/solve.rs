use crate::support::programs::{dabiao, dabiao_gen};
use crate::support::reference::Reference;

#[test]
fn solving_matches_the_independent_values() {
    let (input, expected) = Reference::load().queries_and_answers();
    assert!(dabiao_gen("solve game --threads 2", input).ok() == expected);
}

#[test]
fn solving_reads_and_writes_as_lookup_does() {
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
    // f(1, n, n) = 1 − 2^(1 − n).
    assert_eq!(dabiao_gen("solve game 1 127 127", "").ok(), "1.000000\n");
    dabiao_gen("solve game 1 128 5", "").fails(1, "from 0 to 127");
    let largest = "solve snowman 1000000000 1000000000 1 1000000000 1000000";
    assert_eq!(dabiao_gen(largest, "").ok(), "1000000000000000\n");
    dabiao_gen("solve snowman 1 1 1 1 1000001", "").fails(1, "from 1 to 1000000");
}

#[test]
fn explaining_a_game() {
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
fn explaining_snowmen() {
    let text = dabiao_gen("explain snowman 3 1 2 1 3", "").ok();
    assert_eq!(
        text.lines().nth(2).unwrap().split_whitespace().collect::<Vec<_>>(),
        ["2", "3", "1", "1", "2"]
    );
    assert!(text.ends_with("min(3, 3) = 3.\n"));
}
