fn main() -> std::process::ExitCode {
    studlink::cli::main()
}
