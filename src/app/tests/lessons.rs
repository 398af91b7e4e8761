//! Whose words a lesson holds, and that none is lost or revived.

use super::*;
use crate::settings::Correction;

fn holds(home: &Home, words: &str) -> bool {
    let files =
        ignore::WalkBuilder::new(home.path("data")).standard_filters(false).build().flatten();
    files
        .filter_map(|file| std::fs::read(file.path()).ok())
        .any(|bytes| String::from_utf8_lossy(&bytes).contains(words))
}

#[test]
fn an_answered_gap_shows_one_question_and_its_other_wordings_go_with_their_writer() {
    let mut seat = Seat::support(None);
    for (user, question) in [
        ("甲", "可以分期付款买一台送给父母吗"),
        ("乙", "电话15700004417，可以分期付款买一台送给父母吗"),
    ] {
        seat.sit(user, Audience::Customer);
        seat.ask(question);
    }
    let desk = seat.desk.clone();
    let [gap] = &desk.backlog().gaps(&no_notices).unwrap()[..] else { unreachable!("one gap") };
    let typed = Typed { question: gap.public_question(), answer: "可以分三期。".into() };
    desk.teacher().follow(&Instruction::Answer(gap.clone(), typed)).unwrap();
    seat.sit("丙", Audience::Customer);
    let (turn, sheet) =
        (seat.ask("可以分期付款买一台送给父母吗"), desk.lesson_sheet().export().unwrap());
    assert!(
        turn.reply.contains("三期")
            && !format!("{turn:?}{}", String::from_utf8_lossy(&sheet)).contains("4417")
    );

    ["甲", "乙"].iter().for_each(|user| seat.application.erase(&user.parse().unwrap()).unwrap());
    assert!(!holds(&seat.home, "15700004417"));
    assert!(seat.ask("可以分期付款买一台送给父母吗").reply.contains("三期"));
}

#[test]
fn lessons_that_differ_in_a_point_are_two_and_no_wording_pushes_out_another() {
    let mut seat = Seat::support(None);
    let desk = seat.desk.clone();
    let (teacher, answers) =
        (desk.teacher(), [("2.5米的延长线有吗", "有。"), ("25米的延长线有吗", "没有。")]);
    answers.iter().for_each(|(question, answer)| teacher.answer(question, answer).unwrap());
    let wordings: Vec<String> = ('甲'..).take(70).map(|c| format!("{c}{c}咋整")).collect();
    wordings.iter().for_each(|wording| _ = teacher.source(wording, "120 天").unwrap());
    teacher.apply().unwrap();
    for (question, answer) in answers {
        seat.conversation.switch_to(None);
        assert_eq!(seat.ask(question).decision.answer(), Some(answer));
    }
    assert!(seat.ask(&wordings[0]).reply.contains("120"));
}

#[test]
fn an_export_holds_no_answer_that_has_gone_or_is_internal() {
    let seat = Seat::support(None);
    let promotion = seat.home.write("corpus/support/活动.md", "## 有优惠吗？\n\n本周半价。");
    seat.home.write("corpus/support/内部.md", "## 能让多少？\n\n最多两成。");
    let teacher = seat.desk.teacher();
    teacher.apply().unwrap();
    [("便宜不", "半价"), ("能少点不", "两成"), ("啥时候换", "120 天")]
        .iter()
        .for_each(|(wording, phrase)| _ = teacher.source(wording, phrase).unwrap());
    std::fs::remove_file(promotion).unwrap();
    teacher.apply().unwrap();
    let sheet = String::from_utf8(seat.desk.lesson_sheet().export().unwrap()).unwrap();
    assert_eq!(["半价", "两成", "120"].map(|text| sheet.contains(text)), [false, false, true]);
}

