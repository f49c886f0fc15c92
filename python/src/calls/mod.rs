//! Functions that Python calls on numbers or on columns of them: the three problems, and a packed
//! table.
//!
//! `request` collects what `pack` is asked for, and `packed` is the table that results. `problems`
//! answers the game, the rods and the snowman. Both of the latter read their columns through
//! `arguments`. `math` has libm's functions, which the same kind of request makes.

mod arguments;
mod math;
mod packed;
mod problems;
mod request;

pub use math::MathFunctions;
pub use packed::PackedTable;
pub use problems::{answer_many, answer_one};
pub use request::{PackRequest, check_shape, keywords};
