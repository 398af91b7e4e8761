use crate::knowledge::entry::{Entry, Shape};
use crate::knowledge::formats::Format;
use crate::knowledge::split::tests::{entries_in, read};
use crate::settings::ColumnRole as Role;

fn sheet(csv: &str) -> Vec<Entry> {
    entries_in(Format::Delimited, csv)
}

fn lines(csv: &str) -> Vec<String> {
    sheet(csv)
        .iter()
        .map(|entry| format!("{}|{}", entry.passage.headings.join(">"), entry.passage.text))
        .collect()
}

#[test]
fn a_title_an_empty_row_and_any_separator_change_nothing_but_the_heading() {
    for separator in [",", ";", "\t", ", "] {
        let csv = "票价,,\n\n票种,价格,时段\n成人,40,全天\n,,\n儿童,20,全天\n老人,10,上午"
            .replace(',', separator);
        let found = sheet(&csv);
        assert_eq!(lines(&csv)[1], "票价|票种：儿童；价格：20；时段：全天", "{separator:?}");
        assert_eq!(
            found.iter().map(|entry| entry.passage.place.line.unwrap()).collect::<Vec<_>>(),
            [4, 6, 7]
        );
    }
}

#[test]
fn a_header_may_take_two_rows() {
    assert_eq!(
        lines("票种,平日,,假日,\n,白天,夜场,白天,夜场\n成人,40,30,60,50"),
        ["|票种：成人；平日 白天：40；平日 夜场：30；假日 白天：60；假日 夜场：50"]
    );
}

#[test]
fn a_sheet_may_hold_tables_below_and_beside_each_other() {
    let expected = ["门票|票种：成人；价格：40", "寄存|柜型：大柜；押金：20"];
    assert_eq!(lines("门票,\n票种,价格\n成人,40\n,\n寄存,\n柜型,押金\n大柜,20"), expected);
    assert_eq!(lines("门票,,,寄存,\n票种,价格,,柜型,押金\n成人,40,,大柜,20"), expected);
}

#[test]
fn a_single_column_and_a_list_of_pairs_lose_no_row_to_a_header() {
    assert_eq!(lines("先取号\n再排队"), ["|先取号", "|再排队"]);
    assert_eq!(lines("面积,300平方米\n座位,80个"), ["|面积；300平方米", "|座位；80个"]);
}

#[test]
fn similar_questions_are_wordings_in_a_cell_in_columns_or_in_rows() {
    let sheets = [
        "标准问,相似问,答案\n几点开门,\"何时开\n开门时间\",九点。",
        "Question,Similar questions,Answer\n几点开门,何时开|开门时间,九点。",
        "問題編號,問題,其他問法1,其他問法2,回覆內容\n7,几点开门,何时开,开门时间,九点。",
        "问题,扩展问,答复\n几点开门,何时开,九点。\n,开门时间,",
    ];
    for csv in sheets {
        let found: Vec<_> =
            sheet(csv).iter().map(|entry| (entry.wordings.join("/"), entry.body())).collect();
        assert_eq!(found, [("几点开门/何时开/开门时间".to_owned(), "九点。".to_owned())], "{csv}");
    }
}

#[test]
fn private_columns_and_disabled_rows_reach_no_entry() {
    let csv = "问题,答案,备注（勿外发）,内部尺寸,状态\n柜子多大,很大。,暗号,两米,启用\n旧活动,暗号,,,已停用";
    let (found, findings) = read(Format::Delimited, csv);
    let all = serde_json::to_string(&found).unwrap();
    assert!(found.len() == 1 && all.contains("两米") && !all.contains("暗号"), "{all}");
    assert!(findings.roles.contains(&("备注（勿外发）".to_owned(), Role::Private)));
    assert_eq!(findings.switched_off_count, 1);
    assert_eq!(lines("项目,甲,乙\n售价,9,8\n进货价,3,2"), ["|项目：售价；甲：9；乙：8"]);
}

#[test]
fn a_row_about_one_customer_has_its_key_and_nothing_to_match() {
    let [record] = &sheet("单号,姓名,状态\nAB-100200,甲,已关闭")[..] else {
        unreachable!()
    };
    assert_eq!(
        (record.shape, record.keys(), record.facets()),
        (Shape::Record, vec!["ab100200".to_owned()], vec![])
    );
}

#[test]
fn no_sheet_leaks_a_private_cell() {
    let cells = ["", "", "甲", "12", "问题", "答案", "怎么办？", "很长的一句话。"];
    let mut random = fastrand::Rng::with_seed(4);
    for _ in 0..200 {
        let mut csv = "名称,说明,价格,底价\n".to_owned();
        for _ in 0..random.usize(1..6) {
            let row = [(); 3].map(|()| random.choice(cells).unwrap()).join(",");
            csv += &format!("{}{row},暗号\n", if random.bool() { ",,,\n" } else { "" });
        }
        assert!(!serde_json::to_string(&sheet(&csv)).unwrap().contains("暗号"), "{csv}");
    }
}

