use super::consumables::Urgency;
use super::figures::Figures;
use super::layout::Layout;
use super::records::{Records, RecordsFile};
use super::rules::Rules;
use crate::knowledge::Columns;
use crate::testing::Home;
use crate::text::month::Month;
use crate::turn::Turn;

const HEADER: &str = "用户ID,特征,清洁效率,耗材,对比,时间";
const ROWS: &str = r"1,两居 | 养猫,覆盖率:90%\n日均清扫:40㎡,滤网:剩余80%,持平,2025-01
1,两居 | 养猫,覆盖率:88.5%\n日均清扫:45㎡,滤网:剩余55%,持平,2025-02
1,两居 | 养猫,覆盖率:80%\n日均清扫:45㎡\n定时清扫未使用,边刷磨损:轻度\n滤网:剩余30%\n主刷寿命:剩余10天,偏低,2025-03
1,两居 | 养猫,覆盖率:91%,滤网:剩余99%,偏高,2025-05";

fn read(contents: impl AsRef<[u8]>) -> anyhow::Result<Records> {
    let home = Home::new();
    let file = RecordsFile::default();
    let (records, _) = file.current(&home.write("r.csv", contents), &rules(), &roles())?;
    drop(file);
    Ok(std::sync::Arc::into_inner(records).unwrap())
}

fn rules() -> Rules {
    let settings = Home::new().settings();
    Rules::load(&settings.resources, &settings.assistant).unwrap()
}

fn roles() -> Columns {
    Columns::load(&Home::new().settings().resources, &Default::default()).unwrap()
}

fn month(written: &str) -> Month {
    written.parse().unwrap()
}

fn figures(records: &Records, user: &str, wanted: &str, current: &str) -> anyhow::Result<Figures> {
    records.figures(&user.parse().unwrap(), month(wanted), month(current), &rules())
}

fn sample(wanted: &str, current: &str) -> anyhow::Result<Figures> {
    figures(&read(format!("{HEADER}\n{ROWS}")).unwrap(), "1", wanted, current)
}

#[test]
fn wear_that_is_counted_upward_or_denied_is_rated_by_what_it_means() {
    let cases = [
        ("滤网寿命:已用90%", Urgency::Now),
        ("滤网寿命:已用10%", Urgency::Fine),
        ("主刷寿命:已用5天", Urgency::Unrated),
        ("边刷磨损:不严重", Urgency::Unrated),
        ("主刷:不正常", Urgency::Unrated),
        ("主刷:无法转动", Urgency::Unrated),
        ("边刷磨损:无", Urgency::Fine),
    ];
    for (entry, urgency) in cases {
        let records = read(format!("{HEADER}\n1,两居,覆盖率:90%,{entry},持平,2025-01")).unwrap();
        let figures = figures(&records, "1", "2025-01", "2025-01").unwrap();
        assert_eq!(figures.consumables[0].urgency, urgency, "{entry}");
    }
}

#[test]
fn a_file_as_people_save_it_holds_the_same_records() {
    let contents = |records: Records| -> Vec<_> {
        assert_eq!(records.problems, [""; 0]);
        let rows = records.by_user.into_iter().flat_map(|(user, history)| {
            history.into_iter().map(move |(month, (_, record))| (user.clone(), month, record))
        });
        rows.collect()
    };
    let clean = format!("{HEADER}\n{ROWS}");
    let reversed = |line: &str| {
        line.rsplit(',')
            .map(|cell| format!("\"{}\"", cell.replace("\\n", "\r\n")))
            .collect::<Vec<_>>()
            .join(",")
    };
    let variants = [
        encoding_rs::GBK.encode(&clean).0.into_owned(),
        format!("\u{feff}月度记录,,,,,\n\n{HEADER}\n,,,,,\n{ROWS}\n\n")
            .replace('\n', "\r\n")
            .into(),
        clean.replace(',', "\t").replace("2025-0", "2025/").into(),
        format!(
            "USER_ID;feature;Cleaning Efficiency;Consumables;Comparison;TIME\n{}",
            ROWS.replace(',', ";")
        )
        .into(),
        clean.replace("\n1,", "\nuser_1,").replace("2025-03", "Mar-25").into(),
        clean.lines().map(reversed).collect::<Vec<_>>().join("\n").into(),
    ];
    for variant in variants {
        assert_eq!(contents(read(&variant).unwrap()), contents(read(&clean).unwrap()));
    }
}

