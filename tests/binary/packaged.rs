//! The program as a release archive holds it.

use super::*;

#[test]
fn models_beside_the_program_need_no_cache_and_no_hub() {
    let scratch = Scratch::new();
    scratch.write("home/config/retrieval.yaml", "");
    // Downloads the models, if this is their first use.
    assert_eq!(scratch.run("search 滤网多久更换").status, 0);
    let cache = std::env::var_os("ZHISAO_MODELS_DIR").map(PathBuf::from).unwrap_or_else(|| {
        directories::ProjectDirs::from("", "", "zhisao").unwrap().cache_dir().join("models")
    });
    // A link is followed to the program's real folder, and a copy could still be open for writing.
    let archive = TempDir::new_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let program = archive.path().join("zhisao");
    fs::hard_link(env!("CARGO_BIN_EXE_zhisao"), &program).unwrap();
    std::os::unix::fs::symlink(cache, archive.path().join("models")).unwrap();

    let mut command = scratch.command_of(&program, "search --jsonl");
    command
        .env("ZHISAO_MODELS_DIR", scratch.path("cache"))
        .env("HF_ENDPOINT", &scratch.weather.url);
    let found =
        finish(command.spawn().unwrap(), r#"{"query": "How often is the filter changed?"}"#);
    assert!(found.json()["reranked"][0].as_str().unwrap().contains("多久更换"), "{}", found.stderr);
    assert!(!scratch.path("cache").exists());
}
