//! Holds the source to the shape that `docs/architecture.md` describes.
#![cfg(test)]

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use regex::Regex;

/// A module may import only from those after it.
const ORDER: &str = "cli serve tui app skills agent answer dialogue rank index knowledge export llm memory models \
                     settings net turn passage audience progress user files text";
/// What stands between `app` and these is closed to front ends.
const FIRST_SHARED: &str = "settings";

/// Each file's path below `src`, without `.rs`, and its code without comments or tests.
fn sources() -> BTreeMap<String, String> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let files = ignore::Walk::new(&root).map(|entry| entry.unwrap().into_path());
    let sources =
        files.filter(|path| path.extension().is_some_and(|end| end == "rs")).map(|path| {
            let name = path.strip_prefix(&root).unwrap().with_extension("");
            let source = fs::read_to_string(&path).unwrap();
            let code = source.split("mod tests {").next().unwrap().lines();
            let code: Vec<&str> =
                code.filter(|line| !line.trim_start().starts_with("//")).collect();
            (name.to_str().unwrap().replace('\\', "/"), code.join("\n"))
        });
    sources.filter(|(name, _)| !name.contains("test")).collect()
}

/// The first name of each path that follows `prefix`, also inside braces.
fn named_after(prefix: &str, code: &str) -> BTreeSet<String> {
    let paths = Regex::new(&format!(r"\b{prefix}::(\w+|\{{[^}}]*)")).unwrap();
    let lists = paths.captures_iter(code).map(|path| path.get(1).unwrap().as_str());
    lists
        .flat_map(|list| list.split(','))
        .map(|name| name.trim_matches(['{', ' ', '\n']).to_owned())
        .collect()
}

#[test]
fn imports_run_downward_and_front_ends_call_only_the_app() {
    let rank = |module: &str| ORDER.split_whitespace().position(|listed| listed == module);
    for (file, code) in
        sources().iter().filter(|(file, _)| !["fuzz", "lib", "main"].contains(&file.as_str()))
    {
        let own = rank(file.split('/').next().unwrap()).expect(file);
        for module in named_after("crate", code) {
            let other = rank(&module).expect(&module);
            assert!(own <= other, "{file} imports {module}");
            let is_engine =
                (rank("app").unwrap() + 1..rank(FIRST_SHARED).unwrap()).contains(&other);
            assert!(!(is_engine && Some(own) < rank("app")), "{file} reaches past app to {module}");
        }
    }
}

#[test]
fn files_in_one_folder_form_no_circle() {
    let sources = sources();
    let mut imports: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
    for (file, code) in &sources {
        let module = file.trim_end_matches("/mod");
        let Some((folder, _)) = module.rsplit_once('/') else { continue };
        let mut siblings = named_after("super", code);
        siblings.extend(named_after(&format!("crate::{}", folder.replace('/', "::")), code));
        let path_of = |name: &String| match name.starts_with(char::is_uppercase) {
            true => folder.to_owned(),
            false => format!("{folder}/{name}"),
        };
        imports.entry(module.to_owned()).or_default().extend(siblings.iter().map(path_of));
        // A `mod.rs` depends on the files that it declares.
        imports.entry(folder.to_owned()).or_default().insert(module.to_owned());
    }
    imports.iter_mut().for_each(|(module, others)| _ = others.remove(module));
    // Whatever imports nothing that is left, or is imported by nothing, is in no circle.
    while let Some(free) = imports.keys().find(|module| {
        imports[*module].iter().all(|other| !imports.contains_key(other))
            || imports.values().all(|others| !others.contains(*module))
    }) {
        imports.remove(&free.clone());
    }
    assert_eq!(imports.keys().collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn the_agent_names_no_skill() {
    let names = Regex::new(r"(?i)weather|tutor|curriculum|mastery|\bcity|figures").unwrap();
    for (file, code) in sources().iter().filter(|(file, _)| file.starts_with("agent/")) {
        assert_eq!(names.find(code).map(|name| name.as_str()), None, "{file}");
    }
}
