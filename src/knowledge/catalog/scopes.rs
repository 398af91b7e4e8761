//! Finds a folder's scopes in its columns, headings and file names.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

use indexmap::{IndexMap, IndexSet};

use super::editions::family_name;
use super::names::{self, Scope, Spellings};
use super::outline::Outline;
use super::words::Words;
use crate::knowledge::entry::{Entry, Shape, without_number};
use crate::settings::{ColumnRole as Role, Inferences};
use crate::text;
use crate::text::words::dictionary_words;

/// More names than this in one column are a list of goods.
const MAX_SCOPES_OF_A_KIND: usize = 300;

/// Names that stand side by side somewhere, and so exclude each other.
pub type Group = IndexSet<String>;

pub fn in_entries<'a>(entries: impl Iterator<Item = &'a Entry>, words: &Words) -> Vec<Group> {
    let mut declared: IndexMap<&str, Group> = IndexMap::new();
    let mut guessed: IndexMap<Vec<&str>, Group> = IndexMap::new();
    let mut headers: IndexSet<Vec<&str>> = IndexSet::new();
    for entry in entries.filter(|entry| entry.shape != Shape::Record) {
        for field in &entry.fields {
            match field.role {
                Role::AppliesTo => {
                    declared.entry(&field.name).or_default().extend(listed_in(&field.value, words))
                }
                Role::Scope => guessed
                    .entry(vec![&field.name])
                    .or_default()
                    .extend(listed_in(&field.value, words)),
                _ => {}
            }
        }
        headers.insert(
            entry
                .fields
                .iter()
                .filter(|field| field.role == Role::Value)
                .map(|field| field.name.as_str())
                .collect(),
        );
        let path = entry.passage.section_path();
        for (depth, heading) in path.iter().enumerate() {
            guessed
                .entry([&["#"], &path[..depth]].concat())
                .or_default()
                .insert(without_number(heading).to_owned());
        }
    }
    for (_, headings) in guessed.iter_mut().filter(|(place, _)| place[0] == "#") {
        // Different services are no alternatives to each other, however alike their names.
        let services = headings.iter().filter(|heading| names::is_a_service(heading, words));
        if 2 * services.count() > headings.len() {
            headings.clear();
        }
    }
    let headers = headers.into_iter().map(|names| names.into_iter().map(str::to_owned).collect());
    let likely = guessed
        .into_values()
        .chain(headers)
        .filter(|group: &Group| (2..=MAX_SCOPES_OF_A_KIND).contains(&group.len()))
        .filter_map(|group| {
            let all = group.len();
            let names: Group =
                group.into_iter().filter(|name| names::looks_like_one(name, words)).collect();
            (names.len() > 1 && 2 * names.len() > all).then_some(names)
        });
    declared
        .into_values()
        .filter(|group| group.len() <= MAX_SCOPES_OF_A_KIND)
        .chain(likely)
        .collect()
}

fn listed_in(cell: &str, words: &Words) -> Vec<String> {
    let folded = text::fold(cell);
    if [&words.everywhere, &words.all_but, &words.and_later].iter().any(|list| list.are_in(&folded))
    {
        return Vec::new();
    }
    let pieces = regex!(r"[^、,，/;；|&\n]+").find_iter(cell).map(|piece| piece.as_str().trim());
    let names = pieces.flat_map(|piece| match &names::models(piece, words)[..] {
        [] => vec![piece],
        models => models.iter().map(|model| &piece[model.clone()]).collect(),
    });
    names
        .filter(|name| text::char_count(&text::bare(name)) > 1 && names::units(name).count() <= 10)
        .map(str::to_owned)
        .collect()
}

pub fn in_file_names(outlines: &[Outline], words: &Words) -> Vec<Group> {
    let models = outlines.iter().flat_map(|outline| {
        names::models(&outline.stem, words).into_iter().map(|at| outline.stem[at].to_owned())
    });
    let mut groups: Vec<Group> = vec![models.collect()];
    // Files that name different scopes have the same sections, or the same words after the name.
    let mut alike: BTreeMap<String, IndexMap<String, &Outline>> = BTreeMap::new();
    for outline in outlines.iter().filter(|outline| names::models(&outline.stem, words).is_empty())
    {
        let mut add = |key: String| {
            alike.entry(key).or_default().insert(family_name(&outline.stem, words), outline)
        };
        if let [first, second, ..] = &outline.sections[..] {
            add(format!("# {first} {second}"));
        }
        add(outline.stem.chars().rev().take(if outline.stem.is_ascii() { 6 } else { 2 }).collect());
    }
    for (key, files) in
        alike.into_iter().filter(|(_, files)| (2..=MAX_SCOPES_OF_A_KIND).contains(&files.len()))
    {
        let files: Vec<&Outline> = files.into_values().collect();
        let differences =
            differences(&files.iter().map(|file| file.stem.as_str()).collect::<Vec<_>>(), words);
        let are_versions =
            key.starts_with('#') && files.windows(2).all(|pair| pair[0].resembles(pair[1]));
        let fits = |name: &String| {
            names::looks_like_one(name, words)
                || are_versions
                    && (1..=6).contains(&names::units(name).count())
                    && text::char_count(name) > 1
                    && !name.contains(|c: char| c.is_ascii_digit())
        };
        groups.push(differences.into_iter().filter(fits).collect());
    }
    groups.retain(|group| (2..=MAX_SCOPES_OF_A_KIND).contains(&group.len()));
    groups
}

