//! The `dabiao-gen` program, which generates tables, and solves queries without them.
//!
//! Its code is in the library's `cli::generate`, where the Python package can run it too.

#[cfg(target_os = "linux")]
#[global_allocator]
static ALLOCATOR: dabiao::allocator::HugePages = dabiao::allocator::HugePages;

fn main() -> std::process::ExitCode {
    dabiao::cli::generate::main(std::env::args_os().collect()).into()
}
