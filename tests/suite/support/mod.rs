pub mod agreement;
pub mod modules;
pub mod packed;
pub mod programs;
pub mod project;
pub mod reference;
