//! The game's plain table, for those who would rather join it than call a lookup.

use std::fmt::Write;

use dabiao_codegen::Error;
use dabiao_codegen::game::{ProvedTable, State};

/// A row for every state up to `bound`. It has no comments, which not every loader would skip.
pub(crate) fn text(table: &ProvedTable, bound: u32, decimals: u32) -> Result<String, Error> {
    let (scale, width): (u32, usize) = (10_u32.pow(decimals), decimals as usize);
    let mut text: String = "h,d,a,chance\n".to_owned();
    for h in 0..=bound {
        for d in 0..=bound {
            for a in 0..=bound {
                let chance: u32 = table.rounded(State::new(h, d, a), decimals)?;
                // Writing to a string cannot fail.
                let _ = writeln!(text, "{h},{d},{a},{}.{:0width$}", chance / scale, chance % scale);
            }
        }
    }
    Ok(text)
}
