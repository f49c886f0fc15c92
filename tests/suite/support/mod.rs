pub mod agreement;
pub mod programs;
pub mod reference;
