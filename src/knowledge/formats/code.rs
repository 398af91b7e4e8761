//! Source files, split at their definitions. Each keeps the comments and decorators above it.

use crate::knowledge::document::{Block, Kind};
use crate::passage::Place;

pub const LANGUAGES: [&str; 24] = [
    "py", "rs", "js", "mjs", "jsx", "ts", "tsx", "go", "java", "kt", "cs", "c", "h", "cpp", "cc",
    "hpp", "swift", "rb", "php", "scala", "lua", "sh", "ps1", "sql",
];
/// Nobody types lines this long on average.
const MINIFIED_LINE_BYTES: usize = 300;
/// A shorter class stays in one piece with its methods.
const MAX_WHOLE_BYTES: usize = 1000;

struct Definition {
    /// With the comments above it.
    first_line: usize,
    is_nested: bool,
    name: String,
}

pub fn read(source: &str, language: &str) -> Vec<Block> {
    let lines: Vec<&str> = source.lines().collect();
    if source.len() > MINIFIED_LINE_BYTES * lines.len() {
        return Vec::new();
    }
    let all: Vec<Definition> = (0..lines.len()).filter_map(|at| definition(&lines, at)).collect();
    let mut kept: Vec<&Definition> = Vec::new();
    let groups: Vec<&[Definition]> = all.chunk_by(|_, next| next.is_nested).collect();
    for (index, group) in groups.iter().enumerate() {
        let end = groups.get(index + 1).map_or(lines.len(), |next| next[0].first_line);
        let size: usize = lines[group[0].first_line..end].iter().map(|line| line.len()).sum();
        kept.extend(group.iter().take(if size > MAX_WHOLE_BYTES { usize::MAX } else { 1 }));
    }
    let code = |start: usize, end: usize| {
        let text = lines[start..end].join("\n");
        (!text.trim().is_empty()).then(|| {
            Kind::Code { language: language.to_owned(), text }.at(Place::line(start as u32 + 1))
        })
    };
    let start_of = |index: usize| kept.get(index).map_or(lines.len(), |next| next.first_line);
    let mut blocks = Vec::from_iter(code(0, start_of(0)));
    for (index, Definition { first_line, is_nested, name }) in kept.iter().enumerate() {
        let heading = Kind::Heading { level: 2 + u8::from(*is_nested), text: name.clone() };
        blocks.push(heading.at(Place::line(*first_line as u32 + 1)));
        blocks.extend(code(*first_line, start_of(index + 1)));
    }
    blocks
}

fn definition(lines: &[&str], at: usize) -> Option<Definition> {
    let parts = regex!(concat!(
        r"^(?<indent> {0,4}|\t)(?:(?:pub(?:\(\w+\))?|export|default|async|public|private|protected|internal|static|final|abstract|unsafe|local|data) +)*",
        r"(?:(?:def|class|fn|struct|enum|trait|interface|impl(?:<[^>]*>)?|function|fun|func(?: \([^)]*\))?|type|module|(?i:create (?:or replace )?\w+)) +(?<name>[\w.:]+)",
        r"|const +(?<arrow>\w+) *= *(?:async *)?\(.*=>",
        r"|(?:[\w<>\[\]*&:,]+ +){1,3}\*?(?<typed>[\w:~]+)\([^;=]*\)[\w ,]*\{?$)",
    ))
    .captures(lines[at])?;
    if regex!(r"^\s*(return|else|new|await|if|elif|for|while|with|assert|raise|yield)\b")
        .is_match(lines[at])
    {
        return None;
    }
    let name = ["name", "arrow", "typed"].iter().find_map(|group| parts.name(group))?;
    let is_preamble = |line: &&&str| regex!(r"^\s*(#|//|/\*|\*|@|--|\[)").is_match(line);
    Some(Definition {
        first_line: at - lines[..at].iter().rev().take_while(is_preamble).count(),
        is_nested: !parts["indent"].is_empty(),
        name: name.as_str().trim_end_matches(':').to_owned(),
    })
}
