// Every public item of the first release, with its signature and its traits. This compiles against
// that release, and must go on compiling. An item leaves it only with its upgrade step in CHANGELOG.md.

use std::collections::HashMap;
use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::iter::FusedIterator;
use std::num::NonZeroUsize;
use std::ops::RangeInclusive;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::str::FromStr;
use std::{error, io};

macro_rules! have {
    ($($type:ty),+ => $($bounds:tt)+) => {{
        fn has<T: $($bounds)+>() {}
        $(has::<$type>();)+
    }};
}

fn lookups() {
    use dabiao::game::{self, Outcome, Probability};
    use dabiao::rod::{self, Rods};
    use dabiao::snowman;
    use dabiao::strategy::{self, Move, Moves, Player, Strategy};

    const _: [u32; 3] = [game::MAX_ENERGY, rod::MAX_DIGITS, strategy::TOTAL_WEIGHT];
    const _: [u32; 2] = [snowman::MAX_INITIAL_SNOW, snowman::MAX_PARAMETER];
    const CHANCE: Probability = game::win_probability(2_u32, 8_u32, 8_u32).unwrap();
    const _: (u32, f64) = (CHANCE.millionths(), CHANCE.to_f64());
    const _: Option<u32> = game::threshold(2_u32, 8_u32);
    const _: Option<Rods> = rod::count_digits(b"12".as_slice());
    const _: Rods = rod::count(12_u64);
    const _: Option<u32> = snowman::count(3_u32, 1_u32, 2_u32, 1_u32, 3_u32);
    const PLAN: Strategy = strategy::optimal(Player::Attacker, 2_u32, 8_u32, 8_u32).unwrap();
    const _: (Moves, u32) = (PLAN.moves(), PLAN.pick(0_u32));
    const fn parts(one: Move) -> (u32, u32, f64) {
        (one.amount(), one.weight(), one.chance())
    }
    let _ = PLAN.moves().map(parts);
    let _ = Rods { horizontal: 0_u32, vertical: 0_u32 };
    let (Outcome::CertainWin | Outcome::CertainLoss | Outcome::Mixed) =
        const { game::outcome(2_u32, 8_u32, 8_u32).unwrap() };
    let _ = |(Player::Attacker | Player::Defender): Player| ();

    have!(Probability, Outcome, Rods, Player, Strategy, Move => Copy + Debug + Eq);
    have!(Probability, Outcome, Rods, Player, Move => Hash);
    have!(Probability, Rods => Default + Display);
    have!(Probability => Ord);
    have!(Moves => Clone + Debug + FusedIterator<Item = Move>);
    have!(Probability, Outcome, Rods, Player, Strategy, Move, Moves
        => Send + Sync + Unpin + UnwindSafe + RefUnwindSafe);
}

