use super::*;
use crate::knowledge::document::Places;

const SIZES: Sizes = Sizes { passage_chars: 60, overlap_chars: 10 };

fn chunks(text: &str) -> Vec<Chunk> {
    split(
        &Extracted { text: text.to_owned(), places: Places::SameLines, ..Extracted::default() },
        SIZES,
    )
}

fn texts(text: &str) -> Vec<String> {
    chunks(text).into_iter().map(|chunk| chunk.passage.text).collect()
}

#[test]
fn each_numbered_entry_is_a_passage_with_its_line_and_headings() {
    let found = chunks("保养手册\n\n1. 每周清理主刷。\n\n2、现象：不出水；处理：加水。");
    let places: Vec<_> = found.iter().map(|c| (c.passage.line, c.lead.as_deref())).collect();
    assert_eq!(places, [(Some(3), None), (Some(5), Some("不出水"))]);
    assert_eq!(found[1].passage.headings, ["保养手册"]);
}

#[test]
fn a_question_stays_with_its_answer_and_its_steps() {
    let entries = [
        "1. **怎样换滤网？**\n\n打开上盖。\n1. 取出尘盒\n2. 抽出滤网",
        "2. **能水洗吗？**\n- 不能。",
        "问：多久换\n答：三个月。",
        "哪里能买到？\n官方商城。",
    ];
    assert_eq!(texts(&format!("## 滤网\n{}", entries.join("\n"))), entries);
}

#[test]
fn a_short_section_keeps_its_heading_and_steps_together() {
    let section = "### 边刷不转\n\n1. 关机。\n2. 拆下边刷。";
    let found = chunks(&format!("# 手册\n## 故障\n{section}\n## 其他\n略。"));
    assert_eq!(found[0].passage.text, section);
    assert_eq!(found[0].passage.headings, ["手册", "故障"]);
    assert_eq!(found[1].passage.headings, ["手册"]);
}

#[test]
fn a_code_block_is_whole_whatever_it_holds() {
    let code = format!("```python\n# 注释\n\n1. x\n{}\n```", "print(1)\n".repeat(10));
    assert_eq!(texts(&format!("{code}\n\n之后。")), [code.as_str(), "之后。"]);
}

#[test]
fn a_table_row_carries_its_column_names() {
    let table = "| 部件 | 周期 |\n|---|:-:|\n| 滤网 | 三个月 |\n| 边刷\\|胶刷 | |";
    assert_eq!(texts(table), ["部件：滤网；周期：三个月", "部件：边刷|胶刷"]);
}

#[test]
fn wrapped_text_is_cut_at_sentence_ends_not_line_ends() {
    let sentence = format!("{}\n{}。", "甲".repeat(20), "乙".repeat(20));
    assert_eq!(texts(&sentence.repeat(2)), [sentence.as_str(); 2]);
}

#[test]
fn any_text_is_covered_by_bounded_passages_that_start_on_their_line() {
    let openings = ["", "", "\n", "1. ", "2. ", "3）", "# ", "### ", "```\n", "- ", "问：", "  "];
    let endings = ["。", "？", "：", "", "。\n"];
    let mut random = fastrand::Rng::with_seed(2);
    for _ in 0..300 {
        let line_count = random.usize(1..25);
        let line = |number: usize| {
            let filler = "字".repeat([0, 5, 40, 300][random.usize(..4)]);
            let (opening, ending) =
                (random.choice(openings).unwrap(), random.choice(endings).unwrap());
            format!("{opening}w{number}w{filler}{ending}\n")
        };
        let text: String = (0..line_count).map(line).collect();
        let lines: Vec<&str> = text.lines().collect();
        let passages: Vec<Passage> = chunks(&text).into_iter().map(|chunk| chunk.passage).collect();
        for passage in &passages {
            assert!(text::char_count(&passage.text) <= SIZES.whole_chars(), "{text}");
            assert!(text.contains(&passage.text), "{text}");
            let first = passage.text.lines().next().unwrap();
            assert!(lines[passage.line.unwrap() as usize - 1].contains(first), "{text}");
        }
        let kept: String = passages.iter().map(|p| p.text.clone() + &p.headings.concat()).collect();
        let lost = (0..line_count).find(|number| !kept.contains(&format!("w{number}w")));
        assert_eq!(lost, None, "{text}");
    }
}
