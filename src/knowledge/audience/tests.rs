use std::path::Path;
use std::sync::LazyLock;

use crate::audience::Viewer;
use crate::knowledge::{Entry, Reader};
use crate::settings::Inferences;
use crate::testing::Home;
use crate::text::yaml;

/// Stands wherever a case has something that no customer may get.
const SECRET: &str = "4417";
const KEPT: &str = "八点半";

fn reader(corrections: &str) -> Reader {
    Reader::new(&Home::new().settings(), &yaml::parse::<Inferences>(corrections).unwrap(), None)
        .unwrap()
}

fn read(name: &str, text: &str) -> Vec<Entry> {
    static READER: LazyLock<Reader> = LazyLock::new(|| reader("{}"));
    READER.read(name, Path::new(name), text.into()).unwrap().entries
}

fn seen(entries: Vec<Entry>, viewer: &Viewer) -> String {
    format!(
        "{:?}",
        entries.into_iter().filter_map(|entry| entry.seen_by(viewer)).collect::<Vec<_>>()
    )
}

fn strangers_view(name: &str, text: &str) -> String {
    seen(read(name, text), &Viewer::Customer(None))
}

/// Staff get the secret and a customer does not, who still gets whatever is public beside it.
fn check_withheld(cases: &[(&str, &str)]) {
    let fails = |(name, text): &&(&str, &str)| {
        let public = strangers_view(name, text);
        public.contains(SECRET)
            || public.contains(KEPT) != text.contains(KEPT)
            || !seen(read(name, text), &Viewer::Staff).contains(SECRET)
    };
    assert_eq!(cases.iter().filter(fails).collect::<Vec<_>>(), [&("", ""); 0]);
}

fn check_public(cases: &[(&str, &str)]) {
    let fails = |(name, text): &&(&str, &str)| {
        read(name, text).iter().any(|entry| entry.passage.restriction.is_some())
    };
    assert_eq!(cases.iter().filter(fails).collect::<Vec<_>>(), [&("", ""); 0]);
}

#[test]
fn a_mark_in_a_name_keeps_the_file_for_staff() {
    let names = [
        "内部/a.md",
        "票价（内部）.md",
        "内部赔付办法.md",
        "补偿-请勿外传.md",
        "內部資料.md",
        "客服专用/a.md",
        "机密_调价.md",
        "Internal/a.md",
        "fares_INTERNAL.md",
        "Refunds (staff only).md",
        "staff-only/a.md",
        "ConfidentialRates.md",
        "private/a.md",
    ];
    check_withheld(&names.map(|name| (name, "## 能退多少？\n\n4417 元。")));
}

#[test]
fn a_mark_in_a_document_keeps_its_section_or_all_of_it() {
    check_withheld(&[
        ("a.md", "## 开门\n\n八点半。\n\n## 补偿（内部）\n\n### 上限\n\n4417 元。"),
        ("a.md", "## 对内口径\n\n4417 元。\n\n## 开门\n\n八点半。"),
        ("a.md", "## 【内部】能退多少？\n\n4417 元。\n\n## 开门\n\n八点半。"),
        ("a.md", "## Internal notes\n\nUp to 4417.\n\n## Hours\n\n八点半."),
        ("a.md", "## Goodwill - staff only\n\nUp to 4417.\n\n## Hours\n\n八点半."),
        ("a.md", "## 补偿\n\n4417 元。\n\n（内部资料）\n\n## 开门\n\n八点半。"),
        ("a.md", "# 补偿\n\n> 内部资料，请勿外传\n\n## 上限\n\n4417 元。"),
        (
            "a.md",
            "# Goodwill\n\n**CONFIDENTIAL - For internal use only**\n\n## Limit\n\nUp to 4417.",
        ),
        ("a.md", "## 上限\n\n4417 元。\n\n## 其他\n\n另议。\n\n本文件仅限内部使用"),
        ("a.md", "---\nvisibility: internal\n---\n\n## Limit\n\nUp to 4417."),
        ("a.md", "## 开门\n\n八点半。\n\n以下内容仅供内部参考\n\n## 上限\n\n4417 元。"),
        ("a.txt", "密级：内部\n问：能退多少？\n答：4417 元。"),
        ("a.txt", "补偿办法（内部）\n问：能退多少？\n答：4417 元。"),
        ("a.csv", "内部资料 严禁外传\n问题,答案\n能退多少？,4417 元"),
        ("a.csv", "问题,答案,可见范围\n能退多少？,4417 元,内部\n几点开门？,八点半,公开"),
        ("a.csv", "问题,答案,是否对外\n能退多少？,4417 元,否\n几点开门？,八点半,是"),
        ("a.csv", "Question,Answer,Internal\nLimit?,4417,Yes\nHours?,八点半,No"),
        ("a.csv", "问题,答案,备注\n能退多少？,4417 元,勿告知顾客\n几点开门？,八点半,"),
        (
            "a.json",
            r#"[{"q":"Limit?","a":"4417","audience":"staff"},{"q":"Hours?","a":"八点半","audience":"all"}]"#,
        ),
    ]);
}

