//! Why a decision is what it is. A turn's confidence follows from this alone.

use serde::{Deserialize, Serialize};

use crate::passage::Confidence;

#[derive(Clone, Copy, Debug, Default, Deserialize, Eq, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Reason {
    /// The user chose the entry from an offer, by its number or its whole title.
    Picked,
    /// The user gave the entry's key, or a part of its offered title.
    Identified,
    /// The question is one of the entry's wordings, and no rival's.
    SameWording,
    /// The entry's probability reaches the threshold `found`.
    LikelyMatch,
    /// The entry whose advice did not help has more to try.
    NextStep,
    /// Each claim of a chat model's reply has a source.
    Supported,
    /// A chat model's draft failed, and the likely entry that it chose is given in its own words.
    Quoted,

    /// The best entry's probability is between the two thresholds.
    Unsure,
    /// The question fits several entries equally.
    Ambiguous,
    /// The question gives a code that the best entry lacks.
    OtherCode,
    /// With the entries already given set aside, the best that is left is about something else.
    OffTopic,
    /// The answer differs between scopes, and none has been named.
    NeedsScope,
    /// Of two questions, only one has an answer.
    PartlyAnswered,
    /// A chat model asks the user for more.
    NeedsDetail,

    /// No entry's probability reaches the threshold `none`.
    NotCovered,
    /// The question gives a key, model, place or document that the documents do not know.
    UnknownName,
    /// A chat model says that the documents do not have the answer.
    Refused,

    SmallTalk,
    /// Code worked the answer out from the user's records.
    OwnFigures,
    /// A skill's own steps made the reply, such as a report or a forecast.
    Skill,
    /// The turn failed or was stopped before it reached a decision.
    #[default]
    Unfinished,
}

impl Reason {
    /// `None` while the turn has reached no decision.
    pub fn label(self) -> Option<String> {
        Some(t!(match self {
            Self::Picked => "reason.picked",
            Self::Identified => "reason.identified",
            Self::SameWording => "reason.same_wording",
            Self::LikelyMatch => "reason.likely_match",
            Self::NextStep => "reason.next_step",
            Self::Supported => "reason.supported",
            Self::Quoted => "reason.quoted",
            Self::Unsure => "reason.unsure",
            Self::Ambiguous => "reason.ambiguous",
            Self::OtherCode => "reason.other_code",
            Self::OffTopic => "reason.off_topic",
            Self::NeedsScope => "reason.needs_scope",
            Self::PartlyAnswered => "reason.partly_answered",
            Self::NeedsDetail => "reason.needs_detail",
            Self::NotCovered => "reason.not_covered",
            Self::UnknownName => "reason.unknown_name",
            Self::Refused => "reason.refused",
            Self::SmallTalk => "reason.small_talk",
            Self::OwnFigures => "reason.own_figures",
            Self::Skill => "reason.skill",
            Self::Unfinished => return None,
        }))
    }

    /// `None` for a reply that does not come from the documents.
    pub fn confidence(self) -> Option<Confidence> {
        use Reason::*;
        match self {
            Picked | Identified | SameWording | LikelyMatch | NextStep | Supported | Quoted => {
                Some(Confidence::Found)
            }
            Unsure | Ambiguous | OtherCode | OffTopic | NeedsScope | PartlyAnswered
            | NeedsDetail => Some(Confidence::Uncertain),
            NotCovered | UnknownName | Refused => Some(Confidence::None),
            SmallTalk | OwnFigures | Skill | Unfinished => None,
        }
    }
}
