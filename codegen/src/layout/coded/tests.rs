//! Every form and coder is put through the proof, on random tables and fonts. The search would keep
//! only the few that are smallest.

use std::sync::Arc;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::model::{Budget, log2};
use super::sequence_decoder::SequenceDecoder;
use super::transform::{Transform, Transformed};
use super::{GlyphStore, blocks};
use crate::layout::Values;
use crate::pack::Scheme;
use crate::program::{Font, Glyph, Program};
use crate::verify::Verified;
use crate::{Options, Table, Target};

/// A table in runs of up to `longest`, whose steps have up to `bits` bits and are mostly small.
fn table(length: usize, bits: u32, longest: usize, base: i64, seed: u64) -> Values {
    let mut random = fastrand::Rng::with_seed(seed);
    let (order, mut sums) = (random.usize(..4), [0_i64; 3]);
    let mut next = |_| {
        sums[0] = random.i64(..) >> (64 - bits) >> random.u32(..bits);
        (1..3).for_each(|at| sums[at] = sums[at].wrapping_add(sums[at - 1]));
        let value: i64 = sums.get(order).copied().unwrap_or(sums[0] & 1);
        vec![base.wrapping_add(value); random.usize(1..=longest)]
    };
    Arc::new((0..length).flat_map(&mut next).take(length).collect())
}

fn font(count: usize, depth: u32, side: u8, seed: u64) -> Font {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut glyphs: Vec<Glyph> = Vec::new();
    for _ in 0..count {
        let base: Option<&Glyph> =
            glyphs.get(random.usize(..count)).filter(|base| base.height < 250);
        let (width, own_rows) = base
            .map_or((random.u8(..=side), random.u8(..=side.min(12))), |base| {
                (base.width, random.u8(..3))
            });
        let own = (0..usize::from(width) * usize::from(own_rows))
            .map(|_| random.u8(..) >> (8 - depth) >> random.u32(..2));
        let levels: Vec<u8> = own.chain(base.iter().flat_map(|base| base.levels.clone())).collect();
        let height: u8 = own_rows + base.map_or(0, |base| base.height);
        let reach: i16 = [1, 3, 4096][seed as usize % 3];
        let [x_offset, y_offset, advance] = [(); 3].map(|()| random.i16(1 - reach..reach));
        glyphs.push(Glyph { width, height, x_offset, y_offset, advance, levels });
    }
    Font { depth, ascent: 0, descent: 0, glyphs }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 150, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn every_form_of_a_table_is_proved_with_both_coders_and_unpacked(
        target in prop::sample::select(&[Target::Avr, Target::Generic][..]),
        length in prop_oneof![1..5_usize, 1..700_usize],
        bits in prop_oneof![1..=64_u32, 1..=8_u32],
        longest in prop_oneof![Just(1), 1..30_usize],
        base in prop_oneof![Just(0), -70_000..70_000_i64, any::<i64>()],
        seed: u64,
    ) {
        let (values, budget) = (table(length, bits, longest, base, seed), Budget::flash(target));
        let table = Table::from_slice("t", 0..length, &values).unwrap();
        // The search never codes a constant, whose decoder would not be called.
        for form in Transformed::of_entries(&values, 32).filter(|form| form.interval.count() > 1) {
            let is_narrow: bool = form.transform == Transform::Entries || form.interval.bits() < 60;
            for decoder in SequenceDecoder::all([form], f64::MAX, budget) {
                let plan = blocks::plan(decoder, target);
                prop_assert!(plan.is_some() || !is_narrow);
                for plan in plan.into_iter() {
                    let proved = table.lookup(&Scheme::apart(vec![plan.clone()]), target);
                    prop_assert_eq!(proved.map(|lookup| lookup.bytes()), Ok(plan.cost.data), "{}", plan);
                }
            }
        }
        let echoed: Vec<i64> = (0..5).flat_map(|part| &values[part * length / 9..]).copied().collect();
        for table in [table, Table::from_slice("t", 0..echoed.len(), &echoed).unwrap()] {
            prop_assert_eq!(table.pack_with(Options::new().unpacked()).err(), None);
        }
    }

    #[test]
    fn every_store_of_a_font_is_proved(
        target in prop::sample::select(&[Target::Avr, Target::Generic][..]),
        count in prop_oneof![1..4_usize, 1..24_usize],
        depth in prop::sample::select(&[1_u32, 2, 4, 8][..]),
        side in prop_oneof![4 => 0..12_u8, 1 => Just(255)],
        seed: u64,
    ) {
        let count: usize = if side == u8::MAX { count.min(3) } else { count };
        for store in GlyphStore::all(&Arc::new(font(count, depth, side, seed)), true, target) {
            let mut program = Program::new(target.narrowest());
            store.add_to(&mut program);
            prop_assert_eq!(Verified::new(program, Vec::new()).err(), None, "{}", store);
        }
    }
}

#[test]
fn a_very_skewed_table_keeps_its_codes_within_fifteen_bits() {
    // Each value is twice as common as the one before, so a free code would have 17 bits.
    let mut values: Vec<i64> = (1..1_i64 << 18).map(|at| i64::from(at.ilog2()) << 40).collect();
    fastrand::Rng::with_seed(1).shuffle(&mut values);
    let (values, budget) = (Arc::new(values), Budget::flash(Target::Generic));
    let form: Transformed = Transformed::of_entries(&values, 32).next().unwrap();
    let plan =
        blocks::plan(SequenceDecoder::all([form], f64::MAX, budget).swap_remove(0), budget.target)
            .unwrap();
    assert_eq!(plan.to_string(), "coded/32(entries, huffman/1)");
    let table = Table::from_slice("t", 0..values.len(), &values).unwrap();
    assert!(table.lookup(&Scheme::apart(vec![plan]), budget.target).is_ok());
}

#[test]
fn a_link_that_is_wider_than_one_read_stays_within_the_stream() {
    let column =
        |height: u8| Glyph { width: 1, height, levels: vec![1; height.into()], ..Glyph::default() };
    let glyphs: Vec<Glyph> =
        (0..600).map(|at| column(if at % 10 == 0 { 200 } else { 1 })).collect();
    let stores = GlyphStore::all(
        &Arc::new(Font { depth: 1, ascent: 0, descent: 0, glyphs }),
        false,
        Target::Generic,
    );
    assert!(stores.iter().any(|store| store.to_string().starts_with("linked-")));
    for store in stores {
        let mut program = Program::new(32);
        store.add_to(&mut program);
        assert_eq!(Verified::new(program, Vec::new()).err(), None, "{store}");
    }
}

#[test]
fn a_spoiled_byte_of_a_font_fails_the_proof() {
    let font = Arc::new(font(9, 2, 11, 5));
    for store in GlyphStore::all(&font, true, Target::Generic) {
        let mut program = Program::new(32);
        store.add_to(&mut program);
        let (stream, _) =
            program.arrays.iter_mut().find(|(_, role)| role.name == "stream").unwrap();
        let mut bytes: Vec<u8> = (stream.contents)();
        bytes[stream.length / 2] ^= 0xff;
        *stream = Arc::new(crate::program::Array {
            contents: Box::new(move || bytes.clone()),
            packing: None,
            ..**stream
        });
        assert!(Verified::new(program, Vec::new()).is_err(), "{store}");
    }
}

#[test]
fn the_logarithm_has_nine_digits() {
    for number in (1..3000).map(|step| 1.013_f64.powi(step - 1000)) {
        assert!((log2(number) - number.log2()).abs() < 2e-9, "{number}");
    }
}
