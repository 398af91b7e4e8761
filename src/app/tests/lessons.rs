//! Whose words a lesson holds, and that none is lost or revived.

use super::*;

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
    let [gap] = &desk.teacher().gaps(&no_notices).unwrap()[..] else { unreachable!("one gap") };
    desk.teacher()
        .settle(
            gap,
            &Verdict::Answer {
                question: gap.public_question(), answer: "可以分三期。".into()
            },
        )
        .unwrap();
    seat.sit("丙", Audience::Customer);
    let (turn, sheet) = (seat.ask("可以分期付款买一台送给父母吗"), desk.teacher().sheet().unwrap());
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
    let sheet = String::from_utf8(teacher.sheet().unwrap()).unwrap();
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