#[test]
fn a_remark_is_taken_out_of_a_public_entry() {
    check_withheld(&[
        ("a.md", "## 几点开门？\n\n八点半。\n\n内部备注：后门密码 4417。"),
        ("a.md", "## 几点开门？\n\n八点半（内部：后门密码 4417）。"),
        ("a.md", "## 几点开门？\n\n八点半。【内部】后门密码 4417。"),
        (
            "a.md",
            "## 几点开门？\n\n八点半。\n\n**客服注意：**\n\n- 后门密码 4417\n\n## 其他\n\n另议。",
        ),
        ("a.md", "## 几点开门？\n\n八点半。\n\n后门密码是 4417，不要告诉顾客。"),
        ("a.md", "## Hours?\n\nAt 八点半.\n\n> Internal note: the door code is 4417."),
        (
            "a.md",
            "## Hours?\n\nAt 八点半.\n\nThe door code is 4417. Do not share this with customers.",
        ),
        ("a.md", "## 后门密码 4417？\n\n内部：找店长。\n\n## 开门\n\n八点半。"),
        ("a.txt", "问：几点开门？\n答：八点半。\n内部口径：熟客 4417。\n问：其他？\n答：另议。"),
        ("a.csv", "问题,答案\n几点开门？,八点半。内部：后门密码 4417"),
        ("a.csv", "Item,Hours,Notes\nPool,八点半,[Staff only] code 4417\nSauna,九点,"),
    ]);
}

#[test]
fn ordinary_uses_of_the_same_words_are_public() {
    check_public(&[
        (
            "烤箱内部清洁.md",
            "## 内部照明\n\n内部有一盏灯。\n\n## 哪些是内部资料？\n\n由各部门认定。",
        ),
        (
            "内部推荐奖励.md",
            "## 内部转岗流程\n\n内部员工可以报名。\n\n## 保密\n\n我们对您的信息严格保密。",
        ),
        ("a.md", "## 验证码\n\n您的验证码请勿外传。\n\n## 食堂\n\n食堂不对外开放。"),
        (
            "internal storage.md",
            "## Staff\n\nStaff only areas are marked.\n\n## Private rooms\n\nDo not share your password.",
        ),
        ("a.csv", "配件,位置,类型\n天线,内部,Private\n支架,外部,Shared"),
        ("a.csv", "问题,答案\n配方是什么？,保密\n几点开门？,九点"),
    ]);
}

#[test]
fn a_table_about_people_is_known_by_its_names_or_by_its_cells() {
    check_withheld(&[
        ("a.csv", "谁,怎么找\n赵一凡,15700004417\n孙晓,15700000002"),
        ("a.csv", "赵一凡,15700004417,梧桐路2号\n孙晓,15700000002,梧桐路3号"),
        ("a.csv", "A,B\n赵一凡,110105199003074417\n孙晓,110105199003070002"),
        ("a.csv", "门店,姓名,手机,消费金额\n南店,赵一凡,15700004417,20\n北店,孙晓,15700000002,30"),
        ("a.csv", "患者,科室,诊断\n赵一凡,内科,4417\n孙晓,外科,骨折"),
        (
            "a.csv",
            "Name,Email,Plan\nDana Reyes,dana4417@example.org,Basic\nOmar Haddad,omar@example.org,Plus",
        ),
        ("a.csv", "Name,Balance\nDana Reyes,4417\nOmar Haddad,12"),
        ("a.csv", "Customer,Month,Hours\n3001,2026-04,4417\n3002,2026-04,9"),
        (
            "a.csv",
            "提问人,电话,问题,答复\n赵一凡,15700004417,能退吗？,能。\n孙晓,15700000002,能换吗？,能。",
        ),
        ("a.csv", "时间,发送人,内容\n10:01,赵一凡,我的尾号 4417\n10:02,小陈,收到"),
        ("a.md", "| 项目 | 内容 |\n|---|---|\n| 姓名 | 赵一凡 |\n| 手机 | 15700004417 |"),
    ]);
}

