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
        ("童锁", json!(["page.HTML", null, null, "# 设置\n\n长按三秒开启童锁。"])),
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

#[test]
fn show_prints_entries_and_index_counts_what_it_left_out() {
    let scratch = Scratch::new();
    scratch.write("docs/faq.csv", "问题,相似问,答案,底价\n几点开门,何时开,九点。,暗号");
    for name in ["node_modules/a/README.md", "app.min.js", ".hidden.md", "photo.png", "data.json"] {
        scratch.write(&format!("docs/{name}"), "{}");
    }
    let shown = scratch.run("show --docs docs faq.csv");
    assert_eq!(
        shown.stdout,
        "[1] faq.csv:2\n    问题：几点开门；答案：九点。\n    （相似问法：何时开）\n\n"
    );
    let indexed = scratch.run("index --docs docs");
    for line in [
        "2 个文件：依赖包",
        "1 个文件：隐藏",
        "1 个文件：不是文档",
        "1 个文件：没有文字",
        "已排除：底价",
    ] {
        assert!(indexed.status == 0 && indexed.stdout.contains(line), "{}", indexed.stdout);
    }
}

#[test]
#[cfg(unix)]
fn a_converter_reads_scans_and_other_formats_with_no_shell_and_a_time_limit() {
    let scratch = scratch_with_samples();
    scratch.write("docs/$(touch x); a.note", "讲 座 在 周 六 举 行 。");
    scratch.write("docs/endless.log", "");
    let converters = r#"{note: [cat, "{file}"], pdf: [printf, "封面\f扫描的文字%.0s", "{file}"], log: [tail, -f, "{file}"]}"#;
    scratch.write(
        "home/config/settings.yaml",
        format!("converter_seconds: 1\nconverters: {converters}"),
    );
    let shown = |file| scratch.run(&format!("show --docs docs {file}"));
    assert!(
        shown("scan.pdf").stdout.contains("扫描的文字")
            && shown("guide.pdf").stdout.contains("保修")
    );
    assert!(shown("endless.log").stderr.contains("1 秒"));
    assert!(scratch.run("search --docs docs 讲座").stdout.contains("讲座在周六举行。"));
    assert!(!scratch.path("x").exists());
}
