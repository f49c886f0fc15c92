//! Users' tables through the public API: types, limits, sizes and errors.

use dabiao_codegen::game::{Detail, ProvedTable};
use dabiao_codegen::{
    Error, Goal, Lookup, Options, Section, Table, Target, Tolerance, rod, snowman,
};

#[test]
fn the_built_in_tables_keep_their_sizes() {
    let name = || "t".parse().unwrap();
    let mut game = ProvedTable::new(49, |_| ()).unwrap();
    assert_eq!(game.lookup(name(), 6, Detail::Thresholds).unwrap().bytes(), 4545);
    assert_eq!(game.lookup(name(), 2, Detail::Values).unwrap().bytes(), 1983);
    assert_eq!(
        game.strategy_lookups(&name()).unwrap().each_ref().map(Lookup::bytes),
        [128_208, 6310, 1502]
    );
    assert_eq!(rod::lookup(name()).unwrap().bytes(), 100);
    assert_eq!(snowman::lookup(name()).unwrap().bytes(), 200);
}

#[test]
fn the_output_is_deterministic() {
    let print = || {
        Table::from_fn("t", 0..5000, |i| (i / 7 % 13) * (i / 900))
            .unwrap()
            .pack()
            .unwrap()
            .to_rust()
    };
    assert_eq!(print(), print());
}

#[test]
fn signatures_follow_the_domain_and_the_value_type() {
    let table =
        Table::from_fn("t", (-40..=125, 0..3_u8, (1_u64 << 40)..=(1 << 40)), |(c, ..)| c < 0);
    assert!(
        table
            .unwrap()
            .pack()
            .unwrap()
            .to_rust()
            .contains("fn t_get(i: i32, j: u32, k: u64) -> t_packed::Option<bool>")
    );
    let narrowest = Table::from_slice("t", 0..2, &[-1_i128, 200]).unwrap().pack().unwrap();
    assert!(narrowest.to_c().contains("typedef int16_t t_value;"));
}

#[test]
fn more_reads_never_cost_more_flash() {
    let table = Table::from_fn("t", 0..3001, |i| (f64::from(i).sqrt() * 1000.0) as u32).unwrap();
    let packed = |loads| table.pack_with(Options::new().max_loads(loads));
    let flash = |loads| {
        let options = Options::new().max_loads(loads);
        table.trade_offs_with(options).chosen().unwrap().flash()
    };
    assert!((1..10).rev().map(flash).is_sorted());
    assert!(packed(4).unwrap().bytes() * 3 < packed(1).unwrap().bytes());
    assert!(packed(0).is_err());
}

#[test]
fn the_cap_on_reads_lasts_until_an_option_is_set() {
    let steep = Table::from_fn("t", 0..60_000, |i| (f64::from(i).sqrt() * 1e5) as u32).unwrap();
    let loads = |options| steep.trade_offs_with(options).chosen().unwrap().loads();
    assert!(loads(Options::new()) <= 4 && loads(Options::new().target(Target::Generic)) > 4);
}

#[test]
fn a_goal_chooses_within_the_budgets() {
    let table = Table::from_fn("t", 0..3001, |i| (f64::from(i).sqrt() * 1000.0) as u32).unwrap();
    let chosen = |options: Options| {
        let trade_offs = table.trade_offs_with(options);
        trade_offs.chosen().map(|one| (one.flash(), one.cycles())).unwrap()
    };
    let all: Vec<(usize, u32)> =
        table.trade_offs().iter().map(|one| (one.flash(), one.cycles())).collect();
    let (small, fast) = (Options::new().prefer(Goal::Size), Options::new().prefer(Goal::Speed));
    let (smallest, fastest) = (chosen(small.clone()), chosen(fast.clone()));
    assert!(all.iter().all(|one| one.0 >= smallest.0 && one.1 >= fastest.1));

    let (bytes, cycles) = all[all.len() / 2];
    assert_eq!(chosen(small.clone().max_bytes(bytes)), smallest);
    assert_eq!(chosen(fast.clone().max_cycles(cycles)), fastest);
    assert_eq!(chosen(small.max_cycles(cycles)), chosen(Options::new().max_cycles(cycles)));
    assert_eq!(chosen(fast.max_bytes(bytes)), chosen(Options::new().max_bytes(bytes)));
}

#[test]
fn an_impossible_limit_on_reads_names_the_nearest_and_reads_so_from_main() {
    let table = Table::from_map("t", (0..6).map(|at| (at * at * 99_991, at * at))).unwrap();
    let fewest = table.trade_offs().iter().map(|one| one.loads()).min().unwrap();
    let error: Box<dyn std::error::Error> =
        table.pack_with(Options::new().max_loads(0)).unwrap_err().into();
    let message = format!("no layout keeps within 0 table reads: the nearest takes {fewest}");
    assert_eq!([error.to_string(), format!("{error:?}")], [message.clone(), message]);
}

