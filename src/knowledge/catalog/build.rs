//! Builds the catalog in two passes over a folder's entries: one finds the scopes, and one labels.

use std::collections::{BTreeMap, HashMap};

use anyhow::Result;

use super::contents::{Catalog, EntryId, key_shape};
use super::kin::{self, TitleParts};
use super::names::{Scope, ScopeId};
use super::outline::Outline;
use super::words::Words;
use super::{editions, scopes};
use crate::knowledge::entry::{Entry, Shape, without_number};
use crate::settings::{ColumnRole as Role, Inferences};
use crate::text::{self, Phrases};

const MAX_CONTACTS: usize = 20;

/// Is shown each file's name and entries.
pub type Visitor<'a> = &'a mut dyn FnMut(&str, &[(EntryId, Entry)]);

/// The catalog of the public entries, so that no scope or contact of the others reaches a customer.
pub fn build_public(
    each_file: &dyn Fn(Visitor) -> Result<()>,
    words: &Words,
    corrections: &Inferences,
    whole: &Catalog,
) -> Result<Catalog> {
    let each_public = |visit: Visitor| {
        each_file(&mut |file, entries| {
            let public: Vec<_> = entries
                .iter()
                .filter(|(_, entry)| entry.passage.restriction.is_none())
                .cloned()
                .collect();
            if !public.is_empty() {
                visit(file, &public);
            }
        })
    };
    // An edition is out of force whoever may read its successor, and a customer's own row has a key.
    let Catalog { families, editions, key_shapes, .. } = whole.clone();
    Ok(Catalog { families, editions, key_shapes, ..build(&each_public, words, corrections)? })
}

pub fn build(
    each_file: &dyn Fn(Visitor) -> Result<()>,
    words: &Words,
    corrections: &Inferences,
) -> Result<Catalog> {
    let (mut outlines, mut groups) = (Vec::new(), Vec::new());
    each_file(&mut |file, entries| {
        outlines.push(Outline::of(file, entries.iter().map(|(_, entry)| entry)));
        groups.extend(scopes::in_entries(entries.iter().map(|(_, entry)| entry), words));
    })?;
    groups.extend(scopes::in_file_names(&outlines, words));
    let (scopes, spellings) = scopes::unite(groups, words, corrections);
    let families = editions::families(&outlines, words, corrections);
    let titles = outlines.iter().map(|outline| text::bare(outline.name())).collect();
    let corrected_contact = corrections.contact.clone();
    let mut catalog =
        Catalog { scopes, spellings, titles, families, corrected_contact, ..Catalog::default() };
    let own_scopes =
        add_documents_as_scopes(&mut catalog, &outlines, each_file, words, corrections)?;

    for outline in &outlines {
        let is_formal = words.documents.are_in(&text::fold(outline.name()));
        let named = catalog.spellings.named_in(&outline.file).pop().filter(|_| is_formal);
        let scope = own_scopes.get(outline.file.as_str()).copied().or(named);
        catalog.document_endings.extend(kin::ending_of(outline.name()).zip(scope));
    }

    let mut by_topic: BTreeMap<String, Vec<EntryId>> = BTreeMap::new();
    each_file(&mut |file, entries| {
        let of_file =
            own_scopes.get(file).map_or_else(|| catalog.spellings.named_in(file), |own| vec![*own]);
        let is_edition = catalog
            .families
            .iter()
            .flat_map(|family| &family.0)
            .any(|edition| edition.file == file);
        for (id, entry) in entries {
            let labels = labels_of(entry, &of_file, &catalog, words);
            if entry.shape == Shape::Band {
                by_topic
                    .entry(format!("{file} {:?} {}", entry.passage.headings, entry.fields[0].name))
                    .or_default()
                    .push(*id);
            } else if !labels.is_empty() {
                by_topic.entry(topic_of(entry, &catalog)).or_default().push(*id);
            }
            if !labels.is_empty() {
                catalog.labels.entry(*id).or_default().extend(labels);
            }
            if is_edition {
                catalog.editions.entry(*id).or_default().push(file.to_owned());
            }
            catalog.dated.extend(
                Some(entry.validity()).filter(|days| *days != (None, None)).map(|days| (*id, days)),
            );
            catalog.key_shapes.extend(entry.keys().iter().map(|key| key_shape(key)));
            for (found, cues) in [
                (&mut catalog.contacts, &words.contact),
                (&mut catalog.emergency_contacts, &words.emergency),
            ] {
                if found.len() < MAX_CONTACTS {
                    found.extend(contact_in(entry, cues).map(|sentence| (*id, sentence)));
                }
            }
        }
    })?;
    catalog.twins = by_topic.into_values().filter(|ids| ids.len() > 1).collect();
    Ok(catalog)
}

