//! The vector and portable kernels against the scalar reader, on any bytes.

#![no_main]

#[path = "../suite/support/agreement.rs"]
mod agreement;

use agreement::{PROBLEMS, assert_kernels_agree};
use dabiao::batch::Engine;

const PLAIN_LINES: [&str; 3] = ["2 18 18\n", "1234567\n", "1000 1 20\n100 3\n"];

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let [problem, lead, cut, text @ ..] = data else { return };
    let problem = usize::from(*problem) % PROBLEMS.len();
    // Plain lines first put the text in any lane, and at any place in a batch.
    let lead = PLAIN_LINES[problem].repeat(usize::from(*lead).saturating_sub(64) * 3 / 2);
    let input = [lead.as_bytes(), text].concat();
    assert_kernels_agree(Engine::new(PROBLEMS[problem]), &input, &[lead.len(), usize::from(*cut)]);
});
