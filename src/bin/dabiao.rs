//! Answers queries by table lookup alone.

fn main() -> std::process::ExitCode {
    dabiao::cli::lookup::main()
}