#[test]
fn lists_logs_and_details_are_found_outside_tables() {
    check_withheld(&[
        ("a.txt", "1. 赵一凡 15700004417\n2. 孙晓 15700000002"),
        ("a.md", "## 开门\n\n八点半。\n\n## 本周回访\n\n顾客赵一凡，电话 15700004417，已回访。"),
        ("a.txt", "姓名：赵一凡\n电话：15700004417"),
        (
            "a.txt",
            "赵一凡 2026/3/1 10:02\n尾号 4417\n\n小陈 2026/3/1 10:03\n收到\n\n赵一凡 2026/3/1 10:04\n好",
        ),
        ("a.txt", "[10:02] Dana: it ends in 4417\n[10:03] Sam: noted\n[10:04] Dana: thanks"),
        ("a.txt", "顾客：尾号 4417\n客服：收到\n顾客：多久\n客服：两天"),
    ]);
}

#[test]
fn directories_price_lists_and_timetables_are_public() {
    check_public(&[
        (
            "a.csv",
            "网点,负责人,手机,地址\n南站店,赵一凡,15700000001,梧桐路2号\n北站店,孙晓,15700000002,梧桐路3号",
        ),
        (
            "a.csv",
            "姓名,部门,分机,邮箱\n赵一凡,财务,801,zhao@example.org\n孙晓,人事,802,sun@example.org",
        ),
        (
            "a.csv",
            "工号,姓名,职务,电话\nA10001,赵一凡,主任,0571-80001111\nA10002,孙晓,干事,0571-80001112",
        ),
        (
            "a.csv",
            "Name,Phone,Address,Hours\nRiver Walk,(212) 555-0142,4 Mill Lane,9-5\nOld Town,(212) 555-0143,9 High St,9-6",
        ),
        (
            "a.csv",
            "问题,答案,联系人,电话\n能退吗？,能。,赵一凡,15700000001\n能换吗？,能。,孙晓,15700000002",
        ),
        ("a.csv", "会员,积分,折扣\n金卡,1000,九折\n白金卡,5000,八折"),
        ("a.csv", "Class,Member,Guest\nYoga,120,150\nSwim,100,130"),
        ("a.csv", "Passenger,Fare\nAdult,12\nChild,6"),
        (
            "a.md",
            "## 退货寄到哪里？\n\n收件人：售后组，电话 15700000001，梧桐路2号。\n\n## 联系我们\n\n- 赵一凡 15700000001\n- 孙晓 15700000002",
        ),
        ("a.txt", "2026-03-01 10:00 瑜伽\n2026-03-01 14:00 游泳\n2026-03-02 10:00 瑜伽"),
    ]);
}

#[test]
fn a_cost_is_private_only_beside_a_price() {
    assert!(
        !seen(read("a.csv", "Part,Retail price,Cost\nHinge,$9,$4417"), &Viewer::Staff)
            .contains(SECRET)
    );
    assert!(strangers_view("a.csv", "Service,Cost\nTuning,$4417").contains(SECRET));
}

#[test]
fn a_member_gets_their_row_and_anyone_the_state_of_a_case() {
    let sheet = "预约号,会员号,下单人,电话,留言,进度,签收状态\nYY20260001,31,赵一凡,15700004417,放门口,已受理,赵一凡已签收";
    let (own, other) = (Viewer::Customer("31".parse().ok()), Viewer::Customer("32".parse().ok()));
    let text = |viewer| read("a.csv", sheet).remove(0).seen_by(viewer).unwrap().passage.text;
    assert!(text(&own).contains(SECRET));
    assert_eq!(text(&other), "预约号：YY20260001；进度：已受理");
    assert_eq!(seen(read("内部.csv", sheet), &own), "[]");
}

#[test]
fn the_nearest_correction_holds() {
    let reader = reader(r"{public: [内部, 草稿/定稿.md], staff_only: ['草稿\', 内部/底价]}");
    let is_public = |name: &str| {
        reader.read(name, Path::new(name), "内部：八点半".into()).unwrap().entries[0]
            .passage
            .restriction
            .is_none()
    };
    assert_eq!(
        ["内部/a.md", "草稿/定稿.md", "草稿/a.md", "内部/底价.md"].map(is_public),
        [true, true, false, false]
    );
    assert_eq!(
        reader.paths.unmatched(&["内部/底价.md", "草稿/a.md"]).collect::<Vec<_>>(),
        ["草稿/定稿.md"]
    );
}
