//! Solves queries without tables, and generates tables.

fn main() -> std::process::ExitCode {
    dabiao::cli::generate::main()
}
