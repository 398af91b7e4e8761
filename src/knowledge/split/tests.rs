use std::sync::LazyLock;

use super::*;
use crate::knowledge::audience::Words;
use crate::knowledge::columns::Columns;
use crate::knowledge::entry::Entry;
use crate::knowledge::findings::Findings;
use crate::knowledge::formats::Format;
use crate::testing::Home;
use crate::text;

const SIZES: Sizes = Sizes { passage_chars: 60, overlap_chars: 10 };

pub fn read(format: Format, file: impl AsRef<[u8]>) -> (Vec<Entry>, Findings) {
    static COLUMNS: LazyLock<Columns> = LazyLock::new(|| {
        Columns::load(&Home::new().settings().resources, &Default::default()).unwrap()
    });
    static WORDS: LazyLock<Words> =
        LazyLock::new(|| Words::load(&Home::new().settings().resources).unwrap());
    split(
        format.read(file.as_ref().to_vec()).unwrap().unwrap().blocks,
        SIZES,
        &COLUMNS,
        Some(&WORDS),
    )
}

pub fn entries_in(format: Format, file: impl AsRef<[u8]>) -> Vec<Entry> {
    read(format, file).0
}

fn texts(format: Format, text: &str) -> Vec<String> {
    entries_in(format, text).into_iter().map(|entry| entry.passage.text).collect()
}

#[test]
fn each_numbered_entry_is_a_passage_with_its_line_and_headings() {
    let found =
        entries_in(Format::Text, "值班手册\n\n1. 每周检查门窗。\n\n2、现象：灯不亮；处理：合闸。");
    let places: Vec<_> =
        found.iter().map(|entry| (entry.passage.place.line, entry.lead())).collect();
    assert_eq!(places, [(Some(3), None), (Some(5), Some("灯不亮"))]);
    assert_eq!(found[1].passage.headings, ["值班手册"]);
}

#[test]
fn a_question_stays_with_its_answer_and_its_steps() {
    let entries = [
        "1. **怎样续借？**\n\n打开首页。\n1. 选择图书\n2. 点击续借",
        "2. **能代还吗？**\n- 不能。",
        "问：借多久\n答：三个月。",
        "哪里能办证？\n一楼。",
    ];
    assert_eq!(texts(Format::Text, &format!("## 借阅\n{}", entries.join("\n"))), entries);
}

#[test]
fn steps_stay_under_their_heading_even_past_the_size_of_a_passage() {
    let section = format!("### 续借\n\n1. 登录。\n2. {}。\n3. 确认。", "选".repeat(70));
    let found = entries_in(Format::Markdown, format!("# 手册\n## 借阅\n{section}\n## 其他\n略。"));
    assert_eq!(found[0].passage.text, section);
    assert_eq!(found[0].passage.headings, ["手册", "借阅"]);
    assert_eq!(found[1].passage.headings, ["手册"]);
}

#[test]
fn a_code_block_is_whole_whatever_it_holds() {
    let code = format!("```python\n# 注释\n\n1. x\n{}```", "print(1)\n".repeat(10));
    assert_eq!(texts(Format::Markdown, &format!("{code}\n\n之后。")), [code.as_str(), "之后。"]);
}

#[test]
fn wrapped_text_is_cut_at_sentence_ends_not_line_ends() {
    let sentence = format!("{}\n{}。", "甲".repeat(20), "乙".repeat(20));
    assert_eq!(texts(Format::Text, &sentence.repeat(2)), [sentence.as_str(); 2]);
}

#[test]
fn any_text_is_covered_by_bounded_passages() {
    let openings = ["", "", "\n", "1. ", "2. ", "3）", "# ", "### ", "- ", "问：", "  ", "一、"];
    let endings = ["。", "？", "：", "", "。\n"];
    let mut random = fastrand::Rng::with_seed(2);
    for format in [Format::Text, Format::Markdown, Format::Rst].repeat(60) {
        let line_count = random.usize(1..25);
        let line = |number: usize| {
            let filler = "字".repeat([0, 5, 40, 300][random.usize(..4)]);
            let (opening, ending) =
                (random.choice(openings).unwrap(), random.choice(endings).unwrap());
            format!("{opening}{}{filler}{ending}\n", char::from(b'A' + number as u8))
        };
        let text: String = (0..line_count).map(line).collect();
        let mut kept = String::new();
        for Entry { passage, .. } in entries_in(format, &text) {
            assert!(text::char_count(&passage.text) <= SIZES.whole_chars(), "{text}");
            kept += &(passage.text + &passage.headings.concat());
        }
        assert_eq!(
            (b'A'..).take(line_count).find(|letter| !kept.contains(char::from(*letter))),
            None,
            "{text}"
        );
    }
}

#[test]
fn the_line_above_a_table_without_a_header_is_kept() {
    let page = "<h1>须知</h1><p>先读这里。<h2>还书</h2><p>须在七天内办理<table><tr><td>带证<tr><td>带书</table>";
    assert!(texts(Format::Html, page).concat().contains("须在七天内办理"));
}

#[test]
fn an_abbreviation_ends_no_sentence() {
    let section = "## Loans\n\nA U.K. Reader gets ten. Keep them a week.";
    assert_eq!(texts(Format::Markdown, section), [section]);
    assert_eq!(entries_in(Format::Markdown, section)[0].parts().len(), 2);
}
