#![no_main]

libfuzzer_sys::fuzz_target!(|input: &str| zhisao::fuzz::splitting(input));
