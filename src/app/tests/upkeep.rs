//! Audits, imported drafts, corrections and gaps, at a museum's desk.

use super::*;
use crate::settings::{ColumnRole, Correction};

const VISITS: &str = "## 门票多少钱？\n\n成人票40元。\n\n## 几点闭馆？\n\n下午五点闭馆。\n\n## 可以拍照吗？\n\n展厅内可以拍照。\n";

fn museum(others: &[(&str, &str)]) -> Seat {
    let home = Home::new();
    home.write(
        "config/retrieval.yaml",
        "{embedding: {provider: none}, reranking: {provider: none}}",
    );
    for (name, text) in [("参观.md", VISITS)].iter().chain(others) {
        home.write(&format!("museum/{name}"), text);
    }
    Seat::with(Flags { docs: Some(home.path("museum")), ..home.flags() }, None, home)
}

impl Seat {
    fn edit(&self, name: &str, text: &str) {
        self.home.write(&format!("museum/{name}"), text);
        self.desk.teacher().apply().unwrap();
    }

    fn audit(&self) -> Audit {
        self.desk.auditor().run(Reach::Whole, &CancellationToken::new(), &no_notices).unwrap()
    }

    fn customer_gets(&mut self, question: &str) -> Option<String> {
        self.sit("访客", Audience::Customer);
        self.conversation.switch_to(None);
        self.ask(question).decision.answer().map(str::to_owned)
    }
}

fn files(audit: &Audit) -> Vec<[&str; 2]> {
    audit.conflicts.iter().map(|pair| pair.sources.each_ref().map(|each| &*each.file)).collect()
}

#[test]
fn an_audit_lists_each_changed_answer_once_until_it_is_accepted() {
    let mut seat = museum(&[]);
    for question in ["门票多少钱", "门票多少钱？", "几点闭馆", "可以拍照吗", "有停车场吗", "谢谢"]
    {
        seat.ask(question);
    }
    assert_eq!(seat.audit(), Audit::default());
    let edited = VISITS
        .replace("40元", "45元")
        .replace("可以拍照吗？\n\n展厅内可以拍照", "有停车场吗？\n\n停车场在北门");
    seat.edit("参观.md", &edited);
    let audit = seat.audit();
    let changes: Vec<_> =
        audit.changed.iter().map(|each| (each.before.as_deref(), each.after.as_deref())).collect();
    assert_eq!(
        changes,
        [
            (None, Some("停车场在北门。")),
            (Some("展厅内可以拍照。"), None),
            (Some("成人票40元。"), Some("成人票45元。"))
        ]
    );
    seat.desk.auditor().accept(&audit).unwrap();
    assert_eq!(seat.audit(), Audit::default());
    seat.edit("参观.md", &edited.replace("45元", "50元"));
    assert_eq!(seat.audit().changed[0].before.as_deref(), Some("成人票45元。"));
}

#[test]
fn entries_conflict_only_if_they_cannot_both_be_right() {
    let seat = museum(&[
        (
            "折页.md",
            "## 几点闭馆？\n\n下午五点闭馆，四点半停止入场。\n\n## 门票多少钱？\n\n成人票30元。",
        ),
        ("寄存.csv", "项目,价格,位置\n小柜,5元,一楼\n大柜,10元,一楼"),
        ("服务.csv", "项目,价格,位置\n小柜,5元,一楼\n大柜,12元,一楼"),
    ]);
    let audit = seat.audit();
    assert_eq!(files(&audit), [["参观.md", "折页.md"], ["寄存.csv", "服务.csv"]]);
    seat.desk.auditor().accept(&audit).unwrap();
    assert_eq!(seat.audit(), Audit::default());
}

#[test]
fn a_lesson_may_overrule_an_older_document_and_is_listed_once_a_newer_one_differs() {
    let seat = museum(&[]);
    seat.desk.teacher().answer("门票多少钱", "成人票35元。").unwrap();
    seat.desk.teacher().apply().unwrap();
    assert_eq!(seat.audit(), Audit::default());
    let file = seat.home.write("museum/参观.md", VISITS.replace("40元", "60元"));
    let later = std::time::SystemTime::now() + std::time::Duration::from_secs(1);
    std::fs::File::options().write(true).open(file).unwrap().set_modified(later).unwrap();
    seat.desk.teacher().apply().unwrap();
    assert_eq!(files(&seat.audit()), [["(taught)", "参观.md"]]);
}

