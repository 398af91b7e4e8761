//! `scripts/sample_documents.py` wrote the files that are not text.

use super::Format;
use crate::knowledge::split::tests::entries_in;

/// Each entry as `headings|text`.
fn lines(format: Format, file: impl AsRef<[u8]>) -> Vec<String> {
    let entries = entries_in(format, file).into_iter();
    entries
        .map(|entry| format!("{}|{}", entry.passage.headings.join(">"), entry.passage.text))
        .collect()
}

fn sample(name: &str) -> Vec<String> {
    let path = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/documents").join(name);
    lines(Format::of(&path).unwrap(), std::fs::read(&path).unwrap())
}

#[test]
fn a_wikis_markdown_loses_its_markup_and_keeps_its_words() {
    let source = "---\ntitle: 借阅\ndraft: false\n---\n<font color=red>每次**五本**</font>，见[[规则|借阅规则]]。![](data:image/png;base64,AAAA)\n\n\
                  :::tip\n<table><tr><th>读者<th>本数<th>天数<tr><td rowspan=2>学生<td>5<td>30<tr><td>8<td>15</table>\n\n:::";
    assert_eq!(
        lines(Format::Markdown, source),
        [
            "借阅|每次五本，见借阅规则。",
            "借阅|读者：学生；本数：5；天数：30",
            "借阅|读者：学生；本数：8；天数：15"
        ]
    );
}

#[test]
fn a_page_keeps_its_lists_links_and_folded_answers() {
    let page = "<nav>首页</nav><details><summary>怎样办证？</summary><ol start=2><li>拍照<li>去<a href='https://a.example/b'>官网</a></ol></details>";
    assert_eq!(
        lines(Format::Html, page),
        ["|###### 怎样办证？\n\n2. 拍照\n3. 去官网 (https://a.example/b)"]
    );
}

