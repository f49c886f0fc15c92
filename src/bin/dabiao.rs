//! Answers queries by table lookup alone.

fn main() -> std::process::ExitCode {
    dabiao::tools::commands::lookup::main()
}
