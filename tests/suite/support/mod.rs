pub mod agreement;
pub mod packed;
pub mod programs;
pub mod reference;
