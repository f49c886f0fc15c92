//! Functions that are called on numbers or on columns of them: the three problems, and a packed table.

mod arguments;
mod packed;
mod problems;
mod request;

pub use packed::Packed;
pub use problems::{answer_many, answer_one};
pub use request::{Request, check_shape, keywords};