#[test]
fn a_truth_beside_a_curve_stays_exact() {
    let is_marked = |i: i32| i % 7 == 0;
    let table =
        Table::from_fn("t", 0..1000, |i| (f64::from(i).sqrt() * 99.0, is_marked(i))).unwrap();
    let lookup = table.within(Tolerance::units(1.0)).unwrap().pack().unwrap();
    assert!((0..1000).all(|i| lookup.get(&[i.into()]).unwrap()[1] == is_marked(i).into()));
}

#[test]
fn a_table_that_cannot_gain_stays_a_plain_array() {
    let mut random = fastrand::Rng::with_seed(1);
    let tiny_sine: Vec<i16> =
        (0..16).map(|i| ((f64::from(i) / 5.0).sin() * 127.0) as i16).collect();
    for values in [tiny_sine, (0..999).map(|_| random.i16(..) / 2).collect()] {
        let table = Table::from_slice("t", 0..values.len(), &values).unwrap();
        for target in [Target::Avr, Target::CortexM0, Target::X86_64] {
            assert!(
                table.trade_offs_with(Options::new().target(target)).chosen().unwrap().is_plain()
            );
        }
    }
}

#[test]
fn only_a_domain_that_fills_its_types_gets_a_getter_that_cannot_fail() {
    let whole = Table::from_fn("t", (0..=255, -128..=127), |(i, j)| i < j).unwrap().pack().unwrap();
    assert!(whole.to_rust().contains("pub const fn t_at(i: u8, j: i8) -> bool"));
    assert!(whole.to_c().contains("t_value t_at(uint8_t i, int8_t j)"));
    assert!(
        !Table::from_fn("t", 0..255, |i| i).unwrap().pack().unwrap().to_rust().contains("t_at")
    );
}

#[test]
fn a_table_of_code_points_answers_ascii_first_if_its_budget_allows() {
    let is_letter = |point| char::from_u32(point).is_some_and(char::is_alphabetic);
    let table = Table::from_fn("t", 0..0x11_0000, is_letter).unwrap();
    let trade_offs = table.trade_offs_with(Options::new().target(Target::X86_64));
    let chosen = trade_offs.chosen().unwrap();
    assert!(chosen.to_string().starts_with("ascii-first(") && chosen.lookup().is_ok());
    let tight =
        table.trade_offs_with(Options::new().target(Target::X86_64).max_bytes(chosen.flash() - 1));
    assert!(tight.chosen().unwrap().flash() < chosen.flash());
}

#[test]
fn a_long_curve_shrinks_within_the_default_reads() {
    let curve =
        Table::from_fn("t", 0..300_000, |i| (f64::from(i + 1000).sqrt() * 1e6) as u32).unwrap();
    assert!(curve.pack().unwrap().bytes() < 300_000 * 4 / 3);
}

#[test]
fn bad_tables_are_refused_before_any_work() {
    let never = |_| -> u8 { panic!() };
    for name in ["", "_", "2x", "a b", "a;", "é", &"a".repeat(65)] {
        assert!(matches!(Table::from_fn(name, 0..1, never), Err(Error::Name(_))), "{name}");
    }
    for domain in [0..0, 0..(1 << 24) + 1] {
        assert!(matches!(Table::from_fn("t", domain, never), Err(Error::OutOfRange { .. })));
    }
    let huge = (0..=u64::MAX, i128::MIN..=i128::MAX);
    assert!(matches!(Table::from_slice("t", huge, &[0]), Err(Error::OutOfRange { .. })));
    assert_eq!(
        Table::from_slice("t", 0..3, &[0]).unwrap_err(),
        Error::Length { expected: 3, found: 1 }
    );
    assert!(matches!(
        Table::from_slice("t", 0..2, &[-1, i128::from(u64::MAX)]),
        Err(Error::TooWide(_))
    ));
    for section in ["", "a\"", "a b", ".a,ax"] {
        assert!(section.parse::<Section>().is_err(), "{section}");
    }
}

#[test]
fn a_command_stays_within_its_comment() {
    let lookup = Table::from_slice("t", 0..1, &[1]).unwrap().pack().unwrap();
    let header = lookup.made_by(["pack", "my file", "a\nint b;*/??/\u{202e}\\"]).to_c();
    let expected =
        r"// Generated by: pack 'my file' $'a\x0aint b\x3b\x2a/\x3f\x3f/\xe2\x80\xae\x5c'";
    assert_eq!(header.lines().next(), Some(expected));
}

#[test]
fn a_table_its_layouts_and_its_lookup_may_be_used_on_other_threads() {
    let table = Table::from_fn("square", 0..99, |i| i * i).unwrap();
    let lookup = std::thread::scope(|scope| {
        let trade_offs = scope.spawn(|| table.trade_offs()).join().unwrap();
        scope.spawn(move || trade_offs.chosen()?.lookup()).join().unwrap().unwrap()
    });
    assert_eq!(std::thread::spawn(move || lookup.get(&[7])).join().unwrap(), Some(vec![49]));
}
