use super::*;
use crate::testing::Home;
use crate::turn::{Decision, Intent, Reason, Turn, Verdict};

fn owner(user: &str, assistant: &str) -> Owner {
    Owner { user: user.parse().unwrap(), assistant: assistant.to_owned() }
}

fn turn(question: &str) -> Turn {
    Turn { question: question.to_owned(), reply: "答".to_owned(), ..Turn::default() }
}

fn titles(memory: &Memory, owner: &Owner, containing: &str) -> Vec<String> {
    memory
        .conversations(owner, crate::audience::Audience::Staff, containing)
        .unwrap()
        .into_iter()
        .map(|conversation| conversation.title)
        .collect()
}

#[test]
fn each_user_and_assistant_has_its_own_conversations_after_a_restart() {
    let home = Home::new();
    let owners = [owner("1", "support"), owner("2", "support"), owner("1", "study")];
    let memory = Memory::open(&home.path("data")).unwrap();
    let (first, _) = memory.save_turn(&owners[0], None, &turn("甲")).unwrap();
    // Naming somebody else's conversation does not add to it.
    memory.save_turn(&owners[1], Some(first), &turn("乙")).unwrap();
    memory.save_turn(&owners[2], None, &turn("丙")).unwrap();
    drop(memory);

    let memory = Memory::open(&home.path("data")).unwrap();
    assert_eq!(owners.each_ref().map(|owner| titles(&memory, owner, "")), [["甲"], ["乙"], ["丙"]]);
    assert_eq!(
        memory
            .transcript(&owners[0], first)
            .unwrap()
            .into_iter()
            .map(|saved| saved.turn)
            .collect::<Vec<_>>(),
        [turn("甲")]
    );
}

#[test]
fn conversations_are_searched_as_plain_text_in_any_turn() {
    let (home, owner) = (Home::new(), owner("1", "support"));
    let memory = Memory::open(&home.path("data")).unwrap();
    let (first, _) = memory.save_turn(&owner, None, &turn("甲")).unwrap();
    memory.save_turn(&owner, Some(first), &turn("HEPA 剩 5%")).unwrap();
    memory.save_turn(&owner, None, &turn("乙")).unwrap();
    assert_eq!(titles(&memory, &owner, ""), ["乙", "甲"]);
    assert_eq!(["hepa", "%"].map(|wanted| titles(&memory, &owner, wanted)), [["甲"], ["甲"]]);
}

#[test]
fn an_erased_user_leaves_no_bytes_behind_and_others_stay() {
    let (home, gone, kept) = (Home::new(), owner("user-gone", "support"), owner("2", "support"));
    let memory = Memory::open(&home.path("data")).unwrap();
    memory.save_turn(&gone, None, &turn("secret question")).unwrap();
    let city = "INSERT INTO cities VALUES (?, ?, 'secret city')";
    memory.connection().execute(city, gone.key()).unwrap();
    memory.save_turn(&kept, None, &turn("乙")).unwrap();
    assert_eq!(memory.check().unwrap(), 1);
    memory.erase(&gone.user).unwrap();
    for file in ignore::Walk::new(home.path("data")).flatten().filter(|file| file.path().is_file())
    {
        let bytes = std::fs::read(file.path()).unwrap();
        assert!(!regex!("secret|user-gone").is_match(&String::from_utf8_lossy(&bytes)));
    }
    assert_eq!(titles(&memory, &kept, ""), ["乙"]);
}

#[test]
fn gaps_are_the_unsure_and_the_disliked() {
    let (home, owner) = (Home::new(), owner("1", "support"));
    let memory = Memory::open(&home.path("data")).unwrap();
    let save = |question, reason| {
        let verdict = match reason {
            Reason::NotCovered => Verdict::Decline { unknown: None },
            Reason::Unsure => Verdict::Offer { claims: Vec::new(), entries: Vec::new() },
            _ => Verdict::answer(Vec::new()),
        };
        let turn = Turn {
            intent: Some(Intent::SEARCH),
            decision: Decision { verdict, reason, ..Decision::default() },
            ..turn(question)
        };
        memory.save_turn(&owner, None, &turn).unwrap().1
    };
    save("甲", Reason::LikelyMatch);
    save("乙", Reason::NotCovered);
    save("丙", Reason::Unsure);
    memory.rate(save("丁", Reason::LikelyMatch), false).unwrap();
    let listed = || {
        memory
            .gaps("support")
            .unwrap()
            .into_iter()
            .filter(|gap| !gap.is_dismissed)
            .map(|gap| (gap.question, gap.kind))
            .collect::<Vec<_>>()
    };
    assert_eq!(
        listed(),
        [
            ("丁".into(), GapKind::Disliked),
            ("丙".into(), GapKind::Uncertain),
            ("乙".into(), GapKind::NotCovered)
        ]
    );
    let (before, target) = (listed(), Target::Answer("戊".into()));
    let edits = [
        Edit::Dismiss { question: "丙？".into(), is_dismissed: true },
        Edit::Teach(Lesson::new("丁".into(), target, None)),
    ];
    let undoing = memory.edit("support", &edits).unwrap();
    assert_eq!(listed(), [("乙".into(), GapKind::NotCovered)]);
    memory.edit("support", &undoing).unwrap();
    assert_eq!(listed(), before);
}

