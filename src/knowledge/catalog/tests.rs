use jiff::civil::date;

use super::*;
use crate::knowledge::formats::Format;
use crate::knowledge::split::tests::entries_in;
use crate::settings::Inferences;
use crate::testing::Home;
use crate::text::yaml;

const GUIDE: &str =
    "## 开放时间\n\n每天九点开门，周一闭馆整理。\n\n## 停车\n\n读者可以免费停车两小时。";

fn words() -> Words {
    Words::load(&Home::new().settings().resources).unwrap()
}

fn catalog_of(files: &[(&str, &str)], corrections: &Inferences) -> Catalog {
    let each_file = |visit: Visitor| {
        for (number, (name, text)) in (1..).zip(files) {
            let entries = entries_in(Format::of(name.as_ref()).unwrap(), text);
            visit(name, &(100 * number..).zip(entries).collect::<Vec<_>>());
        }
        Ok(())
    };
    build(&each_file, &words(), corrections).unwrap()
}

fn scopes_of(files: &[(&str, &str)]) -> String {
    catalog_of(files, &Inferences::default())
        .scopes
        .iter()
        .map(|scope| scope.name.as_str())
        .collect::<Vec<_>>()
        .join(" ")
}

#[test]
fn scopes_are_found_in_file_names_folders_headings_and_columns() {
    assert_eq!(scopes_of(&[("阅读器R5.md", GUIDE), ("阅读器R5 Pro.md", GUIDE)]), "R5 R5 Pro");
    assert_eq!(
        scopes_of(&[("城东分馆须知.md", GUIDE), ("溪口分馆须知.md", GUIDE)]),
        "城东分馆 溪口分馆"
    );
    assert_eq!(scopes_of(&[("南京/须知.md", GUIDE), ("北京/须知.md", GUIDE)]), "南京 北京");
    assert_eq!(scopes_of(&[("Leeds library.md", GUIDE), ("York library.md", GUIDE)]), "Leeds York");
    assert_eq!(scopes_of(&[("a.md", "# 地址\n## 苏州\n东街。\n## 无锡\n西街。")]), "苏州 无锡");
    assert_eq!(
        scopes_of(&[("a.csv", "问题,答案,适用范围\n甲？,乙。,R5、R7\n丙？,丁。,全部")]),
        "R5 R7"
    );
    assert_eq!(scopes_of(&[("a.csv", "项目,R5,R7\n重量,1克,2克")]), "R5 R7");
}

#[test]
fn names_keep_the_first_character_that_they_share() {
    let of = |names: [&str; 2]| scopes_of(&names.map(|name| (name, GUIDE)));
    assert_eq!(of(["城东分馆须知.md", "城西分馆须知.md"]), "城东分馆 城西分馆");
    assert_eq!(of(["江苏须知.md", "江西须知.md"]), "江苏 江西");
    assert_eq!(of(["图书馆南京须知.md", "图书馆北京须知.md"]), "南京 北京");
}

#[test]
fn error_codes_years_and_topics_are_no_scopes() {
    assert_eq!(
        scopes_of(&[
            ("a.md", "## E01\n缺纸。\n## E02\n卡纸。"),
            ("须知2024版.md", GUIDE),
            ("须知2025版.md", GUIDE)
        ]),
        ""
    );
    let centres = |[a, b]: [&str; 2]| {
        scopes_of(&[("a.md", &format!("## {a}中心\n一楼。\n## {b}中心\n二楼。"))])
    };
    assert_eq!([centres(["修复", "培训"]), centres(["苏州", "无锡"])], ["", "苏州中心 无锡中心"]);
    assert_eq!(scopes_of(&[("借书须知.md", "凭证借书。"), ("还书须知.md", "投入箱内。")]), "");
}

#[test]
fn a_question_keeps_corrects_or_leaves_the_scope() {
    let corrections = yaml::parse("scopes: {型号: {R5: [小白]}}").unwrap();
    let catalog =
        catalog_of(&[("R5.md", GUIDE), ("R5 Pro.md", GUIDE), ("R50.md", GUIDE)], &corrections);
    let read = |question| {
        let reading = catalog.read(question, &["R50".to_owned()], &words(), &|_| false);
        (
            catalog.names(&reading.scopes).join(" "),
            reading.unknown.map(|unknown| unknown.name).unwrap_or_default(),
        )
    };
    for (question, scope, unknown) in [
        ("多重", "R50", ""),
        ("r-5多重", "R5", ""),
        ("小白多重", "R5", ""),
        ("r5pro呢", "R5 Pro", ""),
        ("不是R50，是R5", "R5", ""),
        ("是不是R5", "R5", ""),
        ("R9多重", "", "R9"),
        ("R5 Max多重", "", "R5 Max"),
        ("能放mp3吗", "R50", ""),
    ] {
        assert_eq!(read(question), (scope.to_owned(), unknown.to_owned()), "{question}");
    }
    assert_eq!(catalog.read("R5的屏幕多大", &[], &words(), &|_| false).rest, "屏幕多大");
}

