//! Tests that the verifier rejects what it should.
//!
//! Most tests build a small program that is right, which must be accepted, and variants that are
//! each wrong in one way, which must not.

use std::sync::Arc;

use super::hash::determined_bits::DeterminedBits;
use super::*;
use crate::Target;
use crate::layout::whole_bytes;
use crate::program::*;

/// One parameter, with the domain 0 to 255.
const BYTE: [Parameter; 1] =
    [Parameter { name: "i", ty: IntType::unsigned(32), domain: Interval { least: 0, most: 255 } }];

/// Builds a getter on [`BYTE`] for an 8-bit target, and tries to prove that it gives `expected`.
fn verified(
    write: impl Fn(&mut Body<'_>, &Expr) -> Expr,
    expected: fn(i128) -> i128,
) -> Option<Verified> {
    let mut program = Program::new(8);
    let getter = Getter::checked(&mut program, "get", "", &BYTE, |body, at| write(body, &at[0]));
    Verified::new(program, vec![Claim::everywhere(getter, |_, at| expected(at[0]))]).ok()
}

fn is_verified(write: impl Fn(&mut Body<'_>, &Expr) -> Expr, expected: fn(i128) -> i128) -> bool {
    verified(write, expected).is_some()
}

/// An array of zeros, whose claimed interval is wide enough that its reads are not folded away.
fn zeros(length: usize) -> Arc<Array> {
    let (element, interval) = (IntType::unsigned(8), Interval::new(0, 1));
    let contents = Box::new(move || vec![0; length]);
    Arc::new(Array { element, length, window: 1, interval, packing: None, contents })
}

#[test]
fn a_wrong_value_anywhere_is_a_mismatch() {
    assert!(is_verified(|_, i| i * 300 + 7, |i| i * 300 + 7));
    assert!(!is_verified(|_, i| i * 300 + 7, |i| i * 300 + 7 + i / 255));
}

#[test]
fn one_wrong_point_in_a_level_stretch_is_a_mismatch() {
    for (deviates, expects_deviation) in
        [(false, false), (true, false), (false, true), (true, true)]
    {
        let mut program = Program::new(8);
        let getter = Getter::checked(&mut program, "get", "", &BYTE, |body, at| {
            body.leave_if(at[0].equals(77), i128::from(deviates));
            &at[0] >> 7
        });
        let claim = Claim::everywhere(getter, |_, at| {
            (at[0] >> 7) + i128::from(expects_deviation && at[0] == 77)
        });
        let proof = Proof::Stretches(vec![vec![BYTE[0].domain]]);
        assert_eq!(
            Verified::new(program, vec![Claim { proof, ..claim }]).is_ok(),
            deviates == expects_deviation
        );
    }
}

#[test]
fn each_width_is_modelled() {
    let as_byte = |_: &mut Body<'_>, i: &Expr| (i + 1).within(Interval::new(0, 255));
    assert!(!is_verified(as_byte, |i| i + 1));
    assert!(is_verified(as_byte, |i| (i + 1) % 256));
    // This sum is typed as a byte and does not wrap, so no result will do.
    let overflows = |_: &mut Body<'_>, i: &Expr| i.within(Interval::new(0, 200)) + 1;
    assert!(!is_verified(overflows, |i| i + 1) && !is_verified(overflows, |i| (i + 1) % 256));
}

#[test]
fn a_stray_read_is_a_mismatch() {
    for length in [255, 256] {
        let read =
            |body: &mut Body<'_>, i: &Expr| body.read("value", &zeros(length), Role::VALUES, i);
        assert_eq!(is_verified(read, |_| 0), length == 256);
    }
}

#[test]
fn a_failed_proof_names_its_step() {
    let failure = |write: &dyn Fn(&mut Body<'_>, &Expr) -> Expr| {
        let mut program = Program::new(8);
        let getter =
            Getter::checked(&mut program, "get", "", &BYTE, |body, at| write(body, &at[0]));
        Verified::new(program, vec![Claim::everywhere(getter, |_, _| 0)]).unwrap_err().to_string()
    };
    let stray = failure(&|body, i| body.read("value", &zeros(200), Role::VALUES, i));
    assert!(stray.contains("at [200]: the step `values#0[i]` in `find_value`"), "{stray}");
    assert!(failure(&|_, i| i >> 7).contains("is wrong at [128]"));
}

#[test]
fn operands_of_different_types_are_refused() {
    for bits in [8, 16, 32] {
        let sum = |_: &mut Body<'_>, i: &Expr| {
            let [left, right] = [16, bits].map(|bits| i.clone().cast(IntType::unsigned(bits)));
            let node = Node::Binary { operator: Operator::Add, wraps: false, left, right };
            Expr::of_type(node, IntType::unsigned(16))
        };
        assert_eq!(is_verified(sum, |i| 2 * i), bits == 16);
    }
}

#[test]
fn a_loop_must_keep_its_bound_and_take_a_turn() {
    let counts_down = |start: u32, max_iterations: u32| {
        let write = |body: &mut Body<'_>, _: &Expr| {
            let left = body.variable("left", Interval::new(0, 9), start.into());
            body.repeat(left.is_above(0), max_iterations, |body| body.assign(&left, &left - 1));
            left
        };
        is_verified(write, |_| 0)
    };
    assert!(counts_down(3, 3) && !counts_down(4, 3) && !counts_down(0, 3));
}

