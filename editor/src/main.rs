fn main() -> std::process::ExitCode {
    gasworks::cli::main()
}
