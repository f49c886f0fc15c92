//! Differential tests of the kernels and the threads against the scalar reader, for the three
//! problems.
//!
//! Property tests draw files that are mostly valid, with odd lines and a little damage, and feed
//! them in reads of random sizes. Exhaustive tests then cover every game state, every division of
//! the snowman kernel, and every one-byte mutation of some typical rows.

use dabiao::batch::{Engine, Problem};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::support::agreement::{PROBLEMS, assert_kernels_agree, outcome, with_options};
use crate::support::reference::Reference;

/// One valid query, with its line end. `style`, which is below 240, chooses the separator, the line
/// end, the range of the game's health, and whether a snowman query takes two lines.
fn random_query(problem: Problem, style: usize, random: &mut fastrand::Rng) -> String {
    let (separator, end) =
        ([" ", ",", ";", "\t", " ", ", "][style % 6], ["\n", "\r\n", "\n", "\r"][style / 6 % 4]);
    let mut line = |ranges: &[(u32, u32)]| {
        let mut number = |&(least, most): &(u32, u32)| {
            (random.u32(least..=most) >> random.u32(..3)).max(least).to_string()
        };
        ranges.iter().map(&mut number).collect::<Vec<_>>().join(separator) + end
    };
    let snowman = [(0, 1000), (0, 100), (1, 100), (1, 100), (1, 100)];
    match problem {
        Problem::Game => line(&[(0, if style % 5 == 0 { 120 } else { 9 }), (0, 49), (0, 49)]),
        Problem::Snowman if style / 24 % 2 == 0 => line(&snowman[..3]) + &line(&snowman[3..]),
        Problem::Snowman => line(&snowman),
        _ => {
            let length = [3, 101, 300][random.usize(..3)];
            (0..random.usize(1..=length)).map(|_| random.digit(10)).collect::<String>() + end
        }
    }
}

/// A file of queries, mostly in one style. It may open with a header, or with a count that may be
/// off by one. Some lines are in other styles or follow a comment or a blank, and up to two bytes
/// are inserted, replaced or deleted. `after_first_query` is put in undamaged.
fn random_file(problem: Problem, seed: u64, after_first_query: &str) -> Vec<u8> {
    let mut random = fastrand::Rng::with_seed(seed);
    let (queries, style, rarity) =
        (random.usize(1..700), random.usize(..240), [5, 100, 9999][random.usize(..3)]);
    let mut text = match random.u8(..6) {
        0 | 1 if problem != Problem::Rod => format!("{}\n", queries + random.usize(..3) - 1),
        2 if problem == Problem::Game => {
            ["h,d,a\n", "h a d\n", "h\td\ta\n"][random.usize(..3)].to_owned()
        }
        _ => String::new(),
    };
    text += &(random_query(problem, style, &mut random) + after_first_query);
    let start = text.len();
    for _ in 1..queries {
        let is_odd = random.usize(..rarity) == 0;
        text += if is_odd { ["\n", "# c\r\n", " ", "0", "+", ""][random.usize(..6)] } else { "" };
        text +=
            &random_query(problem, if is_odd { random.usize(..240) } else { style }, &mut random);
    }
    let mut bytes = text.into_bytes();
    for _ in 0..random.usize(..3) {
        let (at, byte) = (
            random.usize(start..=bytes.len()),
            *random.choice(b"059/: ,;\t\r\n\n.\"\0\xb5").unwrap(),
        );
        bytes.splice(at..bytes.len().min(at + random.usize(..2)), random.bool().then_some(byte));
    }
    bytes
}

/// Settings under which proptest draws the same cases at each run, and writes no file.
fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    }
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn kernels_agree_wherever_reads_are_cut(
        problem in prop::sample::select(&PROBLEMS[..]),
        seed: u64,
        read_sizes in prop::collection::vec(prop_oneof![1..20_usize, 1..3000_usize], 1..8),
    ) {
        assert_kernels_agree(with_options(problem, seed as u8 % 16), &random_file(problem, seed, ""), &read_sizes);
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn threads_agree_wherever_reads_are_cut(
        problem in prop::sample::select(&PROBLEMS[..]),
        seed: u64,
        read_sizes in prop::collection::vec(prop_oneof![1..20_usize, 50..600_usize], 1..8),
        threads in 2..6_usize,
    ) {
        // Threads start only after the first megabyte.
        let padding = format!("# {}\n", "-".repeat(4000)).repeat(263);
        let engine = with_options(problem, seed as u8 % 8).threads(threads.try_into().unwrap());
        assert_kernels_agree(engine, &random_file(problem, seed, &padding), &[read_sizes, vec![900]].concat());
    }
}

#[test]
fn every_game_state_comes_through_every_kernel() {
    let (input, expected) = Reference::load().queries_and_answers();
    assert!(
        assert_kernels_agree(Engine::new(Problem::Game), input.as_bytes(), &[4096]).output
            == expected
    );
}

#[test]
fn every_division_comes_through_the_snowman_kernel() {
    let (mut input, mut expected) = (String::new(), String::new());
    for (snow, k) in (0..=11_000_u32).flat_map(|snow| (1..=100).map(move |k| (snow, k))) {
        // With p and t at 100, the snow is n + 100 m, so this reaches every amount.
        let m = (snow / 100).min(100);
        input += &format!("{} {m} {k} 100 100\n", snow - m * 100);
        expected += &format!("{}\n", (snow / k).min(10_000));
    }
    assert!(outcome(Engine::new(Problem::Snowman), input.as_bytes(), &[]).output == expected);
}

#[test]
fn kernels_agree_on_every_one_byte_mutation_of_a_line() {
    let lines = [
        (Problem::Game, "", "12,34,45\r\n"),
        (Problem::Game, "", " 1 , 2, 3 \r"),
        (Problem::Game, "id,a,h,d,note\n", "x7,1,2,3,y\n"),
        (Problem::Game, "h\tid\td\ta\n", "1\t77\t2 \t3\n"),
        (Problem::Game, "x,h,d,a,y\n", "\"a,\"\"\n\",1.0,\"2\", 3,b\r\n"),
        (Problem::Game, "x;h;d;a;\n", "# ;1;2,0;3;\n"),
        (Problem::Game, "x h d a y\n", "\"a\" 1 2 3 b\n"),
        (Problem::Game, "", "1.0|2|\"3\"\n"),
        (Problem::Rod, "x,n\n", "a,\"9.0\"\r\n"),
        (Problem::Rod, "", "987\r\n"),
        (Problem::Rod, "id n\n", "1  987\n"),
        (Problem::Snowman, "", "1000 99 100\n10 100\n"),
        (Problem::Snowman, "", "1000;9;100;10;100\r\n"),
    ];
    const APPEND_AND_DECIMAL_COMMA: u8 = 0b101;
    for (problem, header, line) in lines {
        for (at, byte) in (0..line.len()).flat_map(|at| (0..=255).map(move |byte| (at, byte))) {
            let mut input = (header.to_owned() + &line.repeat(12)).into_bytes();
            // Far enough down for the vector kernel to have started.
            input[header.len() + 5 * line.len() + at] = byte;
            assert_kernels_agree(with_options(problem, APPEND_AND_DECIMAL_COMMA), &input, &[]);
        }
    }
}