#[test]
fn duplicates_become_one_draft_which_answers_once_it_is_approved() {
    let mut seat = museum(&[]);
    let tickets = "问题,处理结果\n婴儿车可以在哪里借,在一楼服务台免费借用。\n婴儿车在哪里可以借呀,一楼服务台免费借用。\n\
                   3号厅几点开放,十点。\n5号厅几点开放,十点。\n\
                   年卡怎么续费,到一楼服务台办理年卡续费。\n年卡怎么挂失,到一楼服务台办理年卡挂失。\n";
    let (desk, file) = (seat.desk.clone(), seat.home.write("tickets.csv", tickets));
    let drafts = desk.backlog().import(&file).unwrap();
    assert_eq!(drafts.iter().map(|draft| draft.count).collect::<Vec<_>>(), [2, 1, 1, 1, 1]);
    assert_eq!(seat.customer_gets("婴儿车可以在哪里借"), None);

    let typed = Typed { question: drafts[0].question.clone(), answer: drafts[0].answer.clone() };
    desk.teacher().follow(&Instruction::Approve(drafts[0].clone(), typed)).unwrap();
    desk.teacher().follow(&Instruction::Reject(drafts[1].clone())).unwrap();
    assert_eq!(seat.customer_gets("婴儿车可以在哪里借").unwrap(), "在一楼服务台免费借用。");
    assert_eq!(
        (desk.backlog().import(&file).unwrap(), desk.backlog().drafts().unwrap()),
        (vec![], drafts[2..].to_vec())
    );
}

#[test]
fn a_correction_holds_at_once_and_is_stored_outside_the_folder() {
    let mut seat = museum(&[("内部.md", "## 团体票打几折？\n\n团体票打八折。")]);
    let desk = seat.desk.clone();
    let correct = |correction| desk.teacher().follow(&Instruction::Correct(correction)).unwrap();
    assert_eq!(seat.customer_gets("团体票打几折"), None);
    let published = correct(Correction::Public("内部.md".into()));
    assert!(seat.customer_gets("团体票打几折").is_some());
    desk.teacher().undo(&published).unwrap();
    assert_eq!(seat.customer_gets("团体票打几折"), None);

    correct(Correction::Superseded("参观.md".into()));
    correct(Correction::Contact("请到一楼服务台".into()));
    assert_eq!(seat.customer_gets("几点闭馆"), None);
    assert!(seat.ask("转人工").reply.contains("一楼服务台"));
    assert_eq!(std::fs::read_dir(seat.home.path("museum")).unwrap().count(), 2);
}

#[test]
fn hiding_a_column_that_no_table_has_is_refused() {
    let seat = museum(&[("寄存.csv", "项目,价格,Shelf\n小柜,5元,甲\n大柜,10元,乙")]);
    let hide = |name: &str| Correction::Column(name.into(), ColumnRole::Private);
    let follow = |name| seat.desk.teacher().follow(&Instruction::Correct(hide(name)));
    assert!(follow("shelve").unwrap_err().to_string().contains("shelve"));
    follow("shelf").unwrap();
    assert_eq!(seat.desk.library().corrected().unwrap(), [hide("shelf")]);
}

#[test]
fn an_unlikely_entry_for_staff_does_not_keep_an_offer_from_customers() {
    let mut seat = museum(&[("内部.md", "## 值班怎么排？\n\n每周换一次班，带好工牌再进去。")]);
    let turn = seat.ask("可以带三脚架进去拍照吗");
    assert!(!turn.decision.choices().is_empty() && !turn.is_staff_only(), "{}", turn.reply);
}

#[test]
fn gaps_keep_places_apart_and_a_dismissed_one_can_be_restored() {
    let mut seat = museum(&[]);
    for question in ["成都有没有你们的分馆呢", "西安有没有你们的分馆呢", "成都有没有你们的分馆"]
    {
        seat.customer_gets(question);
    }
    let (backlog, teacher) = (seat.desk.backlog(), seat.desk.teacher());
    let counts =
        || backlog.gaps(&no_notices).unwrap().iter().map(|gap| gap.count).collect::<Vec<_>>();
    assert_eq!(counts(), [2, 1]);
    teacher.follow(&Instruction::Dismiss(backlog.gaps(&no_notices).unwrap().remove(0))).unwrap();
    assert_eq!(counts(), [1]);
    teacher.follow(&Instruction::Restore(backlog.dismissed().unwrap().remove(0))).unwrap();
    assert_eq!(counts(), [2, 1]);
}

#[test]
fn a_follow_up_is_shown_apart_from_its_topic() {
    let mut seat = museum(&[]);
    seat.ask("门票多少钱");
    let turn = seat.ask("那学生呢");
    seat.conversation.dislike(&turn.question, &turn.reply).unwrap();
    let gaps = seat.desk.backlog().gaps(&no_notices).unwrap();
    assert_eq!(
        gaps[0].wordings(),
        [t!("gaps.follow_up", message = "那学生呢", topic = "门票多少钱")]
    );
}

#[test]
fn a_row_and_a_column_name_one_cell_whatever_the_judge_makes_of_them() {
    let home = Home::new();
    home.write(
        "museum/分馆.csv",
        "分馆,电话,地址\n江北馆,020-5550101,沿江路\n城南馆,020-5550102,榕树街",
    );
    let mut seat =
        Seat::with(Flags { docs: Some(home.path("museum")), ..home.flags() }, None, home);
    seat.warm_up();
    assert!(seat.customer_gets("城南馆的电话").unwrap().contains("5550102"));
}

#[test]
fn bold_marks_around_a_product_of_figures_stay_out_of_the_answer() {
    let mut seat = museum(&[("寄存.md", "## 柜子多大？\n\n**内径40cm*60cm**，放得下背包。")]);
    assert_eq!(seat.customer_gets("柜子多大").unwrap(), "内径40cm*60cm，放得下背包。");
}