#[test]
fn bad_rows_are_named_by_line_and_the_rest_load() {
    let records = read(format!("{HEADER}\n1,a,b,c,d,2025-01\n1,a,b,c,d,2025-13\n1,x,b,c,d,2025-01\n2,a,b,c,d,2025-013,a,b\n2,a,b,c,d,2025-02")).unwrap();
    let problems = [
        (3, t!("month.invalid", text = "2025-13")),
        (4, t!("records.conflict", month = "2025-01", line = 2)),
        (5, t!("records.wrong_width", count = 8, expected = 6)),
    ];
    assert_eq!(
        records.problems,
        problems.map(|(line, problem)| t!(
            "records.bad_row",
            file = "r.csv",
            line = line,
            problem = problem
        ))
    );
    assert_eq!(records.by_user.len(), 2);
    let headless = read("用户ID,特征,清洁效率,耗材,对比\n1,a,b,c,d").unwrap_err();
    assert_eq!(headless.root_cause().to_string(), t!("records.no_header", columns = "时间/Time"));
}

#[test]
fn a_changed_file_is_read_again() {
    let (home, file) = (Home::new(), RecordsFile::default());
    let path = home.write("r.csv", HEADER);
    assert_eq!([(); 2].map(|()| file.current(&path, &rules(), &roles()).unwrap().1), [true, false]);
    home.write("r.csv", format!("{HEADER}\n{ROWS}"));
    assert_eq!(file.current(&path, &rules(), &roles()).unwrap().0.by_user.len(), 1);
}

#[test]
fn changes_trends_and_estimates_are_computed_from_the_months() {
    let march = sample("2025-03", "2025-09").unwrap();
    let changes: Vec<_> = march.metrics.iter().map(|metric| metric.change.as_deref()).collect();
    assert_eq!(changes, [Some("下降 8.5 个百分点"), Some("持平"), None]);
    let parts: Vec<_> = march
        .consumables
        .iter()
        .map(|part| (part.name.as_str(), part.urgency, part.runs_out.as_deref()))
        .collect();
    assert_eq!(
        parts,
        [
            ("主刷寿命", Urgency::Now, Some("2025-04-10")),
            ("滤网", Urgency::Soon, Some("2025-05")),
            ("边刷磨损", Urgency::Fine, None)
        ]
    );
    let subjects: Vec<_> = march.concerns.iter().map(|concern| concern.subject.as_str()).collect();
    assert_eq!(subjects, ["主刷寿命 剩余10天", "覆盖率 80%", "定时清扫未使用", "滤网 剩余30%"]);

    // April has no record, so May is compared with nothing.
    let may = sample("2025-05", "2025-09").unwrap();
    assert_eq!((may.metrics[0].change.as_deref(), may.trends[0].chart.as_str()), (None, "▇▆▁·█"));
}

#[test]
fn only_the_current_month_falls_back_on_the_latest() {
    let current = sample("2025-09", "2025-09").unwrap();
    assert_eq!((current.month, current.missing_month), (month("2025-05"), Some(month("2025-09"))));
    let error = sample("2025-04", "2025-09").unwrap_err().to_string();
    assert_eq!(
        error,
        t!("records.no_month", month = "2025-04", months = "2025-01、2025-02、2025-03、2025-05")
    );
}

