fn main() -> std::process::ExitCode {
    zhisao::run()
}
