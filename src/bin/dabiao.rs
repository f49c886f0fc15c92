//! Answers queries by table lookup alone.

#[cfg(target_os = "linux")]
#[global_allocator]
static ALLOCATOR: dabiao::allocator::HugePages = dabiao::allocator::HugePages;

fn main() -> std::process::ExitCode {
    dabiao::cli::lookup::main(std::env::args_os().collect()).into()
}
