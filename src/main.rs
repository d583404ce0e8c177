//! The `tickscope` command.

fn main() -> std::process::ExitCode {
    tickscope::cli::main()
}