/// The source is read here with none of the product's own parsing.
#[test]
fn the_report_of_every_bundled_row_shows_that_rows_figures() {
    let source = include_str!("../../../assets/records.csv");
    let (home, records) = (Home::new(), read(source).unwrap());
    let rows: Vec<Vec<&str>> = source
        .lines()
        .skip(1)
        .map(|line| line.trim_matches('"').split("\",\"").collect())
        .collect();
    assert_eq!(rows.len(), 120);
    let resources = home.settings().resources;
    let rules = rules();
    for (at, row) in rows.iter().enumerate() {
        let figures = records
            .figures(&row[0].parse().unwrap(), month(row[5]), month("2027-01"), &rules)
            .unwrap();
        let report = Layout::new(&resources, "报告", &figures, &Turn::default()).unwrap().head;
        let before = at.checked_sub(1).map(|at| &rows[at]).filter(|before| before[0] == row[0]);
        for entry in row[2].split("\\n").chain(row[3].split("\\n")) {
            let (name, value) = entry.split_once(':').unwrap_or((entry, "—"));
            let shown =
                report.lines().find(|line| line.starts_with(&format!("| {name} | {value} |")));
            let shown = shown.unwrap_or_else(|| panic!("no {entry} in {report}"));
            let earlier = before.and_then(|before| {
                before[2].split("\\n").find_map(|entry| entry.strip_prefix(&format!("{name}:")))
            });
            let number = |value: &str| {
                regex!(r"^[0-9.]+").find(value).map(|found| found.as_str().parse::<f64>().unwrap())
            };
            if let Some((now, then)) = number(value).zip(earlier.and_then(number)) {
                let size = format!("{:.1}", (now - then).abs()).replace(".0", "");
                let change = if now == then {
                    "持平".to_owned()
                } else {
                    format!("{} {size}", if now > then { "上升" } else { "下降" })
                };
                assert!(shown.contains(&format!("| {change}")), "{shown}");
            }
        }
        assert!(report.contains(row[4]), "{report}");
    }
}

#[test]
fn record_text_cannot_add_structure_or_html() {
    let hostile = read(format!(
        "{HEADER}\n1,<img src=x>,a|b:1\\n# 标题,[点我](http://x),```\\n# 又一个\x1b[2J,2025-01"
    ))
    .unwrap();
    let home = Home::new();
    let report = Layout::new(
        &home.settings().resources,
        "报告",
        &figures(&hostile, "1", "2025-01", "2025-01").unwrap(),
        &Turn::default(),
    )
    .unwrap()
    .head;
    let arena = comrak::Arena::new();
    let nodes: Vec<String> = crate::text::markdown::parse(&arena, &report)
        .descendants()
        .map(|node| format!("{:?}", node.data().value))
        .collect();
    assert_eq!(
        nodes
            .iter()
            .filter(|node| regex!("^(Html|Link|Code|Heading.*level: 1)").is_match(node))
            .count(),
        1
    );
    assert!(report.contains(r"| a\|b | 1 |") && !report.contains('\x1b'));
}

const DAILY: &str = "会员号,日期,借阅(册),准时率(%),押金剩余(天),等级,手机号,内部备注
7,2025-03-20,\"1,200\",80,9,银卡,13800000000,暗号
7,2025/3/2,3,90%,27,铜卡,13800000000,暗号
7,2025-02-11,4,,40,铜卡,13800000000,暗号";

#[test]
fn days_are_gathered_by_a_stated_rule_and_private_columns_are_left_out() {
    let records = read(DAILY).unwrap();
    let (_, march) = &records.by_user[&"7".parse().unwrap()][&month("2025-03")];
    assert_eq!(
        [march.features.join("\n") + "\n", lines(&march.metrics), lines(&march.consumables)],
        [
            "等级:银卡\n",
            "借阅:1203册(2 天的合计)\n准时率:85%(2 天的平均)\n",
            "押金剩余:9天(2 天的最后一次)\n"
        ]
    );
    let figures = figures(&records, "7", "2025-03", "2025-03").unwrap();
    assert_eq!(
        (figures.metrics[0].change.as_deref(), figures.consumables[0].urgency),
        (Some("上升 1199册"), Urgency::Now)
    );
}

#[test]
fn only_an_amount_is_summed() {
    let asked = [("身高", "cm"), ("心率", ""), ("步数", ""), ("借阅", "册"), ("noise", "db")];
    let summed =
        asked.map(|(name, unit)| rules().gather_for(name, unit) == super::gather::Gather::Sum);
    assert_eq!(summed, [false, false, true, true, false]);
}

