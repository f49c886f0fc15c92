//! Answers the game queries on standard input with the batch engine, which needs only the feature `std`.
//!
//! ```sh
//! echo 2 8 8 | cargo run --example games
//! ```

use std::io;

use dabiao::batch::{Engine, Error, Problem};

fn main() -> Result<(), Error> {
    Engine::new(Problem::Game).run(io::stdin(), io::stdout())?;
    Ok(())
}