#[test]
fn the_edition_in_force_follows_the_date_the_marks_and_the_year_asked_for() {
    let coming = format!("本须知自2027年3月1日起施行。\n\n{GUIDE}");
    let files = [
        ("须知（2025版）.md", GUIDE),
        ("须知_2027.md", coming.as_str()),
        ("收费v1.md", GUIDE),
        ("收费v1.2.md", GUIDE),
        ("活动（已作废）.md", "甲。"),
        ("证件作废流程.md", "乙。"),
        ("纪要2024.md", "讨论了采购。"),
        ("纪要2025.md", "决定搬迁。"),
    ];
    let catalog = catalog_of(&files, &Inferences::default());
    let superseded = |today, year| {
        let old = catalog.superseded(today, year);
        (0..files.len()).filter(|at| old.contains(files[*at].0)).collect::<Vec<_>>()
    };
    assert_eq!(superseded(date(2027, 2, 28), None), [1, 2, 4]);
    assert_eq!(superseded(date(2027, 3, 1), None), [0, 2, 4]);
    assert_eq!(superseded(date(2027, 3, 1), Some(2025)), [1, 2, 4]);
}

#[test]
fn a_row_holds_through_its_last_day() {
    let catalog = catalog_of(
        &[("a.csv", "问题,答案,有效期至\n甲？,乙。,2026/5/31\n丙？,丁。,长期")],
        &Inferences::default(),
    );
    let excluded = [date(2026, 5, 31), date(2026, 6, 1)]
        .map(|today| Vec::from_iter(catalog.excluded(&[], today, None)));
    assert_eq!(excluded, [vec![], vec![100]]);
}

#[test]
fn a_question_about_withdrawal_and_a_model_with_a_round_number_are_no_old_editions() {
    let files = [
        ("证件已过期怎么办.md", "甲。"),
        ("旧版客户端如何升级.md", "乙。"),
        ("R2000手册.md", GUIDE),
        ("R2050手册.md", GUIDE),
        ("须知.md", "丙。"),
        ("旧版须知.md", "丁。"),
    ];
    let catalog = catalog_of(&files, &Inferences::default());
    assert_eq!(Vec::from_iter(catalog.superseded(date(2027, 1, 1), None)), ["旧版须知.md"]);
}

#[test]
fn a_row_for_all_but_one_scope_holds_for_the_others() {
    let csv = "问题,答案,适用型号\n甲？,乙。,除尘器R5\n丙？,丁。,R7、R9\n戊？,己。,除R5外";
    let catalog = catalog_of(&[("a.csv", csv)], &Inferences::default());
    assert_eq!([100, 102].map(|id| catalog.names(catalog.labels(id)).join(" ")), ["R5", "R7 R9"]);
}

#[test]
fn two_dated_notices_and_two_products_are_no_editions() {
    let hidden = |names: [&str; 2]| {
        catalog_of(&names.map(|name| (name, GUIDE)), &Inferences::default())
            .superseded(date(2027, 1, 1), None)
            .len()
    };
    let pairs = [
        ["闭馆通知2026-03-01.md", "闭馆通知2026-04-01.md"],
        ["阅读器 V20.md", "阅读器 V30.md"],
        ["须知 v2.md", "须知 v3.md"],
        ["须知2026-03-01.md", "须知2026-04-01.md"],
    ];
    assert_eq!(pairs.map(hidden), [0, 0, 1, 1]);
}

#[test]
fn documents_with_the_same_clauses_are_scopes_known_by_any_part_of_their_titles_that_is_theirs_alone()
 {
    let terms =
        |days| format!("## 有效期\n\n{days}天。\n\n## 退订\n\n会员服务退订须提前{days}天。");
    let [a, b, c] = [30, 90, 365].map(terms);
    let catalog = catalog_of(
        &[
            ("晨读计划会员服务协议.md", &a),
            ("亲子绘本畅借会员服务条款.md", &b),
            ("学者馆际互借办法.md", &c),
            ("须知.md", GUIDE),
        ],
        &Inferences::default(),
    );
    let named = |question| catalog.names(&catalog.read(question, &[], &words(), &|_| false).scopes);
    let missing =
        catalog.read("盲文图书音像会员服务条款呢", &[], &words(), &|_| false);
    assert_eq!(
        (missing.scopes, missing.unknown.unwrap().name),
        (vec![], "盲文图书音像会员服务条款".into())
    );
    assert_eq!(named("绘本畅借的有效期"), ["亲子绘本畅借会员服务条款"]);
    assert_eq!(
        (named("会员服务怎么退订"), catalog.twins(100).len(), catalog.labels(400)),
        (vec![], 3, &[][..])
    );
}

#[test]
fn long_documents_with_few_clauses_in_common_are_of_one_kind_only_if_their_titles_end_alike() {
    let [a, b] = ["甲", "乙"].map(|own| {
        (0..10)
            .map(|at| format!("## {}项{at}\n\n内容。\n\n", if at > 7 { "共同" } else { own }))
            .collect::<String>()
    });
    let count = |other| {
        catalog_of(&[("晨读计划协议.md", &a), (other, &b)], &Inferences::default()).scopes.len()
    };
    assert_eq!([count("绘本畅借协议（试行）.md"), count("志愿者手册.md")], [2, 0]);
}