#[test]
fn a_form_is_read_line_by_line_and_not_under_its_first_labels() {
    let form = "<table><tr><td colspan=2>姓名<td colspan=2>性别\
                <tr><td>学校<td colspan=2>院系<td>班级<tr><td>电话<td colspan=2>住址<td>邮编</table>";
    let text: String = entries_in(Format::Html, form).into_iter().map(|e| e.passage.text).collect();
    assert!(text.contains("学校；院系；班级") && !text.contains('：'), "{text}");
}

#[test]
fn what_is_private_stays_so_past_a_section_in_a_merge_and_above_the_header() {
    let merged = "<table><tr><th>问题<th>答案<th>内部备注<th>说明<tr><td>几点开<td>九点。<td colspan=2>暗号</table>";
    for (format, file) in [
        (Format::Delimited, "名称,售价,底价\n甲,10,5\n旧书类,,\n乙,面议,电询\n丙,20,暗号\n丁,30,9"),
        (Format::Html, merged),
        (Format::Delimited, "底价,暗号,,\n名称,规格,售价,库存\n甲,大,10,5\n乙,小,8,2"),
    ] {
        let (found, findings) = read(format, file);
        let all = serde_json::to_string(&found).unwrap();
        assert!(!found.is_empty() && !all.contains("暗号"), "{all}");
        assert!(findings.roles.iter().any(|(_, role)| *role == Role::Private), "{file}");
    }
}

#[test]
fn an_answer_that_speaks_of_secrecy_hides_no_column() {
    assert_eq!(lines("问题,答案,分类\n记录安全吗,严格保密,账户\n几点开门,九点,到馆").len(), 2);
    assert_eq!(lines("区域,说明\n书库,不对外开放\n阅览室,全天")[1], "|区域：阅览室；说明：全天");
}

#[test]
fn another_titled_table_ends_a_private_column() {
    let csv = "门票,,\n票种,价格,底价\n成人,40,9\n,,\n寄存,,\n柜型,押金,时限\n大柜,20,3天";
    assert_eq!(lines(csv)[1], "寄存|柜型：大柜；押金：20；时限：3天");
}

#[test]
fn uneven_rows_do_not_hide_the_separator() {
    for separator in [",", "\t"] {
        let csv = "问题,答案,内部备注,\n几点开门,九点,钥匙在花盆下\n \n ".replace(',', separator);
        assert_eq!(lines(&csv), ["|问题：几点开门；答案：九点"], "{separator:?}");
    }
}

#[test]
fn rows_pasted_into_one_column_are_withheld_if_they_hold_a_private_one() {
    let pasted = |last: &str| lines(&format!("\"问题;答案;{last}\",\n\"几点开门;九点;花盆\",\n"));
    assert_eq!(pasted("内部备注"), ["|问题;答案;内部备注"]);
    assert_eq!(pasted("位置"), ["|问题;答案;位置", "|几点开门;九点;花盆"]);
}

#[test]
fn a_note_that_mentions_a_private_name_withholds_no_table() {
    let csv = "\"门票,不含底价\",\n\"三月,四月\",\n票种,价格\n成人,40\n儿童,20";
    assert!(lines(csv).last().unwrap().ends_with("|票种：儿童；价格：20"), "{:?}", lines(csv));
}

#[test]
fn a_table_past_the_limit_on_columns_or_cells_is_refused() {
    let home = crate::testing::Home::new();
    let reader =
        crate::knowledge::Reader::new(&home.settings(), &Default::default(), None).unwrap();
    let refusal = |sheet: String| {
        reader.read("a.csv", "a.csv".as_ref(), sheet.into()).unwrap_err().to_string()
    };
    assert_eq!(
        refusal(("x,".repeat(1000) + "x\n").repeat(2)),
        t!("document.too_wide", limit = 1000)
    );
    assert_eq!(
        refusal(("x,".repeat(999) + "x\n").repeat(2001)),
        t!("document.too_many_cells", limit = 2_000_000)
    );
}

#[test]
fn a_status_is_read_by_its_meaning_and_a_length_of_use_is_no_year() {
    let kept = lines(
        "问题,答案,是否停用\n甲？,一。,已停用\n乙？,二。,正常\n丙？,三。,是\n丁？,四。,否\n戊？,五。,未停用",
    );
    assert_eq!(
        kept.iter()
            .filter_map(|line| line.chars().find(|c| "甲乙丙丁戊".contains(*c)))
            .collect::<String>(),
        "乙丁戊"
    );
    let offers = lines("question,answer,status\nA?,One.,20% off\nB?,Two.,Off");
    assert!(matches!(&offers[..], [only] if only.contains("One.")), "{offers:?}");
    let years = ["2020小时", "2020 km", "2020年底", "2020", "2020-03-01T08:00"]
        .map(|cell| crate::knowledge::columns::date_in(cell, true).is_some());
    assert_eq!(years, [false, false, true, true, true]);
}