/// Each path without the start and the end that they all share, but with a scope's ending.
fn differences(paths: &[&str], words: &Words) -> Vec<String> {
    let units: Vec<Vec<_>> = paths.iter().map(|path| names::units(path).collect()).collect();
    let shortest = units.iter().map(Vec::len).min().unwrap_or(0);
    let is_shared = |position: &dyn Fn(usize) -> usize| {
        let each = paths
            .iter()
            .zip(&units)
            .map(|(path, units)| &path[units[position(units.len())].clone()]);
        each.collect::<IndexSet<_>>().len() == 1
    };
    // A name has two characters at least, so 南京 and 北京 keep their 京.
    let room =
        shortest.saturating_sub(if paths.iter().all(|path| path.is_ascii()) { 1 } else { 2 });
    let shared = (0..room).take_while(|at| is_shared(&|_| *at)).count();
    // A shared character that opens a word belongs to the name, as in 江苏 and 江西.
    let opens_word = |(path, units): (&&str, &Vec<Range<usize>>)| {
        let last = &units[shared - 1];
        let runs_on = |word: &Range<usize>| word.start == last.start && word.end > last.end;
        path[last.clone()].starts_with(text::is_han) && dictionary_words(path).iter().any(runs_on)
    };
    let start = shared - usize::from(shared > 0 && paths.iter().zip(&units).any(opens_word));
    let end = (0..room - start).take_while(|at| is_shared(&|length| length - 1 - at)).count();
    let difference = |(path, units): (&&str, &Vec<Range<usize>>)| {
        let name =
            |end: usize| Some(&path[units.get(start)?.start..units[units.len() - 1 - end].end]);
        let has_ending = |name: &&str| names::without_ending(&text::bare(name), words).is_some();
        let ended = (end.saturating_sub(3)..=end).rev().filter_map(name).find(has_ending);
        Some(ended.or(name(end))?.to_owned())
    };
    paths.iter().zip(&units).filter_map(difference).collect()
}

/// Joins the groups that share a name into kinds, and gives each scope its spellings.
pub fn unite(
    found: Vec<Group>,
    words: &Words,
    corrections: &Inferences,
) -> (Vec<Scope>, Spellings) {
    let stem_of = |name: &str| {
        let model = names::models(name, words).pop().filter(|at| at.end == name.len());
        let bare = text::bare(model.map_or(name, |at| &name[at]));
        names::without_ending(&bare, words)
            .map_or((bare.clone(), true), |(stem, is_enough)| (stem.to_owned(), is_enough))
    };
    let refused: Vec<String> = corrections.not_scopes.iter().map(|name| stem_of(name).0).collect();
    let own = corrections.scopes.values().map(|scopes| scopes.keys().cloned().collect::<Group>());
    // One column may list both models and places.
    let by_sort = found.into_iter().flat_map(|group| {
        <[Group; 2]>::from(
            group.into_iter().partition(|name| names::models(name, words).is_empty()),
        )
    });
    let (mut scopes, mut spellings): (Vec<Scope>, _) = (Vec::new(), Spellings::default());
    let mut by_stem: HashMap<String, usize> = HashMap::new();
    for (kind, group) in own.chain(by_sort).enumerate() {
        for name in group {
            let (stem, is_enough) = stem_of(&name);
            if refused.contains(&stem) {
                continue;
            }
            let id = *by_stem.entry(stem.clone()).or_insert(scopes.len());
            match scopes.get(id).map(|known| known.kind) {
                Some(old) => scopes
                    .iter_mut()
                    .filter(|scope| scope.kind == old)
                    .for_each(|scope| scope.kind = kind),
                None => scopes.push(Scope { name: name.clone(), kind, is_document: false }),
            }
            let aliases =
                corrections.scopes.values().filter_map(|scopes| scopes.get(&name)).flatten();
            let ended =
                words.endings.iter().filter(|_| is_enough).map(|ending| format!("{stem}{ending}"));
            let all = aliases
                .chain([&name])
                .map(|name| text::bare(name))
                .chain(is_enough.then(|| stem.clone()))
                .chain(ended);
            spellings.0.extend(all.map(|spelling| (spelling, id)));
        }
    }
    // Kinds are numbered from 0, whatever order they were found in.
    let kinds: IndexSet<usize> = scopes.iter().map(|scope| scope.kind).collect();
    scopes
        .iter_mut()
        .for_each(|scope| scope.kind = kinds.get_index_of(&scope.kind).unwrap_or_default());
    (scopes, spellings)
}
