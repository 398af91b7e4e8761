//! What is measured about a match. Each signal means the same in every corpus.
//!
//! To add one, name it here, set it in `measure.rs`, and run `scripts/fit.py`.

use serde::{Deserialize, Serialize};

/// A signal's weight, and what is added to that at a desk whose entries have many wordings.
#[derive(Clone, Copy, Default, Deserialize)]
pub struct Weight(f32, f32);

macro_rules! signals {
    ($($(#[$attribute:meta])* $name:ident,)*) => {
        /// A match's values, or with [`Weight`] the fitted weight of each.
        #[derive(Clone, Debug, Default, Deserialize, Serialize)]
        #[serde(default, deny_unknown_fields)]
        pub struct Signals<T: Default = f32> {
            $($(#[$attribute])* pub $name: T,)*
        }

        impl Signals {
            pub fn weighted_sum(&self, weights: &Signals<Weight>) -> f32 {
                let weigh = |Weight(plain, dense), value| (plain + self.wording_density * dense) * value;
                0.0 $(+ weigh(weights.$name, self.$name))*
            }
        }
    };
}

signals! {
    /// The BM25 score as a share of the best candidate's.
    keyword_share,
    /// The logarithm of the BM25 score, counted in terms that one passage alone has.
    keyword_strength,

    /// The share of the query's terms that the entry has, weighted by rarity.
    coverage,
    /// The same of those terms that some entry has.
    known_coverage,
    /// The same for its best sentence or cell.
    part_coverage,
    /// The same for its best wording.
    wording_coverage,
    /// The same for the headings above it and its file's name.
    heading_coverage,
    /// The logarithm of the covered terms' weight.
    amount,
    /// The share of its best wording's terms that the query has.
    echo,
    /// The same for a row's label.
    row_echo,
    /// The same for the name of one of a row's columns.
    column_echo,
    /// The share of the query's terms that no entry has.
    unknown_share,

    /// How many of the query's nouns the entry lacks and another has.
    lacking_nouns,
    /// How many of them no entry has.
    unknown_nouns,
    /// Whether it lacks the noun that opens the query.
    lacking_topic,
    /// Whether no entry has that noun.
    unknown_topic,
    /// How many of the query's proper names it lacks.
    lacking_names,

    /// Whether its best part has the kind of answer that is wanted, such as a price.
    shows_kind,
    /// Whether none of its parts has.
    lacks_kind,
    /// Whether its title has a code that the query gives.
    code_in_title,
    /// Whether it is meant for the scope in use.
    scoped,
    /// Whether it is in the document that gave the last answer.
    same_document,
    /// From 0 to 1, how few entries the desk has. To have no rival there says little.
    small_desk,
    /// The same times the share of the query that the entry lacks: the entry for that is likely missing.
    small_desk_lack,
    other_language,
    /// The logarithm of the query's length.
    length,
    is_question,
    is_row,
    /// Whether it has prepared wordings, which no one has checked.
    is_prepared,
    /// The logarithm of its number of parts.
    part_count,

    /// Between the query and the nearest of the entry's facets.
    best_cosine,
    wording_cosine,
    /// Between the query and the nearest of its prepared wordings.
    prepared_cosine,
    /// Between the query and the mean of the facets.
    mean_cosine,
    /// The reranker's logit, scaled down.
    rerank,

    /// From a regression on all the candidates' wordings.
    regression,
    /// The same against what one of the desk's own wordings would score.
    regression_ratio,
    /// From 0 to 1, how many wordings the candidates have. It blends each weight's two parts.
    wording_density,

    /// The intercept. Like the two below, it enters only the probability.
    #[serde(skip_serializing)]
    constant,
    /// The score's lead over the nearest rival.
    #[serde(skip_serializing)]
    lead,
    /// The softmax share among the rivals.
    #[serde(skip_serializing)]
    share,
}