fn batches() {
    use dabiao::batch::{Cause, Engine, Error, InputError, Problem, Summary, slices};
    use dabiao::{game::Probability, rod::Rods};

    let _ = |threads: NonZeroUsize| -> Result<Summary, Error> {
        let engine: Engine<'_> = Engine::new(Problem::Game).threads(threads).portable();
        let engine = engine.on_error(&|_: &Error| ());
        Engine::run(&engine, io::empty(), io::sink())
    };
    let _ = |summary: Summary| -> u64 { summary.queries };
    let _ = |error: &InputError| -> (u64, Cause) { (error.line(), error.cause()) };
    let _: fn(InputError) -> Error = Error::Input;
    let _: [fn(io::Error) -> Error; 2] = [Error::Read, Error::Write];
    let _ = [Problem::Game, Problem::Rod, Problem::Snowman];
    let _ = [Cause::Line, Cause::Header, Cause::Fields, Cause::Number, Cause::Range, Cause::Count];

    type Answer<Query, To> = fn(&[Query], &mut [To]) -> Result<(), slices::Error>;
    let _: Answer<[u32; 3], Probability> = slices::game;
    let _: Answer<u64, Rods> = slices::rod;
    let _: Answer<[u32; 5], u32> = slices::snowman;
    let _ = slices::Error::Lengths { queries: 0_usize, answers: 0_usize };
    let _ = slices::Error::OutOfRange { index: 0_usize };

    have!(Cause, Problem, Summary, slices::Error, Engine<'_> => Copy + Debug);
    have!(Cause, Problem, Summary, slices::Error, InputError => Clone + Debug + Eq);
    have!(Cause, Problem => Hash);
    have!(Error, InputError, slices::Error => error::Error);
    have!(Cause, Engine<'_>, Error, InputError, Problem, Summary, slices::Error
        => Send + Sync + Unpin);
}

fn tables() -> Result<(), dabiao_codegen::Error> {
    use dabiao_codegen::game::State;
    use dabiao_codegen::matrix_game::Bracket;
    use dabiao_codegen::{Domain, Error, Lookup, Name, Section, Table, TradeOffs, Value};

    const _: (u32, usize) = (dabiao_codegen::DEFAULT_MAX_LOADS, dabiao_codegen::MAX_ENTRIES);
    fn generic<D: Domain, V: Value>(domain: D, of: impl FnMut(D::Point) -> V) -> Option<Table> {
        Table::from_fn::<D, V>("t", domain, of).ok()
    }
    generic(0..4_u8, |x: u8| x);
    generic((-1..=1_i8, 0..2_u64), |(x, _): (i8, u64)| x);
    generic((0..2, 0..2, 0..2), |(x, y, z): (u16, i32, usize)| (x, y, z) == (0, 0, 0));
    let axes: &[RangeInclusive<i64>] = &[0..=1, 0..=0];
    let table: Table = Table::from_slice::<u8>("t", axes, &[1, 2])?;
    let _: TradeOffs<'_> = table.trade_offs();
    let lookup: Lookup = table.pack()?.in_section(".t".parse::<Section>()?).made_by(["a", "b"]);
    let _: (usize, String, String) = (lookup.bytes(), lookup.to_rust(), lookup.to_c());

    let _: [fn(String) -> Error; 2] = [Error::Name, Error::Section];
    let _: fn(RangeInclusive<i128>) -> Error = Error::TooWide;
    let _ = Error::OutOfRange { what: "", value: 0_u128, min: 0_u128, max: 0_u128 };
    let _ = Error::Length { expected: 0_usize, found: 0_usize };
    let _ = Error::Unproved { state: State::new(1, 1, 1), bracket: Bracket::ONE };
    let _ = Error::Mismatch { arguments: vec![0_i128] };

    have!(bool, u8, i8, u16, i16, u32, i32, u64, i64, usize, isize => Value);
    have!(Error, Lookup, Name, Section, Table => Clone + Debug);
    have!(Name, Section => Display + Eq + FromStr<Err = Error>);
    have!(Error => error::Error + Eq);
    have!(TradeOffs<'_> => Debug + Display);
    have!(Error, Lookup, Name, Section, Table, TradeOffs<'_> => Unpin);
    have!(Error, Name, Section => Send + Sync + UnwindSafe + RefUnwindSafe);
    Ok(())
}

fn problems() {
    use dabiao_codegen::game::{self, Detail, ProvedTable, Round, Solver, State};
    use dabiao_codegen::matrix_game::{Bracket, Matrix, Solution};
    use dabiao_codegen::snowman::{self, Minute};
    use dabiao_codegen::{Error, Lookup, Name, rod};
    type Or<T> = Result<T, Error>;

    const _: [u32; 3] = [game::MAX_BOUND, game::MAX_DECIMALS, game::WEIGHT_SCALE];
    const _: [u32; 3] = [rod::MAX_DIGITS, snowman::MAX_INITIAL_SNOW, snowman::MAX_PARAMETER];
    const _: bool = State::new(1_u32, 1_u32, 1_u32).is_in_play();
    let _ = State { health: 1_u32, defender_energy: 1_u32, attacker_energy: 1_u32 };
    let _ = [Detail::Values, Detail::Thresholds];
    let _: fn() -> Solver = Solver::new;
    let _: fn(&mut Solver, State) -> Or<u32> = Solver::millionths;
    let _: fn(&mut Solver, State) -> Or<Bracket> = Solver::value;
    let _: fn(&mut Solver, State) -> Or<Option<(Round, Solution)>> = Solver::explain;
    // The listener need not be `Send` or `Fn`.
    let _ = |seen: &mut HashMap<u32, *const ()>| -> Or<ProvedTable> {
        ProvedTable::new(1_u32, |health: u32| _ = seen.remove(&health))
    };
    let _: fn(&ProvedTable) -> u32 = ProvedTable::certain_health;
    let _: fn(&ProvedTable, State, u32) -> Or<u32> = ProvedTable::rounded;
    let _: fn(&ProvedTable, Name, u32, Detail) -> Or<Lookup> = ProvedTable::lookup;
    let _ =
        |table: &mut ProvedTable, name: &Name| -> Or<[Lookup; 3]> { table.strategy_lookups(name) };

    let _: [fn(Name) -> Or<Lookup>; 2] = [rod::lookup, snowman::lookup];
    let _: (u64, u64) = rod::simulate(*b"1");
    let _: fn([u32; 5]) -> u64 = snowman::simulate;
    let _ = snowman::minutes([1_u32; 5])
        .map(|at: Minute| -> [u64; 3] { [at.built, at.total, at.snow] });

    have!(State, Detail, Minute => Copy + Debug + Eq);
    have!(State => Display + Hash + Ord);
    have!(Minute, Solver => Default);
    have!(Round => Clone + Matrix);
    have!(Detail, Minute, ProvedTable, Round, Solver, State
        => Debug + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe);
}

fn matrix_games() {
    use dabiao_codegen::matrix_game::{self, Bracket, Matrix, Solution, Strategy};

    struct Mine;
    impl Matrix for Mine {
        fn size(&self) -> (usize, usize) {
            (1, 1)
        }
        fn payoff(&self, _: usize, _: usize) -> Bracket {
            Bracket::ZERO
        }
    }
    let matrix: &dyn Matrix = &Mine;
    let _: (usize, usize) = matrix.undominated_size();
    let _: Option<(Vec<f64>, Vec<f64>)> = matrix.guess();
    let _ = || -> Solution {
        let solution: Solution = matrix_game::solve(&Mine, |_: Bracket| true);
        let _: Bracket = solution.value;
        Solution::proved_by(&Mine, solution.row_strategy, solution.column_strategy)
    };
    let _ = |proportions: &[f64]| -> f64 { Strategy::round(proportions).weights().sum() };
    let _: fn(u64, u64) -> Option<Bracket> = Bracket::around;
    let _: [fn(Bracket) -> f64; 2] = [Bracket::midpoint, Bracket::width];
    let _: fn(Bracket, Bracket) -> bool = Bracket::contains;
    let _: fn(Bracket) -> Option<u32> = Bracket::millionths;

    have!(Bracket => Copy + Display);
    have!(Bracket, Strategy => Eq);
    have!(Bracket, Solution, Strategy
        => Clone + Debug + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe);
}
