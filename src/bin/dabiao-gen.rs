//! Solves queries without tables, and generates tables.

fn main() -> std::process::ExitCode {
    dabiao::tools::commands::generate::main()
}
