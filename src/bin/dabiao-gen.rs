//! Solves queries without tables, and generates tables.

#[cfg(target_os = "linux")]
#[global_allocator]
static ALLOCATOR: dabiao::cli::pages::HugePages = dabiao::cli::pages::HugePages;

fn main() -> std::process::ExitCode {
    dabiao::cli::generate::main(std::env::args_os().collect()).into()
}