#[test]
fn a_reader_must_give_every_item() {
    let read = |body: &mut Body<'_>, i: &Expr| body.read("value", &zeros(256), Role::VALUES, i);
    for shift in [7, 8] {
        let add = |program: &mut Program| {
            let reader = program.function(&[("at", Interval::below(256))], |_, at| &at[0] >> shift);
            program.add("read_values", reader)
        };
        assert_eq!(verified(read, |_| 0).unwrap().read_through(0, add).is_ok(), shift == 8);
    }
}

#[test]
fn a_guard_must_turn_away_all_that_is_outside() {
    let is_guarded = |most: u32, is_total: bool| {
        let mut program = Program::new(32);
        let mut getter = Getter::new(&mut program, &BYTE, |body, at| {
            body.guard(&at[0], Interval::new(0, most), [body.refusal(), body.refusal()]);
            body.answer([&at[0] & 0xff])
        });
        getter.signatures.push(Signature {
            suffix: "get",
            documentation: Vec::new(),
            is_total,
            is_private: false,
        });
        Verified::new(program, vec![Claim::everywhere(getter, |_, at| at[0])]).is_ok()
    };
    assert!(is_guarded(255, false));
    assert!(!is_guarded(254, false) && !is_guarded(256, false) && !is_guarded(u32::MAX, false));
    assert!(!is_guarded(255, true), "a function that refuses cannot return a bare value");
}

