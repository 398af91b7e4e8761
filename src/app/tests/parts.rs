//! Which part of the documents an answer is made of, and which document.

use super::*;
use crate::turn::Verdict;

/// Its threshold is low, since these tests are about what is said and not about how sure it is.
fn desk_of(files: &[(&str, &str)]) -> Seat {
    let home = Home::new();
    files.iter().for_each(|(name, text)| _ = home.write(&format!("馆/{name}"), text));
    home.write("馆/zhisao.yaml", "thresholds: {found: 0.1, none: 0.01}");
    Seat::with(Flags { docs: Some(home.path("馆")), ..home.flags() }, None, home)
}

const OTHER: &str = "## 开放时间\n\n每天九点开门。\n\n## 停车\n\n可以免费停两小时。\n\n";

fn guide(sections: &str) -> Seat {
    desk_of(&[("须知.md", &format!("# 须知\n\n{OTHER}{sections}"))])
}

#[test]
fn numbered_ways_are_one_answer() {
    let mut seat = guide("## 续借\n\n### 方法一\n\n在首页点按钮。\n\n### 方法二\n\n到前台办理。");
    assert_eq!(seat.answer("怎么续借"), "方法一\n在首页点按钮。\n方法二\n到前台办理。");
}

#[test]
fn a_section_is_given_whole_unless_one_of_its_parts_is_asked_for() {
    let section = "## 退证\n\n### 前台\n\n交给馆员。\n\n### 邮寄\n\n寄到东街一号。\n\n### 加急（内部）\n\n暗号甲。";
    assert_eq!(guide(section).answer("怎么退证"), "前台\n交给馆员。\n邮寄\n寄到东街一号。");
    assert_eq!(guide(section).answer("邮寄退证"), "寄到东街一号。");
}

#[test]
fn a_lead_in_comes_with_what_it_announces() {
    let mut seat = guide(
        "## 办证材料\n\n办证要带的材料如下：\n\n### 成人\n\n身份证。\n\n### 儿童\n\n户口簿。",
    );
    assert_eq!(
        seat.answer("办证要带的材料"),
        "办证要带的材料如下：\n成人\n身份证。\n儿童\n户口簿。"
    );
}

#[test]
fn a_short_clause_keeps_its_exception_and_an_item_its_list() {
    let clause = "押金在退证当天原路退回。领取时请核对金额。有书未还的，不予办理。";
    assert_eq!(guide(&format!("## 押金\n\n{clause}")).answer("押金哪天退回"), clause);

    let items = ["涂画", "撕页", "浸水", "转借他人", "冒用证件"].map(|act| {
        format!("{act}{}；", "，经馆员两次以上当面劝告或者书面提醒以后仍然拒不改正并且造成后果的")
    });
    let list: String =
        "一二三四五".chars().zip(items).map(|(at, item)| format!("（{at}）{item}\n")).collect();
    let answer =
        guide(&format!("## 处理\n\n有这些行为的，停借三个月：\n{list}")).answer("冒用证件");
    assert!(
        answer.starts_with("有这些行为的，停借三个月：") && answer.contains("冒用证件"),
        "{answer}"
    );
}

#[test]
fn what_about_another_row_asks_the_same_of_it() {
    let table = "| 房间 | 座位 | 楼层 | 插座 |\n|-|-|-|-|\n| 听雨轩 | 12 | 2 | 4 |\n| 望山阁 | 30 | 3 | 8 |";
    let mut seat = guide(&format!("## 研讨间\n\n{table}"));
    assert_eq!(seat.answer("听雨轩有多少座位"), "听雨轩：座位 12");
    assert_eq!(seat.answer("那望山阁呢"), "望山阁：座位 30");
}

#[test]
fn a_document_that_the_folder_lacks_gets_no_answer_until_another_is_named() {
    let terms = |days| format!("## 有效期\n\n{days}天。\n\n## 退订\n\n须提前{days}天。");
    let (morning, picture) = (terms(30) + "\n\n## 赠书\n\n每季赠书一本。", terms(90));
    let mut seat = desk_of(&[("晨读计划会员协议.md", &morning), ("绘本畅借会员协议.md", &picture)]);
    let lacks = |name: &str| Verdict::Decline { unknown: Some(name.to_owned()) };
    assert_eq!(
        seat.ask("请问古籍善本会员协议的有效期").decision.verdict,
        lacks("古籍善本会员协议")
    );
    assert_eq!(seat.ask("有没有赠书").decision.verdict, lacks("古籍善本会员协议"));
    assert_eq!(seat.answer("晨读计划有没有赠书"), "每季赠书一本。");

    let mut seat = guide("");
    assert_eq!(
        seat.ask("按《车场管理条例》可以免费停车吗").decision.verdict,
        lacks("车场管理条例")
    );
    assert_eq!(seat.answer("借了《山地记》可以免费停车吗"), "可以免费停两小时。");
}

#[test]
fn a_table_of_ways_or_of_tiers_answers_with_one_cell() {
    let ways = "起点/终点,东馆,西馆,南馆\n东馆,-,2元,3元\n西馆,4元,-,5元\n南馆,6元,7元,-";
    let tiers = "装订类别,不足10本,10-49本,50本以上\n胶装,9元,8元,7元\n线装,19元,18元,17元";
    let answer = |message| desk_of(&[("班车.csv", ways), ("装订.csv", tiers)]).answer(message);
    assert_eq!(
        [answer("西馆到东馆多少钱"), answer("去西馆，从东馆走")],
        ["西馆到东馆：4元", "东馆到西馆：2元"]
    );
    assert_eq!(answer("线装20本多少钱一本"), "线装：10-49本 18元");
}

#[test]
fn a_cell_that_cannot_be_seen_is_not_replaced_by_its_neighbours() {
    let table =
        "| 品名 | 定价 | 式样 |\n|-|-|-|\n| 书签 | 5元 | ![](a.png) |\n| 布袋 | 25元 | 帆布 |";
    assert_eq!(guide(table).ask("书签的式样").decision.answer(), None);
    assert_eq!(guide(table).answer("书签的定价"), "书签：5元");
}

#[test]
fn each_named_paragraph_answers_for_itself() {
    let text = "## 阅读器\n\n小荷 —— 六寸屏。押金100元。\n\n青松 —— 十寸屏。押金300元。";
    assert_eq!(guide(text).answer("青松的押金"), "青松 —— 十寸屏。押金300元。");
}
