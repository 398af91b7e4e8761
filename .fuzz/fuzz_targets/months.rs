#![no_main]

libfuzzer_sys::fuzz_target!(|input: &str| zhisao::fuzz::months(input));
