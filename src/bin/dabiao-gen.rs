//! Solves queries without tables, and generates tables.

#[cfg(target_os = "linux")]
#[global_allocator]
static ALLOCATOR: dabiao::allocator::HugePages = dabiao::allocator::HugePages;

fn main() -> std::process::ExitCode {
    dabiao::cli::generate::main(std::env::args_os().collect()).into()
}
