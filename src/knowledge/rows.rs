//! Table rows written out with their column names, so that each makes sense alone.

use super::document::LabelledRow;
use crate::knowledge::table::Row;

/// Titles and notes may stand above the header, but not this many.
const HEADER_SEARCH_ROWS: usize = 20;

/// Finds a sheet's header and labels the rows below it. Rows above it become their headings.
pub fn label(mut rows: Vec<Row>, sheet_name: Option<String>) -> Vec<LabelledRow> {
    // Excel's separator hint.
    rows.retain(|row| !(row.line == 1 && row.cells[0].starts_with("sep=")));
    let widest = rows.iter().take(HEADER_SEARCH_ROWS).map(Row::filled_cells).max().unwrap_or(0);
    // A header may leave one of many columns unnamed.
    let enough = if widest > 3 { widest - 1 } else { widest };
    let header_at = rows.iter().position(|row| row.filled_cells() >= enough).unwrap_or(0);

    let (above, header, body) = match rows.split_at(header_at) {
        (above, [header, body @ ..]) if widest > 1 && !body.is_empty() => {
            (above, &header.cells[..], body)
        }
        // One column or one row: nothing tells a header from data, so all of it is data.
        _ => (&[][..], &[][..], &rows[..]),
    };
    let titles = above.iter().map(|row| with_names(&[], &row.cells));
    let headings: Vec<String> = sheet_name.into_iter().chain(titles).collect();
    let labelled = body.iter().map(|row| LabelledRow {
        line: row.line,
        headings: headings.clone(),
        text: with_names(header, &row.cells),
        lead: question_cell(header, &row.cells),
    });
    labelled.collect()
}

pub fn with_names(header: &[String], cells: &[String]) -> String {
    let filled = cells.iter().enumerate().filter(|(_, cell)| !cell.is_empty());
    let named = filled.map(|(column, cell)| match header.get(column) {
        Some(name) if !name.is_empty() && name != cell => format!("{name}：{cell}"),
        _ => cell.clone(),
    });
    named.collect::<Vec<_>>().join("；")
}

pub fn question_cell(header: &[String], cells: &[String]) -> Option<String> {
    // Not 问题编号 or "Question type".
    let asks = |name: &String| {
        regex!(r"(?i)(问题|問題|現象|现象|症状|question|symptom|problem)s?(描述|内容|说明| text| description)?\W*$")
            .is_match(name)
    };
    cells.get(header.iter().position(asks)?).filter(|cell| !cell.is_empty()).cloned()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::knowledge::table::delimited_rows;

    #[test]
    fn a_title_above_the_header_becomes_a_heading() {
        let rows = delimited_rows("sep=;\n故障表;;\n\n代码;现象;处理\nE01;不动;\n").collect();
        let expected = LabelledRow {
            line: 5,
            headings: vec!["故障表".into()],
            text: "代码：E01；现象：不动".into(),
            lead: Some("不动".into()),
        };
        assert_eq!(label(rows, None), [expected]);
    }

    #[test]
    fn the_question_is_not_taken_from_its_number_or_category() {
        let rows =
            delimited_rows("问题编号,问题分类,问题描述,答案\n7,充电,充不上,擦触点").collect();
        assert_eq!(label(rows, None)[0].lead.as_deref(), Some("充不上"));
    }

    #[test]
    fn a_single_column_loses_no_row_to_a_header() {
        let rows = label(delimited_rows("先断电\n再清理").collect(), None);
        assert_eq!(
            rows.iter().map(|row| row.text.as_str()).collect::<Vec<_>>(),
            ["先断电", "再清理"]
        );
    }
}
