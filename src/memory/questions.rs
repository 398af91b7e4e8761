//! Every question that was put to the documents, and what came of it.

use anyhow::Result;
use jiff::Timestamp;

use super::database::Memory;
use crate::passage::Confidence;
use crate::turn::Reason;

pub struct Asked {
    pub at: Timestamp,
    pub question: String,
    /// `None` if there was no search, as when a person is asked for outright.
    pub confidence: Option<Confidence>,
    pub is_escalated: bool,
}

impl Memory {
    /// From all users of one assistant. A question that was met with "which one?" is counted when
    /// it is asked again, and a pick is no new question.
    pub fn questions(&self, assistant: &str, since: Timestamp) -> Result<Vec<Asked>> {
        let sql = "
            SELECT created_at, coalesce(record ->> '$.decision.topic', record ->> 'question'),
                   record -> '$.decision.reason', record ->> '$.decision.escalation' NOTNULL AS escalated
            FROM turns JOIN conversations ON conversation = conversations.id
            WHERE assistant = ? AND created_at >= ? AND json_valid(record) AND (record ->> 'intent' = 'search' OR escalated)
                AND record ->> '$.decision.reason' NOT IN ('needs_scope', 'needs_detail', 'picked')";
        let connection = self.connection();
        let mut select = connection.prepare(sql)?;
        let rows = select.query_and_then([assistant, &since.to_string()], |row| {
            let (at, question, reason, is_escalated): (String, _, String, _) = row.try_into()?;
            Ok(Asked {
                at: at.parse()?,
                question,
                confidence: serde_json::from_str::<Reason>(&reason)?.confidence(),
                is_escalated,
            })
        })?;
        rows.collect()
    }
}