#[test]
fn a_second_getter_shares_the_proof_only_if_it_has_the_same_steps() {
    type Steps = fn(&mut Body<'_>, [usize; 2], &[Expr]) -> Expr;
    let shares = |bits: u32, most: u32, write: Steps| {
        let mut program = Program::new(8);
        let wide = ["i", "j"].map(|name| Parameter::unsigned(name, 0, 255));
        let first = Getter::checked(&mut program, "get", "", &wide, |_, at| &at[0] * 3 + &at[1]);
        let other = program.function(&Parameter::domains(&wide), |_, at| &at[0] * 3 + &at[0]);
        let helpers = [0, program.add("find_other", other)];
        let narrow = ["i", "j"].map(|name| Parameter {
            ty: IntType::unsigned(bits),
            ..Parameter::unsigned(name, 0, most)
        });
        let second = Getter::new(&mut program, &narrow, |body, at| {
            body.guard_all(&narrow, at, &body.refusal());
            let value = write(body, helpers, at);
            body.answer([value])
        });
        let first = Claim::everywhere(first, |_, at| at[0] * 3 + at[1]);
        Verified::new(program, vec![first, Claim::as_first(second)]).is_ok()
    };
    let same: Steps = |body, [find, _], at| body.call(find, at);
    assert!(shares(8, 255, same) && shares(16, 255, same));
    assert!(!shares(16, 256, same) && !shares(8, 254, same));
    let wrong: [Steps; 5] = [
        |body, [_, other], at| body.call(other, at),
        |body, [find, _], at| body.call(find, &[at[1].clone(), at[0].clone()]),
        |body, [find, _], at| body.call(find, &[&at[0] & 127, at[1].clone()]),
        |body, [find, _], at| body.call(find, at).cast(IntType::unsigned(8)),
        |body, [find, _], at| {
            body.leave_if(at[0].equals(77), body.answer([Expr::from(0)]));
            body.call(find, at)
        },
    ];
    assert!(wrong.into_iter().all(|write| !shares(8, 255, write)));
}

#[test]
fn each_point_in_lockstep_takes_its_own_side_of_a_choice() {
    // Each difference is typed as a byte, so it overflows on the side that is not taken.
    let answers = |slack: i128| {
        let mut program = Program::new(8);
        let sizes = ["i", "j"].map(|name| Parameter::unsigned(name, 0, 63));
        let getter = Getter::checked(&mut program, "get", "", &sizes, |body, at| {
            let gap = |one: &Expr, other: &Expr| {
                let node = Node::Binary {
                    operator: Operator::Subtract,
                    wraps: false,
                    left: one.clone(),
                    right: other.clone(),
                };
                Expr::of_type(node, one.ty)
            };
            body.choice((&at[0] + slack).is_above(&at[1]), gap(&at[0], &at[1]), gap(&at[1], &at[0]))
        });
        let (loaded, mut all) = (LoadedProgram { program: &program, contents: &[] }, Vec::new());
        let keep = |pair: &[i128], answer: Option<&[i128]>| {
            all.push(answer.map(|answer| answer == [(pair[0] - pair[1]).abs()]));
            Ok(())
        };
        lockstep::each_pair(loaded, &getter, [sizes[0].domain; 2], keep).unwrap();
        all
    };
    assert_eq!(answers(0), [Some(true); 64 * 64]);
    // Now the pair (0, 1) takes the side that overflows, so its run is left to be made one by one.
    assert_eq!(answers(2)[..64], [[None; 32], [Some(true); 32]].concat());
}

/// Whether the reducer that `write` builds is proved to follow a rule. The table gives back each
/// index from 0 to 359, XORed with what `leak` makes of the raw argument.
fn is_reduced(
    outside: OutsideDomain,
    leak: fn(&Expr) -> Expr,
    write: fn(&mut Body<'_>, &Expr) -> Expr,
) -> bool {
    let (mut program, parameters) = (Program::new(32), [Parameter::unsigned("i", 0, 359)]);
    let reducer =
        program.function(&[("i", parameters[0].ty.interval())], |body, at| write(body, &at[0]));
    let reducer = program.add("move_i", reducer);
    let getter = Getter::new(&mut program, &parameters, |body, at| {
        body.answer([body.call(reducer, at) ^ leak(&at[0])])
    });
    let getter = Getter { wraps: matches!(outside, OutsideDomain::Wraps), ..getter };
    Verified::new(program, vec![Claim { outside, ..Claim::everywhere(getter, |_, at| at[0]) }])
        .is_ok()
}

#[test]
fn a_clamp_or_a_wrap_must_be_right_far_outside_too() {
    let no_leak = |_: &Expr| Expr::from(0);
    let clamp = |body: &mut Body<'_>, i: &Expr| {
        body.leave_if(i.is_above(359), 359);
        i.clone()
    };
    assert!(is_reduced(OutsideDomain::Clamps, no_leak, clamp));
    assert!(is_reduced(OutsideDomain::Wraps, no_leak, |_, i| i % 360));
    assert!(!is_reduced(OutsideDomain::Wraps, no_leak, clamp));
    assert!(!is_reduced(OutsideDomain::Clamps, no_leak, |_, i| i % 360));
    assert!(
        !is_reduced(OutsideDomain::Clamps, |i| i >> 31, clamp),
        "the answer sees the raw argument"
    );
    assert!(!is_reduced(OutsideDomain::Wraps, no_leak, |_, i| (i & 0x7fff_ffff) % 360));
    assert!(!is_reduced(OutsideDomain::Wraps, no_leak, |_, i| i % 720));
    assert!(!is_reduced(OutsideDomain::Wraps, no_leak, |_, i| ((i + 360) & u32::MAX) % 360));
}

const KEYS: [i128; 3] = [0x1000_0005, 0x5000_0006, 0x9000_0007];

/// Whether the function that `write` builds is proved to give these values for [`KEYS`], and 0 for
/// every other key.
fn is_map_verified(values: [i128; 3], write: impl FnOnce(&mut Body<'_>, &Expr) -> Expr) -> bool {
    let (mut program, parameters) = (Program::new(32), [Parameter::unsigned("key", 0, u32::MAX)]);
    let getter =
        Getter::checked(&mut program, "get", "", &parameters, |body, key| write(body, &key[0]));
    let key_runs =
        ClaimedRuns { runs: &KEYS.map(Interval::only), are_listed: vec![true; KEYS.len()] };
    let proof = match program.helpers[0].function.slot {
        Some(slot) => Proof::Hash { key_runs, slot },
        None => Proof::Intervals(key_runs),
    };
    let value =
        |_, at: &[i128]| KEYS.iter().position(|&key| key == at[0]).map_or(0, |at| values[at]);
    Verified::new(program, vec![Claim { proof, ..Claim::everywhere(getter, value) }]).is_ok()
}

/// A hash that gives 1 for these keys. The top two bits of the product are the slot, and one is
/// empty.
fn hash_of(
    keys: [i128; 3],
    factor: i128,
    tag_bits: u32,
    empty_tag: i64,
) -> impl FnOnce(&mut Body<'_>, &Expr) -> Expr {
    let mask: i128 = (1 << tag_bits) - 1;
    let mut tags = vec![empty_tag; 4];
    for key in keys {
        tags[((key * factor) >> 30 & 3) as usize] = ((key * factor) & mask) as i64;
    }
    let tags = whole_bytes(&Arc::new(tags), Target::Generic);
    move |body, key| {
        let mixed = body.bind("mixed", (key * factor) & u32::MAX);
        let tag = body.bind("tag", &mixed & mask);
        let slot = body.define_slot(mixed >> 30);
        let stored = tags.item(body, Role::VALUES, slot);
        body.leave_if(tag.differs_from(stored), 0);
        1.into()
    }
}

#[test]
fn a_hash_that_lets_another_key_in_is_a_mismatch() {
    let is_sound =
        |factor, bits, empty| is_map_verified([1; 3], hash_of(KEYS, factor, bits, empty));
    assert!(is_sound(5, 30, 1 << 30));
    assert!(!is_sound(5, 29, 1 << 30), "a bit of the key is never compared");
    assert!(!is_sound(5, 30, 12_345), "the empty slot has some key's tag");
    assert!(!is_sound(5 + (1 << 30) + 1, 30, 1 << 30), "an even factor loses a bit");
}

#[test]
fn a_hash_that_accepts_a_stranger_in_place_of_a_listed_key_is_a_mismatch() {
    // The last key's value is that of an absent one, so running it shows nothing amiss, and as many
    // slots are in use as keys are listed.
    let with_stranger = [KEYS[0], KEYS[1], KEYS[2] + 0x100];
    assert!(!is_map_verified([1, 1, 0], hash_of(with_stranger, 5, 30, 1 << 30)));
}

#[test]
fn a_wrapped_sum_gives_back_only_a_term_that_is_below_the_modulus() {
    let key_bits_determined = |home_bits: u32, modulus: i128| {
        let (mut slot, mut program) = (0, Program::new(32));
        let function = program.function(&[("key", Interval::below(256))], |body, key| {
            let home = body.define("home", (&key[0] ^ 0x100) & ((1 << home_bits) - 1));
            let sum = body.define("sum", home + (Expr::from(3) << (&key[0] >> 7)));
            let less = (&sum - modulus).within(sum.interval);
            let moved = body.select("slot", sum.is_at_least(modulus), less, sum);
            slot = moved.as_variable().unwrap();
            moved + &key[0]
        });
        let definitions: Vec<_> =
            function.block.statements.iter().filter_map(Statement::as_let).collect();
        let mut determined = DeterminedBits::new(function.variables.len(), slot);
        determined.assume(&(Expr::of_type(Node::Variable(0), IntType::unsigned(32)) >> 7));
        determined.propagate(&definitions);
        determined.low_bits(0)
    };
    assert_eq!(
        [(4, 17), (4, 16), (4, 15), (4, 12)]
            .map(|(bits, modulus)| key_bits_determined(bits, modulus)),
        [4, 4, 0, 0]
    );
}

#[test]
fn one_wrong_key_in_a_wide_gap_is_a_mismatch() {
    let accepting = |keys: &[i128]| {
        is_map_verified([1; 3], |body, key| {
            keys.iter().for_each(|&one| body.leave_if(key.equals(one), 1));
            0.into()
        })
    };
    assert!(accepting(&KEYS));
    assert!(!accepting(&[&KEYS[..], &[0xC123_4567]].concat()));
}

/// The ways in which [`finds_only`] may go wrong.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Defect {
    Sound,
    SkipsAByte,
    SkipsABit,
    SkipsTheLength,
    ReadsPastTheText,
    LetsDifferencesCancel,
    FoldsAnyByte,
    FillsASlotWithAStranger,
    AnswersAStranger,
}

/// Whether a finder of `a[` and `bcd`, in either case, is verified with this defect. Its slot is
/// made of one bit of the length and one of a byte.
fn finds_only(defect: Defect) -> bool {
    let keys =
        TextKeys { keys: Arc::new(vec![b"a[".to_vec(), b"bcd".to_vec()]), ignores_case: true };
    let filler: &[u8] = if defect == Defect::FillsASlotWithAStranger { b"c[ " } else { b"a[ " };
    let pool = [b"a[ ", filler, b"bcd", b"a[ "].concat().into_iter().map(i64::from);
    let [pool, lengths] =
        [pool.collect(), vec![2, 2, 3, 2]].map(|all| whole_bytes(&Arc::new(all), Target::Generic));
    let mut program = Program::new(32);
    let length = [Parameter::unsigned("length", 2, 3)];
    let finder = program.function(&Parameter::domains(&length), |body, length| {
        body.take_text(TextUse::Key);
        let length = &length[0];
        let mark = body.define("mark", (body.bytes_at(0, 1) | 0x20) & 1);
        let slot = body.define_slot((length & 1) * 2 + (mark ^ (length & 1) ^ 1));
        let wanted = lengths.item(body, Role::VALUES, &slot);
        if defect != Defect::SkipsTheLength {
            body.leave_if(length.differs_from(wanted), 0);
        }
        let differences = body.variable("differences", Interval::below(256), 0.into());
        let at = body.variable("at", Interval::below(5), length.clone());
        body.repeat(at.is_above(u32::from(defect == Defect::SkipsAByte)), 3, |body| {
            body.assign(&at, &at - 1);
            let stored = pool.item(body, Role::VALUES, &slot * 3 + &at);
            let free_bits = match defect {
                Defect::FoldsAnyByte => (&stored & 0x40) >> 1,
                Defect::SkipsABit => &stored & 0x24,
                _ => &stored & 0x20,
            };
            let place =
                if defect == Defect::ReadsPastTheText { &at + (&slot & 1) } else { at.clone() };
            let of_byte = (body.bytes_at(place, 1) | &free_bits) ^ (stored | free_bits);
            let cancels = defect == Defect::LetsDifferencesCancel;
            body.assign(
                &differences,
                if cancels { &differences ^ of_byte } else { &differences | of_byte },
            );
        });
        let missed = body.define("missed", body.choice(differences.differs_from(0), 1, 0));
        let if_missed = if defect == Defect::AnswersAStranger { &slot & 1 } else { 0.into() };
        body.choice(missed.equals(0), (slot >> 1) + 1, if_missed)
    });
    let finder = program.add("find", finder);
    let getter = Getter::new(&mut program, &length, |body, arguments| {
        body.take_text(TextUse::Key);
        body.guard_all(&length, arguments, &body.answer([0.into()]));
        let row = body.define("row", body.call(finder, arguments));
        body.answer([row])
    });
    let (proof, outside) = (Proof::Texts(&keys), OutsideDomain::Answers(vec![0]));
    let claim = Claim { proof, outside, ..Claim::everywhere(getter, |place, _| [1, 2, 0][place]) };
    Verified::new(program, vec![claim]).is_ok()
}

#[test]
fn a_hash_of_texts_that_lets_another_in_or_reads_outside_one_is_a_mismatch() {
    use Defect::*;
    assert!(finds_only(Sound));
    for defect in [
        SkipsAByte,
        SkipsABit,
        SkipsTheLength,
        ReadsPastTheText,
        LetsDifferencesCancel,
        FoldsAnyByte,
        FillsASlotWithAStranger,
        AnswersAStranger,
    ] {
        assert!(!finds_only(defect), "{defect:?}");
    }
}

#[test]
fn a_decoder_that_is_wrong_or_leaves_its_buffer_is_a_mismatch() {
    let is_sound = |texts: [&[u8]; 2], capacity: usize, writes_nul: bool| {
        let mut program = Program::new(32);
        let decoder = program.function(&[("place", Interval::below(2))], |body, place| {
            body.take_text(TextUse::Buffer);
            body.write_at(0, &place[0] + 97);
            body.write_at(1, if writes_nul { 0.into() } else { body.bytes_at(1, 1) });
            1.into()
        });
        let (helper, all) =
            (program.add("decode", decoder), Arc::new(texts.map(<[u8]>::to_vec).to_vec()));
        let storage = TextStorage::Encoded { capacity };
        program.texts.push(Texts {
            purpose: TextPurpose::Values,
            all,
            are_bytes: false,
            helper,
            storage,
            steps: Vec::new(),
        });
        Verified::new(program, Vec::new()).is_ok()
    };
    assert!(is_sound([b"a", b"b"], 2, true));
    assert!(!is_sound([b"a", b"c"], 2, true));
    assert!(!is_sound([b"a", b"b"], 1, true));
    assert!(!is_sound([b"a", b"b"], 2, false));
}

#[test]
fn a_decoder_is_resumed_only_if_what_it_seeks_decides_nothing_but_its_end() {
    // Each turn adds 1, and with `peeks` also what is sought. A run that went on from the last call
    // would then give the sum of all indices so far, and a true one gives their product.
    let is_proved = |peeks: bool, max_turns: u32, expected: fn(i128) -> i128| {
        let write = |body: &mut Body<'_>, i: &Expr| {
            let parameters = [("block", Interval::below(2)), ("sought", Interval::below(128))];
            let decoder = body.add_helper(["decode_block", ""], &parameters, |body, given| {
                let end = body.variable("end", Interval::below(129), 0.into());
                let sum = body.variable("sum", Interval::below(20_000), given[0].clone());
                body.repeat(given[1].is_at_least(&end), max_turns, |body| {
                    body.assign(&sum, &sum + if peeks { given[1].clone() } else { 1.into() });
                    body.assign(&end, &end + 1);
                });
                sum
            });
            body.call(decoder, &[i >> 7, i & 127])
        };
        is_verified(write, expected)
    };
    assert!(is_proved(false, 128, |i| i / 128 + i % 128 + 1));
    assert!(!is_proved(false, 128, |i| i % 128 + 1));
    assert!(!is_proved(false, 127, |i| i / 128 + i % 128 + 1));
    assert!(is_proved(true, 128, |i| i / 128 + (i % 128) * (i % 128 + 1)));
    assert!(!is_proved(true, 128, |i| i / 128 + (i % 128) * (i % 128 + 1) / 2));
}

#[test]
fn an_array_is_filled_only_by_a_helper_that_writes_all_of_it_rightly() {
    let is_filled = |count: usize, value: i32, reads_itself: bool| {
        let array = zeros(256);
        let mut lookup = verified(|body, i| body.element(&array, Role::VALUES, i), |_| 0).unwrap();
        let add = |program: &mut Program| {
            let filler = program.function(&[], |body, _| {
                body.take_text(TextUse::Elements(array.element));
                body.count_up("at", &count.into(), |body, at| {
                    let own = body.element(&array, Role::VALUES, at);
                    body.write_at(at, if reads_itself { own } else { value.into() });
                });
                0.into()
            });
            program.add("unpack_array", filler)
        };
        lookup.fill_by(0, add).is_ok()
    };
    assert!(is_filled(256, 0, false));
    for (count, value, reads_itself) in
        [(255, 0, false), (257, 0, false), (256, 1, false), (256, 0, true)]
    {
        assert!(!is_filled(count, value, reads_itself), "{count}, {value}, {reads_itself}");
    }
}