#[test]
fn a_bad_figure_or_day_names_its_line_and_an_ambiguous_column_its_name() {
    let rows = [
        "7,2025-03-21,很多,1,1,,,",
        "7,2025-02-30,1,1,1,,,",
        "7,2025-03-20,5,80,9,,,",
        "7,03/04/2025,1,1,1,,,",
    ];
    let problems = [
        t!("records.no_number", name = "借阅", text = "很多"),
        t!("day.invalid", text = "2025-02-30"),
        t!("records.conflict", month = "2025-03-20", line = 2),
        t!("month.ambiguous", text = "03/04/2025"),
    ];
    let expected = (5..).zip(problems).map(|(line, problem)| {
        t!("records.bad_row", file = "r.csv", line = line, problem = problem)
    });
    assert_eq!(
        read(format!("{DAILY}\n{}", rows.join("\n"))).unwrap().problems,
        expected.collect::<Vec<_>>()
    );
    for (header, message) in [
        (
            "会员号,客户编号,月份,借阅",
            t!("records.ambiguous", columns = "会员号、客户编号", key = "user"),
        ),
        ("会员号,月份,借阅,借阅", t!("records.twice", name = "借阅")),
    ] {
        assert_eq!(read(header).unwrap_err().root_cause().to_string(), message);
    }
}

fn lines(items: &[super::item::Item]) -> String {
    let line = |item: &super::item::Item| {
        format!("{}:{}({})\n", item.name, item.value, item.note).replace("()", "")
    };
    items.iter().map(line).collect()
}

fn entries_of(table: &str) -> String {
    let records = read(table).unwrap();
    assert_eq!(records.problems, [""; 0], "{table}");
    let months = records.by_user.values().flatten();
    months.map(|(month, (_, record))| format!("{month} {}", lines(&record.metrics))).collect()
}

#[test]
fn a_column_is_read_by_what_all_of_its_cells_show() {
    for (table, expected) in [
        ("工号,日期,件数\n1,03/04/2025,2\n1,25/04/2025,3", "2025-04 件数:5(2 天的合计)\n"),
        ("工号,日期,件数\n1,03/04/2025,2\n1,03/25/2025,3", "2025-03 件数:5(2 天的合计)\n"),
        ("工号;月份;件重\n1;2025-01;1,250\n1;2025-02;2,5", "2025-01 件重:1.25\n2025-02 件重:2.5\n"),
        ("工号,月份,耗电/kWh,说明\n1,2025-01,7,", "2025-01 耗电:7kWh\n"),
        ("工号,打卡日期,在岗时间\n1,2025-01-02,7", "2025-01 在岗时间:7\n"),
        (
            "工号,日期,电表示数\n1,2025-01-02,70\n1,2025-01-03,75",
            "2025-01 电表示数:75(2 天的最后一次)\n",
        ),
        (
            "工号,日期,单号,件数\n1,2025-01-02,a,2\n1,2025-01-02,b,2",
            "2025-01 件数:4(2 条记录的合计)\n",
        ),
        (
            "工号,时间,件数\n1,2025-01-02 9:00,2\n1,2025-01-02 15:00,2",
            "2025-01 件数:4(2 条记录的合计)\n",
        ),
    ] {
        assert_eq!(entries_of(table), expected);
    }
    let joined = read("工号,统计月份,入职日期,件数\n1,2025-01,2021-06-07,2").unwrap_err();
    let message = t!("records.ambiguous", columns = "统计月份、入职日期", key = "month");
    assert_eq!(joined.root_cause().to_string(), message);
    let mixed = read("工号,月份,用时\n1,2025-01,2小时\n1,2025-02,3小时\n1,2025-03,90").unwrap();
    assert!(mixed.problems[0].ends_with(&t!("records.no_number", name = "用时", text = "90")));
}

#[test]
fn a_unit_may_have_digits_and_days_left_count_from_their_own_day() {
    let table = "user,date,Fuel (L/100km),Days left\n1,2025-01-10,8,50\n1,2025-02-10,9.5,10";
    let figures = figures(&read(table).unwrap(), "1", "2025-02", "2025-02").unwrap();
    assert_eq!(figures.metrics[0].change.as_deref(), Some("上升 1.5L/100km"));
    assert_eq!(figures.consumables[0].runs_out.as_deref(), Some("2025-02-20"));
}