#[test]
fn a_database_from_a_later_version_is_refused_and_left_alone() {
    let (home, owner) = (Home::new(), owner("1", "support"));
    let memory = Memory::open(&home.path("data")).unwrap();
    memory.save_turn(&owner, None, &turn("甲")).unwrap();
    memory.connection().pragma_update(None, "user_version", 99).unwrap();
    let error = Memory::open(&home.path("data")).err().unwrap();
    assert_eq!(
        error.to_string(),
        t!("memory.unreadable", path = home.path("data/users.db").display())
    );
    assert_eq!(titles(&memory, &owner, ""), ["甲"]);
}

#[test]
fn a_turn_that_cannot_be_decoded_is_kept_and_the_others_load() {
    let (home, owner) = (Home::new(), owner("1", "support"));
    let memory = Memory::open(&home.path("data")).unwrap();
    let (id, _) = memory.save_turn(&owner, None, &turn("甲")).unwrap();
    memory.connection().execute("UPDATE turns SET record = '{'", []).unwrap();
    memory.save_turn(&owner, Some(id), &turn("乙")).unwrap();
    let turns = memory.transcript(&owner, id).unwrap();
    assert_eq!(
        (&turns[0].turn.notices, &turns[1].turn),
        (&vec![t!("memory.bad_turn")], &turn("乙"))
    );
    assert_eq!(titles(&memory, &owner, ""), ["乙"]);
}

#[test]
fn an_erase_that_a_reader_holds_up_is_an_error() {
    let (home, owner) = (Home::new(), owner("1", "support"));
    let [memory, other] = [(); 2].map(|()| Memory::open(&home.path("data")).unwrap());
    memory.save_turn(&owner, None, &turn("甲")).unwrap();
    other.connection().execute_batch("BEGIN; SELECT count(*) FROM turns").unwrap();
    memory.connection().busy_timeout(std::time::Duration::ZERO).unwrap();
    assert_eq!(memory.erase(&owner.user).unwrap_err().to_string(), t!("erase.busy"));
}

#[test]
fn seven_daily_copies_are_kept() {
    let home = Home::new();
    let memory = Memory::open(&home.path("data")).unwrap();
    for day in 1..=9 {
        copies::rotate(&memory.connection(), &home.path("data"), jiff::civil::date(2026, 1, day))
            .unwrap();
    }
    assert_eq!(copies::list(&home.path("data")).len(), 7);
}

#[test]
fn copies_from_a_wrong_clock_push_out_none_of_the_others() {
    let home = Home::new();
    let memory = Memory::open(&home.path("data")).unwrap();
    let later = (1..=8).map(|day| jiff::civil::date(2031, 1, day));
    for day in later.chain([jiff::civil::date(2026, 3, 1), jiff::civil::date(2026, 3, 2)]) {
        copies::rotate(&memory.connection(), &home.path("data"), day).unwrap();
    }
    let exists = |day| home.path(&format!("data/backups/daily-{day}.db")).exists();
    assert_eq!(
        ["2026-03-01", "2026-03-02", "2031-01-08", "2031-01-01"].map(exists),
        [true, true, true, false]
    );
}

