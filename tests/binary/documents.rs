//! The formats that are read in a child process. The samples were written for these tests.

use serde_json::json;

use crate::Scratch;

const SAMPLES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/documents");

fn scratch_with_samples() -> Scratch {
    let scratch = Scratch::new();
    for file in std::fs::read_dir(SAMPLES).unwrap().map(Result::unwrap) {
        scratch.write(
            &format!("docs/{}", file.file_name().display()),
            std::fs::read(file.path()).unwrap(),
        );
    }
    scratch
}

#[test]
fn each_format_gives_whole_passages_with_their_place() {
    let scratch = scratch_with_samples();
    scratch.write(
        "docs/page.HTML",
        encoding_rs::GBK
            .encode("<script>童锁</script><h1>设置</h1><p>长按三秒开启<b>童锁</b>。</p>")
            .0,
    );
    let cases = [
        ("保修", json!(["guide.pdf", null, 2, "2. 整机保修两年。"])),
        ("发票", json!(["faq.docx", null, null, "## 怎样开发票？\n\n在订单页申请。"])),
        ("胶刷", json!(["parts.xlsx", 4, null, "部件：胶刷；价格：59"])),
        ("童锁", json!(["page.HTML", null, null, "# 设置\n\n长按三秒开启**童锁**。"])),
    ];
    for (query, expected) in cases {
        let hit = &scratch
            .pipe("search --jsonl --corpus docs", &json!({"query": query}).to_string())
            .json()["hits"][0];
        assert_eq!(json!([hit["file"], hit["line"], hit["page"], hit["text"]]), expected);
    }
}

#[test]
fn unreadable_files_are_named_with_the_reason_and_the_rest_go_on() {
    let scratch = scratch_with_samples();
    scratch.write("docs/corrupt.docx", "PK not a zip");
    std::fs::File::create(scratch.path("docs/huge.txt")).unwrap().set_len(201 << 20).unwrap();
    let output = scratch.run("index --corpus docs");
    let reasons = [
        ("corrupt.docx", "损坏"),
        ("huge.txt", "200 MB"),
        ("locked.pdf", "加密"),
        ("scan.pdf", "扫描件"),
    ];
    assert_eq!(
        (output.status, output.stderr.lines().count()),
        (1, reasons.len()),
        "{}",
        output.stderr
    );
    for (line, (file, reason)) in output.stderr.lines().zip(reasons) {
        assert!(line.contains(file) && line.contains(reason), "{line}");
    }
}

#[test]
fn records_are_read_from_a_workbook_with_a_title_and_date_cells() {
    let report =
        scratch_with_samples().run("report --records docs/records.xlsx --month 2025-02").stdout;
    assert!(report.contains("| 覆盖率 | 92% | 90% | 上升 2 个百分点 |"), "{report}");
}
