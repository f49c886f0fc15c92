//! The vector and portable kernels against the scalar reader, on any bytes.

#![no_main]

#[path = "../suite/support/agreement.rs"]
mod agreement;

use agreement::{PROBLEMS, assert_kernels_agree};
use dabiao::batch::Engine;

/// A problem, a header and a plain line.
const OPENINGS: [(usize, &str, &str); 6] = [
    (0, "", "2 18 18\n"),
    (1, "", "1234567\n"),
    (2, "", "1000 1 20\n100 3\n"),
    (0, "id,a,h,d\n", "7,2,1,2\n"),
    (0, "h\td\ta\n", "1\t2\t2\r\n"),
    (2, "n m k p t\n", "3 1 2 1 3\n"),
];

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let [opening, lead, cut, text @ ..] = data else { return };
    let (problem, header, line) = OPENINGS[usize::from(*opening) % OPENINGS.len()];
    // Plain lines first put the text in any lane, and at any place in a batch.
    let lead = header.to_owned() + &line.repeat(usize::from(*lead).saturating_sub(64) * 3 / 2);
    let input = [lead.as_bytes(), text].concat();
    assert_kernels_agree(Engine::new(PROBLEMS[problem]), &input, &[lead.len(), usize::from(*cut)]);
});