#[test]
fn a_daily_copy_that_failed_is_not_tried_at_the_next_turn() {
    let home = Home::new();
    let (memory, today) =
        (Memory::open(&home.path("data")).unwrap(), jiff::civil::date(2026, 1, 1));
    std::fs::remove_dir(home.path("data/backups")).unwrap();
    let obstacle = home.write("data/backups", "");
    copies::rotate_unless_failing(&memory.connection(), &home.path("data"), today);
    std::fs::remove_file(obstacle).unwrap();
    copies::rotate_unless_failing(&memory.connection(), &home.path("data"), today);
    assert_eq!(copies::list(&home.path("data")).len(), 0);
}

#[test]
fn a_backup_replaces_an_earlier_one_and_no_other_file() {
    let home = Home::new();
    let (memory, notes) =
        (Memory::open(&home.path("data")).unwrap(), home.write("notes.md", "mine"));
    assert!(memory.back_up(&notes).is_err());
    assert_eq!(std::fs::read_to_string(notes).unwrap(), "mine");
    (0..2).for_each(|_| memory.back_up(&home.path("b.db")).unwrap());
}

#[test]
fn numbers_that_a_restore_hands_out_again_reach_nothing_of_their_new_user() {
    let (home, first, second) = (Home::new(), owner("1", "support"), owner("2", "support"));
    let memory = Memory::open(&home.path("data")).unwrap();
    memory.back_up(&home.path("b.db")).unwrap();
    let (conversation, old_turn) = memory.save_turn(&first, None, &turn("甲")).unwrap();
    Memory::restore(&home.path("data"), &home.path("b.db")).unwrap();
    assert_eq!(memory.save_turn(&second, None, &turn("乙")).unwrap().0, conversation);

    assert!(!memory.save_summary(0, old_turn, "甲的摘要").unwrap());
    assert_eq!(memory.recent(&first, conversation).unwrap().saved, []);
    memory.delete_turn(old_turn).unwrap();
    memory.delete_conversation(&first, conversation).unwrap();
    assert_eq!(titles(&memory, &second, ""), ["乙"]);
}

#[cfg(unix)]
#[test]
fn a_database_that_goes_while_it_is_open_takes_no_turn_and_no_restore() {
    let (home, owner) = (Home::new(), owner("1", "support"));
    let memory = Memory::open(&home.path("data")).unwrap();
    memory.save_turn(&owner, None, &turn("甲")).unwrap();
    memory.back_up(&home.path("b.db")).unwrap();
    std::fs::remove_file(home.path("data/users.db")).unwrap();
    assert!(memory.save_turn(&owner, None, &turn("乙")).is_err());
    let restore = || Memory::restore(&home.path("data"), &home.path("b.db"));
    assert_eq!(restore().unwrap_err().to_string(), t!("backup.in_use"));
    drop(memory);
    restore().unwrap();
    assert_eq!(titles(&Memory::open(&home.path("data")).unwrap(), &owner, ""), ["甲"]);
}

#[test]
fn a_loss_is_told_of_until_it_is_restored() {
    let (home, open) = (Home::new(), |home: &Home| Memory::open(&home.path("data")));
    open(&home).unwrap().check().unwrap();
    std::fs::remove_file(home.path("data/users.db")).unwrap();
    assert!(open(&home).is_err() && open(&home).is_ok() && open(&home).is_ok());
    assert!(Memory::loss_notice(&home.path("data")).unwrap().contains("before-loss"));
    Memory::restore(&home.path("data"), &loss::unrestored_copy(&home.path("data")).unwrap())
        .unwrap();
    assert_eq!(Memory::loss_notice(&home.path("data")), None);
}

#[test]
fn those_who_wait_for_a_person_are_listed_first_until_staff_open_them() {
    let home = Home::new();
    let memory = Memory::open(&home.path("data")).unwrap();
    let owners = ["甲", "乙", "丙"].map(|user| owner(user, "support"));
    let ids =
        owners.each_ref().map(|owner| memory.save_turn(owner, None, &Turn::default()).unwrap().0);
    memory.hand_off(ids[0], crate::turn::Escalation::Danger, None).unwrap();
    memory.hand_off(ids[1], crate::turn::Escalation::Requested, None).unwrap();
    let listed = || {
        memory
            .customers("support", 9)
            .unwrap()
            .iter()
            .map(|each| each.user.as_str())
            .collect::<String>()
    };
    assert_eq!((listed(), memory.waiting_count("support").unwrap()), ("甲乙丙".into(), 2));
    memory.attend(&owners[0]).unwrap();
    assert_eq!((listed(), memory.waiting_count("support").unwrap()), ("乙丙甲".into(), 1));
}
