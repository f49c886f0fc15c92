//! The three problems. They sit on top: nothing else in the crate imports them.

pub mod game;
pub mod rod;
pub mod snowman;