#[test]
fn a_restore_leaves_the_index_known_to_be_behind() {
    let seat = Seat::support(None);
    let (library, backup) = (seat.desk.library(), seat.home.path("b.db"));
    seat.application.back_up(&backup).unwrap();
    seat.desk.teacher().answer("能以旧换新吗", "能。").unwrap();
    seat.desk.teacher().apply().unwrap();
    assert!(!library.lacks_lessons());
    seat.application.restore(&backup).unwrap();
    assert!(library.lacks_lessons());
}

#[test]
fn a_pick_is_shown_and_can_be_undone() {
    let mut seat = Seat::support(None);
    seat.ask("多久更换");
    seat.ask("1");
    let (learned, teacher) = (seat.conversation.take_learned().unwrap(), seat.desk.teacher());
    assert!(learned.summary.contains("多久更换") && teacher.lessons().unwrap().len() == 1);
    teacher.undo(&learned).unwrap();
    assert_eq!(teacher.lessons().unwrap(), []);
}

#[test]
fn any_run_of_instructions_is_undone_in_reverse() {
    let (seat, mut random) = (Seat::support(None), fastrand::Rng::with_seed(5));
    let (teacher, library) = (seat.desk.teacher(), seat.desk.library());
    let state = || {
        let mut lessons = teacher.lessons().unwrap();
        lessons.sort_by_key(|lesson| lesson.question.clone());
        (lessons, library.corrected().unwrap())
    };
    let passage = seat.desk.browser().entries().unwrap().remove(0).entry.passage;
    let mut steps = Vec::new();
    for step in 0..25 {
        let [one, other] = [(); 2].map(|()| format!("{}号问题", random.u8(..3)));
        let (gap, typed) = (
            Gap::of_question(&one, None),
            Typed { question: other, answer: format!("第{step}稿") },
        );
        let instruction = match random.u8(..6) {
            0 => Instruction::Link(gap, passage.clone()),
            1 => Instruction::Rewrite(one, typed),
            2 => Instruction::Forget(one),
            3 => Instruction::Correct(Correction::Contact(typed.answer)),
            _ => Instruction::Answer(gap, typed),
        };
        steps.push((state(), teacher.follow(&instruction).unwrap()));
    }
    for (before, learned) in steps.into_iter().rev() {
        teacher.undo(&learned).unwrap();
        assert_eq!(state(), before);
    }
}

#[test]
fn a_colleagues_sheet_merges_once_and_replaces_nothing() {
    let (mine, mut theirs) = (Seat::support(None), Seat::support(None));
    mine.home.write("corpus/support/门店.md", "## 有门店吗？\n\n在青石巷。");
    let teacher = mine.desk.teacher();
    teacher.apply().unwrap();
    [("能刻字吗", "=能，限四个字。"), ("有赠品吗", "有。")]
        .iter()
        .for_each(|(q, a)| teacher.answer(q, a).unwrap());
    [("啥时候换", "120 天"), ("店在哪", "青石巷")]
        .iter()
        .for_each(|(q, p)| _ = teacher.source(q, p).unwrap());
    teacher.apply().unwrap();
    let sheet = mine.home.write("lessons.csv", mine.desk.lesson_sheet().export().unwrap());

    theirs.desk.teacher().answer("有赠品吗？", "没有。").unwrap();
    let merged = |added_count, known_count| Merged {
        added_count,
        known_count,
        unplaced: vec!["店在哪".into()],
    };
    assert_eq!(theirs.desk.lesson_sheet().import(&sheet).unwrap(), merged(2, 1));
    assert_eq!(theirs.desk.lesson_sheet().import(&sheet).unwrap(), merged(0, 3));
    theirs.home.write("corpus/support/手册.md", MANUAL.replace("120 天", "100 天"));
    theirs.desk.teacher().apply().unwrap();
    for (question, answer) in [("能刻字吗", "=能"), ("有赠品吗", "没有"), ("啥时候换", "100 天")]
    {
        theirs.conversation.switch_to(None);
        assert!(theirs.ask(question).decision.answer().unwrap().contains(answer), "{question}");
    }
}
