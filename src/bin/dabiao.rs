//! The `dabiao` program, which answers queries by table lookup alone.
//!
//! Its code is in the library's `cli::lookup`, where the Python package can run it too.

#[cfg(target_os = "linux")]
#[global_allocator]
static ALLOCATOR: dabiao::allocator::HugePages = dabiao::allocator::HugePages;

fn main() -> std::process::ExitCode {
    dabiao::cli::lookup::main(std::env::args_os().collect()).into()
}
