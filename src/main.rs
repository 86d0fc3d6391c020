fn main() -> std::process::ExitCode {
    aided::run(std::env::args_os())
}
