//! The files that `report` writes.

use std::fs;
use std::io::Read;

use crate::Scratch;

const RECORDS: &str = "user,month,<script>x</script>(件),电池剩余(天)
=1+1,2025-01,3,40
=1+1,2025-02,5,12
b,2025-02,1,3
c,2025-02,1,20
d,2025-02,1,200
";
const FLAGS: &str = "--records r.csv --month 2025-02";

#[test]
fn word_and_html_have_real_structure_and_keep_text_as_text() {
    let scratch = Scratch::new();
    scratch.write("r.csv", RECORDS);
    let statuses = ["a.docx", "a.HTML", "a.pdf"]
        .map(|file| scratch.run(&format!("report {FLAGS} --user =1+1 -o {file}")).status);
    assert_eq!((statuses, scratch.path("a.pdf").exists()), ([0, 0, 2], false));

    let mut word = String::new();
    let mut archive =
        zip::ZipArchive::new(fs::File::open(scratch.path("a.docx")).unwrap()).unwrap();
    archive.by_name("word/document.xml").unwrap().read_to_string(&mut word).unwrap();
    let html = fs::read_to_string(scratch.path("a.HTML")).unwrap();
    assert!(word.contains("<w:tbl>") && word.contains("Heading2") && !word.contains("**"));
    assert_eq!((html.matches("<svg").count(), html.matches("<rect").count()), (2, 4));
    assert!(
        [word, html]
            .iter()
            .all(|file| file.contains("&lt;script&gt;x") && !file.contains("<script"))
    );
}

#[test]
fn the_overview_lists_the_most_urgent_first_and_holds_no_formula() {
    let scratch = Scratch::new();
    scratch.write("r.csv", RECORDS);
    scratch.run(&format!("report {FLAGS} --all --format html -o out"));
    let sheet = fs::read_to_string(scratch.path("out/总览-2025-02.csv")).unwrap();
    let users: Vec<_> = sheet.lines().filter_map(|line| line.split(',').next()).collect();
    assert_eq!(users, ["\u{feff}用户", "b", "'=1+1", "c"]);
    assert!(
        scratch.path("out/总览-2025-02.html").is_file()
            && scratch.path("out/智扫通使用报告-d-2025-02.html").is_file()
    );
}
