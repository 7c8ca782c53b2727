//! The command line, which also starts the window.

mod cli;

fn main() -> std::process::ExitCode {
    cli::main()
}
