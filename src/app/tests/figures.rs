//! Any desk's own records.

use super::*;
use crate::testing::Response;
use crate::text::day;
use crate::text::month::Month;

fn month(back: i32) -> Month {
    Month::of(day::today()).plus(-back)
}

fn print_shop(provider: Option<&Server>) -> Seat {
    let home = Home::new();
    let rows = [(2, 100, 0, 90), (1, 150, 1, 70), (0, 120, 6, 50)];
    let rows = rows
        .map(|(back, pages, jams, toner)| format!("1001,{},{pages},{jams},{toner}", month(back)));
    let records = home.write(
        "r.csv",
        format!("客户编号,月份,打印量(页),卡纸(次),墨粉剩余(%)\n{}", rows.join("\n")),
    );
    home.write(
        "文印/须知.md",
        "## 经常卡纸怎么办？\n\n换用干燥的纸张。\n\n## 墨粉怎么更换？\n\n打开前盖后抽出。",
    );
    home.write(
        "文印/zhisao.yaml",
        "report: {rules: {problems: [{names: [卡纸], above: 3, search: 经常卡纸怎么办}]}}",
    );
    Seat::with(
        Flags { docs: Some(home.path("文印")), records: Some(records), ..home.flags() },
        provider,
        home,
    )
}

#[test]
fn a_question_about_ones_own_figures_is_computed_with_either_engine() {
    let provider = Server::scripted([(); 3].map(|()| Response::says("模型的话")));
    let [now, last, first] = [0, 1, 2].map(month);
    for mut seat in [print_shop(None), print_shop(Some(&provider))] {
        for (message, expected) in [
            (
                "我的打印量比上个月怎么样",
                format!("您的打印量：{now} 为 120页，{last} 为 150页，下降 30页。"),
            ),
            ("那上上个月呢", format!("您 {first} 的打印量：100页。")),
            (
                "我最近三个月卡纸几次",
                format!("您的卡纸：{first} 为 0次、{last} 为 1次、{now} 为 6次；3 个月合计 7次。"),
            ),
            (
                "我的打印量同比怎么样",
                format!("没有您 {} 的打印量记录；最近一次是 {now}。", month(12)),
            ),
            (
                "我的墨粉还能用多久",
                format!("您 {now} 的墨粉剩余：50%。预计约 {} 用完。", month(-3)),
            ),
        ] {
            assert_eq!(seat.ask(message).decision.answer().map(str::to_owned), Some(expected));
        }
        for message in ["墨粉有货吗", "我的墨粉多少钱", "我的墨粉怎么更换"] {
            assert!(!seat.ask(message).reply.contains("50%"), "{message}");
        }
    }
}

#[test]
fn a_report_takes_its_rules_from_the_desk_and_its_advice_from_the_desks_documents() {
    let report = print_shop(None).ask("生成我的月报").document.unwrap().markdown;
    assert!(
        report.contains("| 卡纸 | 6次 | 1次 | 上升 5次 |") && report.contains("换用干燥的纸张"),
        "{report}"
    );
    assert!(!regex!("扫|清洁|保养|耗材|家庭").is_match(&report), "{report}");
}
