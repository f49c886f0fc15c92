//! A differential test: on random bytes, the native instructions must agree with the emulated ones.

use super::emulated::Emulated;
use super::*;

/// Every operation on the first part of two vectors, as bytes.
fn results<Set: InstructionSet>(set: Set, left: &[u8; PART], right: &[u8; PART]) -> Vec<Vec<u8>> {
    let (left, right) = (set.load_parts(|_| left), set.load_parts(|_| right));
    let vectors = [
        left + right,
        left - right,
        left & right,
        left | right,
        left.equals(right),
        left.at_most(right).select(left, right),
        left.shuffle(right & set.splat(15)),
        left.interleave_low(right),
        left.interleave_high(right),
        left.shift_right::<5>(),
        left.eight_digit_numbers(),
    ];
    let bytes = |vector: Set::Lanes| {
        let mut bytes = [0; MAX_LANES];
        vector.store(&mut bytes);
        assert!(bytes[..Set::LANES].chunks(PART).all(|part| part == &bytes[..PART]));
        bytes[..PART].to_vec()
    };
    vectors.map(bytes).into()
}

/// The operations that reduce vectors, over a whole chunk: the prefix XOR of its zero bytes, the
/// positions past those if they are sparse, and the sums of its even and its odd bytes.
fn summaries<Set: InstructionSet>(
    set: Set,
    chunk: &[u8; CHUNK],
) -> (u64, Option<Vec<u32>>, [u32; 2]) {
    let (mut all, mut sums, mut start) = (Some(Vec::new()), [0, 0], set.splat(0));
    for at in (0..CHUNK).step_by(Set::LANES) {
        let (lanes, mut ends) = (set.load(&chunk[at..]), [0; MAX_ENDS]);
        let (count, is_right) = lanes.equals(set.splat(0)).sparse_ends(&mut start, &mut ends);
        all = all.filter(|_| is_right).map(|all| [&all[..], &ends[..count]].concat());
        let (even, odd) = lanes.alternate_sums();
        sums = [sums[0] + even, sums[1] + odd];
    }
    (set.prefix_xor(set.byte_mask(chunk, 0)), all, sums)
}

#[test]
fn the_native_instructions_do_as_the_emulated_ones_do() {
    let Some(native) = Native::detect() else { return };
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..20_000 {
        let most = [1, 9, 10, 40, 255][random.usize(..5)];
        let chunk: [u8; CHUNK] = std::array::from_fn(|_| random.u8(..=most));
        let (left, right) = (chunk.first_chunk().unwrap(), chunk.last_chunk().unwrap());
        assert_eq!(results(native, left, right), results(Emulated, left, right));
        assert_eq!(summaries(native, &chunk), summaries(Emulated, &chunk));
        assert_eq!(Native::position_in(left, right[0]), Emulated::position_in(left, right[0]));
        let words: [u32; 8] = std::array::from_fn(|at| u32::from(chunk[at]) << (at % 4 * 8));
        assert_eq!(Native::word_mask(&words, words[5]), Emulated::word_mask(&words, words[5]));
    }
}
