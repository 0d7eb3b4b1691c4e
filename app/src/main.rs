fn main() -> std::process::ExitCode {
    footwork::main()
}