/// For documents of one kind whose names give no other scope. Returns the scope of each one's file.
fn add_documents_as_scopes<'a>(
    catalog: &mut Catalog,
    outlines: &'a [Outline],
    each_file: &dyn Fn(Visitor) -> Result<()>,
    words: &Words,
    corrections: &Inferences,
) -> Result<HashMap<&'a str, ScopeId>> {
    // Editions of one document, and files of one name in several folders, are not told apart by title.
    let mut namesakes: HashMap<String, Vec<&Outline>> = HashMap::new();
    outlines.iter().for_each(|outline| {
        namesakes.entry(editions::family_name(outline.name(), words)).or_default().push(outline)
    });
    let mut eligible: Vec<&Outline> =
        namesakes.into_values().filter(|files| files.len() == 1).flatten().collect();
    eligible.retain(|outline| {
        catalog.spellings.named_in(&outline.file).is_empty()
            && !corrections.not_scopes.iter().any(|name| name == outline.name())
    });
    eligible.sort_by_key(|outline| &outline.file);

    let mut documents = Vec::new();
    for files in kin::kinds(
        &eligible.iter().map(|outline| (outline.name(), &outline.clauses)).collect::<Vec<_>>(),
    ) {
        let kind = catalog.scopes.iter().map(|scope| scope.kind + 1).max().unwrap_or(0);
        for outline in files.into_iter().map(|at| eligible[at]) {
            documents.push((outline.file.as_str(), outline.name(), catalog.scopes.len()));
            catalog.scopes.push(Scope { name: outline.name().to_owned(), kind, is_document: true });
        }
    }
    if !documents.is_empty() {
        let mut parts = TitleParts::of(&documents)?;
        each_file(&mut |file, entries| {
            parts.see(file, file);
            entries.iter().for_each(|(_, entry)| parts.see(file, &entry.passage.text));
        })?;
        let whole = documents.iter().map(|(_, title, id)| (text::bare(title), *id));
        for (spelling, id) in whole.chain(parts.spellings()) {
            catalog.spellings.0.entry(spelling).or_insert(id);
        }
    }
    Ok(documents.into_iter().map(|(file, _, id)| (file, id)).collect())
}

/// Of each kind, the nearest says: a cell, then a heading, then the file's name.
fn labels_of(entry: &Entry, of_file: &[ScopeId], catalog: &Catalog, words: &Words) -> Vec<ScopeId> {
    if catalog.scopes.is_empty() || entry.shape == Shape::Record {
        return Vec::new();
    }
    let named_in = |text: &str| catalog.spellings.named_in(text);
    let is_only_a_name =
        |text: &&str| !catalog.spellings.without_names(text).contains(char::is_alphanumeric);
    let listed = entry
        .values(Role::AppliesTo)
        .chain(entry.values(Role::Scope))
        .flat_map(|cell| meant_by(cell, catalog, words));
    let cells = listed.chain(entry.values(Role::Label).filter(is_only_a_name).flat_map(named_in));
    let has_column = entry.values(Role::AppliesTo).next().is_some();
    let question =
        entry.lead().filter(|_| entry.shape == Shape::Question && !has_column).map(named_in);
    let headings = entry.passage.section_path().into_iter().rev().map(named_in);
    // A heading or question that names several compares them, and is for anyone to read.
    let nearest_first = [cells.collect()]
        .into_iter()
        .chain(question.into_iter().chain(headings).filter(|ids| ids.len() == 1))
        .chain([of_file.to_vec()]);
    let mut labels: Vec<ScopeId> = Vec::new();
    for mut ids in nearest_first {
        ids.retain(|id| {
            labels.iter().all(|known| catalog.scopes[*known].kind != catalog.scopes[*id].kind)
        });
        labels.extend(ids);
    }
    labels
}

/// The scopes that an "applies to" cell means. None stands for all.
fn meant_by(cell: &str, catalog: &Catalog, words: &Words) -> Vec<ScopeId> {
    let (named, folded) = (catalog.spellings.named_in(cell), text::fold(cell));
    if words.all_but.are_in(&folded) {
        let is_other = |id: &ScopeId| {
            !named.contains(id) && named.iter().any(|not| catalog.are_alike(*not, *id))
        };
        return (0..catalog.scopes.len()).filter(is_other).collect();
    }
    if words.and_later.are_in(&folded) { Vec::new() } else { named }
}

/// Equal for entries that say the same thing about different scopes.
fn topic_of(entry: &Entry, catalog: &Catalog) -> String {
    let bare = |text: &str| text::bare(&catalog.spellings.without_names(without_number(text)));
    let names: Vec<&str> = entry.value_fields().map(|field| field.name.as_str()).collect();
    let mut path =
        entry.lead().into_iter().chain(entry.passage.section_path().into_iter().rev()).map(bare);
    let topic =
        if entry.fields.is_empty() { path.find(|topic| !topic.is_empty()) } else { path.next() };
    format!("{names:?} {}", topic.unwrap_or_default())
}

fn contact_in(entry: &Entry, cues: &Phrases) -> Option<String> {
    let address = regex!(
        r"[0-9]{3,4}[- ][0-9]{3,4}[- ]?[0-9]{3,4}|(拨打?|致电|热线|电话|分机|撥打?|專線)[^0-9]{0,3}[0-9]{4}|\w@\w+\.\w"
    );
    if entry.shape == Shape::Record || !address.is_match(&entry.passage.text) {
        return None;
    }
    let is_asked_for = entry.lead().is_some_and(|lead| cues.are_in(&text::fold(lead)));
    let mut sentences =
        entry.parts().into_iter().map(|part| part.text).filter(|text| address.is_match(text));
    sentences.find(|text| {
        text::char_count(text) <= 160 && (is_asked_for || cues.are_in(&text::fold(text)))
    })
}
