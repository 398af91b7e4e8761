//! The bundled folders are compiled in, so a change to any of them must trigger a rebuild.

fn main() {
    for folder in ["assets", "config", "corpus", "prompts"] {
        println!("cargo::rerun-if-changed={folder}");
    }
}