#[test]
fn json_gives_its_questions_and_nothing_else() {
    let expected = ["|question：能续借吗？；answer：能。"];
    for source in [
        r#"{"total": 1, "data": [{"question": "能续借吗？", "answer": "<p>能。</p>"}]}"#,
        r#"{"能续借吗？": "能。"}"#,
        r#"{"question": "能续借吗？", "answer": {"text": "能。"}, "internalNote": "x"}"#,
        r#"{"messages": [{"role": "user", "content": "能续借吗？"}, {"role": "assistant", "content": "能。"}]}"#,
    ] {
        assert_eq!(lines(Format::Json, source), expected, "{source}");
    }
    assert_eq!(lines(Format::Json, r#"{"name": "a", "version": "1.0"}"#), [""; 0]);
}

#[test]
fn restructured_text_has_titles_code_and_tables() {
    let source = "Loans\n=====\n\nRenew\n-----\n\nRun ``renew``::\n\n   renew 7\n\n.. a comment\n\nFees\n----\n\n====  ====\nItem  Fee\n====  ====\nBook  1\n====  ====\n";
    assert_eq!(
        lines(Format::Rst, source),
        ["Loans|## Renew\n\nRun `renew`:\n\n```\nrenew 7\n```", "Loans>Fees|Item：Book；Fee：1"]
    );
}

#[test]
fn code_is_split_by_definition_in_a_file_and_kept_without_outputs_in_a_notebook() {
    let found = entries_in(
        Format::of("a.py".as_ref()).unwrap(),
        "import os\n\n# Adds.\ndef add(a):\n    return a\n\nclass B:\n    def c(self): pass\n",
    );
    let places: Vec<_> =
        found.iter().map(|entry| (entry.passage.place.line.unwrap(), entry.context())).collect();
    assert_eq!(places, [(1, ""), (3, "add"), (7, "B")]);
    let notebook = r##"{"cells": [{"cell_type": "markdown", "source": ["# 求和"]}, {"cell_type": "code", "source": "1 + 1", "outputs": [{"text": "2"}]}]}"##;
    assert_eq!(lines(Format::Notebook, notebook), ["|# 求和\n\n```python\n1 + 1\n```"]);
}

#[test]
fn word_shows_its_numbers_text_boxes_and_merged_cells_but_nothing_deleted() {
    assert_eq!(
        sample("rules.docx"),
        [
            "借阅规则>第一章 总则|第一条 凭证借书。",
            "借阅规则>第一章 总则|第二条 按期归还。\n\n逾期不得再借。",
            "借阅规则>第二章 期限|读者：学生；类型：图书；天数：30",
            "借阅规则>第二章 期限|读者：学生；类型：期刊；天数：7",
        ]
    );
}

#[test]
fn a_workbook_reads_as_it_is_displayed() {
    assert_eq!(
        sample("fees.xlsx"),
        [
            "赔偿|类型：图书；情形：污损；比例：12.5%；起算：2026-03-01",
            "赔偿|类型：图书；情形：遗失；比例：100.0%；起算：2026-03-01",
        ]
    );
}

#[test]
fn each_slide_is_cited_by_its_number() {
    let found = entries_in(Format::Pptx, include_bytes!("../../../tests/documents/tour.pptx"));
    let slides: Vec<_> = found
        .iter()
        .map(|entry| (entry.passage.place.slide, entry.context(), entry.body()))
        .collect();
    assert_eq!(
        slides,
        [(Some(1), "一楼", "- 办证处".to_owned()), (Some(2), "二楼", "- 阅览室".to_owned())]
    );
}

#[test]
fn a_pdf_is_read_column_by_column_without_its_furniture_and_with_tables_across_pages() {
    let found = sample("leaflet.pdf");
    let all = found.concat();
    assert!(!all.contains("内部资料") && !all.contains('页'), "{all}");
    assert!(
        all.contains("凭本人证件到一楼服务台办理，当场即可领取")
            && all.find("左栏结束") < all.find("右栏开始"),
        "{all}"
    );
    assert!(
        found.last().unwrap().ends_with("|房间：40室；用途：供小组讨论使用，须提前一天预约"),
        "{all}"
    );
}

#[test]
fn an_open_document_sheet_is_read_as_it_is_shown() {
    use std::io::Write;
    let text = |text: &str, more: &str| {
        format!(
            r#"<table:table-cell office:value-type="string" {more}><text:p>{text}</text:p></table:table-cell>"#
        )
    };
    let share = r#"<table:table-cell office:value-type="percentage" office:value="0.125"/>"#;
    let rows = [
        ("", text("读者", "") + &text("馆", "") + &text("折扣", "")),
        ("", text("学生", r#"table:number-rows-spanned="2""#) + &text("东馆", "") + share),
        ("", "<table:covered-table-cell/>".to_owned() + &text("西馆", "") + share),
        (r#"table:visibility="collapse""#, text("馆员", "") + &text("北馆", "") + share),
    ];
    let rows =
        rows.map(|(more, cells)| format!("<table:table-row {more}>{cells}</table:table-row>"));
    let content = format!(r#"<table:table table:name="借&amp;还">{}</table:table>"#, rows.concat());
    let mut file = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, part) in [
        ("mimetype", "application/vnd.oasis.opendocument.spreadsheet"),
        ("META-INF/manifest.xml", "<manifest:manifest/>"),
        ("content.xml", &content),
    ] {
        file.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        file.write_all(part.as_bytes()).unwrap();
    }
    assert_eq!(
        lines(Format::Workbook, file.finish().unwrap().into_inner()),
        ["借&还|读者：学生；馆：东馆；折扣：12.5%", "借&还|读者：学生；馆：西馆；折扣：12.5%"]
    );
}

#[test]
fn typed_marks_take_nothing_from_the_text_around_them() {
    let said = |source: &str| -> Vec<String> {
        let entries = entries_in(Format::Text, source);
        entries.iter().flat_map(|entry| entry.parts()).map(|part| part.text).collect()
    };
    assert_eq!(said("尾号为 138****0000 的**读者**可借。"), ["尾号为 138****0000 的读者可借。"]);
    assert!(said("1.A card is needed.")[0].ends_with("A card is needed."));
    assert_eq!(lines(Format::Rst, "\t==== ====\n\t读者 本数\n\t==== ====").len(), 1);
}

#[test]
fn a_field_that_ends_in_a_question_mark_makes_no_question_of_the_others() {
    let source =
        r#"{"question": "能续借吗", "answer": "能。", "internal note": "暗号", "Seen?": "y"}"#;
    assert_eq!(lines(Format::Json, source), ["|question：能续借吗；answer：能。；Seen?：y"]);
}

#[test]
fn struck_out_text_is_dropped_however_markdown_writes_it() {
    let source = "押金~~90~~<s>80</s><del>70</del>60元。";
    assert_eq!(lines(Format::Markdown, source), ["|押金60元。"]);
}

#[test]
fn a_workbook_shows_the_same_in_every_format() {
    let expected = [
        "收费|项目：补证；收费：15元；开始：9:30；说明：当场可取",
        "收费|项目：复印；收费：0.5元；开始：13:00；说明：当场可取",
        "收费|项目：研讨间；收费：40元；开始：8:00；说明：20m²，见细则",
        "收费|项目：寄存；收费：免费；开始：全天；说明：见细则 (https://a.example/lockers)",
    ];
    for name in ["prices.xlsx", "prices.xls", "prices.ods"] {
        assert_eq!(sample(name), expected, "{name}");
    }
}

#[test]
fn a_formula_with_no_stored_value_is_named() {
    let file = include_bytes!("../../../tests/documents/formulas.xlsx");
    assert_eq!(
        crate::knowledge::split::tests::read(Format::Workbook, file).1.unseen,
        ["书签 › 优惠价"]
    );
}

#[test]
fn word_keeps_raised_digits_notes_ticks_and_the_columns_of_a_row_that_starts_late() {
    assert_eq!(
        sample("notes.docx"),
        [
            "|# 馆藏\n\n藏书约10⁶册（不含期刊）。\n\n☑借书 □住宿",
            "文创|类别：文具；品名：书签；售价：5元",
            "文创|品名：布袋；售价：25元",
        ]
    );
}

#[test]
fn old_word_and_slide_files_are_read() {
    let all = sample("rules.doc").concat();
    assert!(
        all.contains("凭证借书") && all.contains("类型：期刊；天数：7") && !all.contains("押金"),
        "{all}"
    );
    let all = sample("tour.ppt").concat();
    assert!(
        all.find("一楼") < all.find("办证处") && all.find("办证处") < all.find("二楼"),
        "{all}"
    );
}

#[test]
fn a_ruled_table_keeps_wrapped_and_merged_cells_in_their_rows_under_a_watermark() {
    assert_eq!(
        sample("rooms.pdf"),
        [
            "|楼层：二楼；房间：听雨轩；电话：05710000123；用途：供小组讨论使用，须提前一天预约",
            "|楼层：二楼；房间：望山阁；电话：05710000456；用途：供讲座使用",
            "|楼层：三楼；房间：静读室；电话：05710000789；用途：不得交谈",
        ]
    );
}

#[test]
fn a_page_keeps_its_tabs_notes_ticks_and_pictures() {
    let page = r##"<base href="https://a.example/help/"><h1>续借</h1>
        <ul role=tablist><li role=tab aria-controls=a>网上<li role=tab aria-controls=b>到馆</ul>
        <div id=a>可续30天<sup><a href="#n">1</a></sup>。<img src="b.png#w=9" alt=按钮></div><div id=b>交10<sup>2</sup>分。</div>
        <p id=n>被预约的除外。<h2>权限</h2><table><tr><th>读者<th>外借<tr><td>访客<td><i class="fa fa-times"></i></table>"##;
    assert_eq!(
        lines(Format::Html, page),
        [
            "续借|###### 网上\n\n可续30天（被预约的除外）。 按钮 (https://a.example/help/b.png)",
            "续借|###### 到馆\n\n交10²分。",
            "续借>权限|读者：访客；外借：✗",
        ]
    );
    let source = "## 续借\n\n=== \"网上\"\n\n    可续30天[^a]。\n\n[^a]: 被预约的除外。\n";
    assert_eq!(lines(Format::Markdown, source), ["续借|###### 网上\n\n可续30天（被预约的除外）。"]);
}

#[test]
fn markup_in_a_cell_becomes_text_and_a_size_stays() {
    let sheet = "问题,答案\n甲？,<p>见<b>须知</b>&nbsp;一节</p>\n乙？,见[细则](https://a.example/b)\n丙？,20*30*5厘米，a<b";
    let answers = entries_in(Format::Delimited, sheet).into_iter().map(|entry| entry.body());
    assert_eq!(
        answers.collect::<Vec<_>>(),
        ["见须知 一节", "见细则 (https://a.example/b)", "20*30*5厘米，a<b"]
    );
}

#[test]
fn a_page_or_a_table_is_read_under_an_office_name() {
    let table = "<table><tr><td>项目<td>收费<tr><td>补证<td>15元</table>";
    let archive = format!(
        "MIME-Version: 1.0\r\nContent-Type: multipart/related; boundary=b\r\n\r\n--b\r\nContent-Type: text/html\r\n\r\n{table}\r\n--b--"
    );
    for (format, file) in [
        (Format::WebArchive, archive.as_str()),
        (Format::Doc, &archive),
        (Format::Doc, table),
        (Format::Workbook, table),
        (Format::Workbook, "项目\t收费\n补证\t15元"),
    ] {
        assert_eq!(lines(format, file), ["|项目：补证；收费：15元"], "{file}");
    }
}

#[test]
fn questions_and_answers_are_read_however_they_are_typed() {
    for (format, source) in [
        (Format::Text, "问：能续借吗？答：能。问：几点开门？答：九点。"),
        (Format::Text, "【问】能续借吗？\n【答】能。\n【问】几点开门？\n【答】九点。"),
        (Format::Text, "Q1. 能续借吗？ A1. 能。\nQ2. 几点开门？ A2. 九点。"),
        (Format::Text, "1. 能续借吗？能。\n2. 几点开门？九点。"),
        (Format::Text, "能续借吗？能。\n几点开门？九点。"),
        (Format::Markdown, "- 能续借吗？\n  - 能。\n- 几点开门？\n  - 九点。"),
        (Format::Html, "<ul><li>能续借吗？<div>能。</div><li>几点开门？<div>九点。</div></ul>"),
        (
            Format::Text,
            "读者甲 2026-01-05 09:00:00\n能续借吗？\n客服乙 2026-01-05 09:00:30\n能。\n读者丙 2026-01-05 09:10:00\n几点开门？\n客服乙 2026-01-05 09:10:20\n九点。",
        ),
    ] {
        let pair = |entry: &crate::knowledge::Entry| {
            format!("{}{}", entry.context(), entry.parts()[0].text)
        };
        assert_eq!(
            Vec::from_iter(entries_in(format, source).iter().map(pair)),
            ["能续借吗？能。", "几点开门？九点。"],
            "{source}"
        );
    }
}

#[test]
fn what_has_no_answer_or_only_a_picture_is_named_and_says_nothing() {
    for (format, source, is_picture) in [
        (Format::Delimited, "问题,答案\n能寄存吗？,\n几点开门？,九点。", false),
        (Format::Text, "问：能寄存吗？\n问：几点开门？\n答：九点。", false),
        (Format::Markdown, "## 能寄存吗？\n\n![](a.png)\n\n## 几点开门？\n\n九点。", true),
    ] {
        let (entries, findings) = crate::knowledge::split::tests::read(format, source);
        assert_eq!(
            Vec::from_iter(entries.iter().map(|entry| entry.body())),
            ["", "九点。"],
            "{source}"
        );
        assert_eq!(if is_picture { findings.unseen } else { findings.unanswered }, ["能寄存吗？"]);
    }
}
