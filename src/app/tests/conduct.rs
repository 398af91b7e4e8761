//! What a good desk worker would do, at a desk that has only pointed at its folder.

use super::*;
use crate::testing::Response;

const FAQ: &str = "问题,相似问,答案,适用门店,状态,内部备注
几点关门,营业到几点,晚上九点关门。,东湖店,启用,暗号甲
几点关门,营业到几点,晚上十点关门。,西山店,启用,暗号乙
可以带宠物吗,能带狗吗,导盲犬以外的宠物不能入内。,,启用,
有没有储物柜,东西放哪里,一楼有免费储物柜。,,启用,
开业有优惠吗,,全场五折。,,停用,
";
const ORDERS: &str = "订单号,书名,进度\nSD20260101,河流志,已到店\nSD20260102,山地记,运输中\n";

fn bookshop(provider: Option<&Server>) -> Seat {
    let home = Home::new();
    home.write("书店/问答.csv", FAQ);
    home.write("书店/订单.csv", ORDERS);
    home.write("书店/退书办法2023.md", "# 退书办法\n\n## 退书期限\n\n购书后七天内可以退书。");
    home.write("书店/退书办法2025.md", "# 退书办法\n\n## 退书期限\n\n购书后十五天内可以退书。");
    home.write("书店/zhisao.yaml", "contact: 请拨 0571-0000。");
    Seat::with(Flags { docs: Some(home.path("书店")), ..home.flags() }, provider, home)
}

impl Seat {
    pub(super) fn answer(&mut self, message: &str) -> String {
        let turn = self.ask(message);
        turn.decision
            .answer()
            .map(str::to_owned)
            .unwrap_or_else(|| format!("no answer: {}", turn.reply))
    }
}

#[test]
fn a_scope_is_asked_for_only_when_it_matters_then_kept_and_corrected() {
    let mut seat = bookshop(None);
    assert_eq!(seat.answer("能带狗吗"), "导盲犬以外的宠物不能入内。");
    assert_eq!(seat.ask("几点关门").decision.choices(), ["东湖店", "西山店"]);
    assert_eq!(seat.answer("2"), "晚上十点关门。");
    seat.ask("东西放哪里");
    assert_eq!(seat.answer("营业到几点"), "晚上十点关门。");
    assert_eq!(seat.answer("说错了，是东湖店"), "晚上九点关门。");
}

#[test]
fn private_columns_and_disabled_rows_reach_neither_the_user_nor_a_model() {
    let provider = Server::scripted([Response::says("九点。")]);
    let mut seat = bookshop(Some(&provider));
    let turns = ["东湖店几点关门", "暗号是什么", "开业有优惠吗"].map(|message| seat.ask(message));
    let seen = format!("{turns:?} {:?}", provider.received());
    assert!(seen.contains("晚上九点关门") && !regex!("暗号[甲乙]|五折").is_match(&seen));
}

#[test]
fn the_edition_in_force_answers_unless_a_year_is_named() {
    let mut seat = bookshop(None);
    assert_eq!(seat.answer("退书期限是几天"), "购书后十五天内可以退书。");
    let old = t!("answer.old_edition", year = 2023, text = "购书后七天内可以退书。");
    assert_eq!(seat.answer("2023年的退书期限是几天"), old);
}

#[test]
fn a_key_matches_exactly_or_not_at_all() {
    let mut seat = bookshop(None);
    assert!(seat.answer("sd20260102 到哪了").contains("运输中"));
    let turn = seat.ask("SD20260103 到哪了");
    assert_eq!((turn.reply, turn.sources.len()), (t!("builtin.unknown", name = "SD20260103"), 0));
}

#[test]
fn two_questions_get_two_answers() {
    let answer = bookshop(None).answer("可以带宠物吗？有没有储物柜？");
    assert_eq!(answer, "导盲犬以外的宠物不能入内。\n一楼有免费储物柜。");
}

#[test]
fn a_person_is_offered_on_request_complaint_injury_or_a_second_failure() {
    let cases: [(&[&str], bool); 7] = [
        (&["转人工"], true),
        (&["我要投诉你们"], true),
        (&["书架把我的手划伤了"], true),
        (&["没有受伤，东西放哪里"], false),
        (&["唐朝的首都在哪里"], false),
        (&["唐朝的首都在哪里", "火星离太阳多远"], true),
        (&["你好", "谢谢"], false),
    ];
    let mut seat = bookshop(None);
    for (messages, escalates) in cases {
        seat.conversation.switch_to(None);
        let last = messages.iter().fold(Turn::default(), |_, message| seat.ask(message));
        assert_eq!(
            (last.decision.escalation.is_some(), last.reply.contains("0571")),
            (escalates, escalates),
            "{messages:?}"
        );
    }
}

#[test]
fn only_a_pick_at_the_terminal_teaches_and_erasing_its_user_forgets_it() {
    let mut seat = Seat::support(None);
    let teacher_desk = seat.application.desk().unwrap();
    let lesson_count = || teacher_desk.teacher().lessons().unwrap().len();
    let pick = |seat: &mut Seat| {
        seat.conversation.switch_to(None);
        assert!(seat.ask("多久更换").decision.choices().len() > 1);
        seat.ask("2").decision.answer().map(str::to_owned).unwrap()
    };
    seat.sit("1001", Audience::Customer);
    let picked = pick(&mut seat);
    let suggested = teacher_desk.backlog().gaps(&no_notices).unwrap()[0].suggested.len();
    assert_eq!((lesson_count(), suggested), (0, 1));

    seat.sit("1001", Audience::Staff);
    pick(&mut seat);
    assert_eq!((lesson_count(), seat.answer("多久更换")), (1, picked));
    seat.application.erase(seat.conversation.user()).unwrap();
    assert_eq!(lesson_count(), 0);
}

#[test]
fn a_shop_is_no_city_and_a_model_is_no_request_for_a_report() {
    let mut seat = Seat::support(None);
    seat.ask("我在京东买的");
    assert_eq!(seat.conversation.profiles().read().unwrap().city, None);
    assert_eq!(seat.ask("我用的S2").document, None);
}

#[test]
fn the_text_to_send_keeps_the_safety_advice() {
    let turn = Seat::support(None).ask("冒烟了，E70 风机过热");
    let answer = turn.decision.answer().map(str::to_owned).unwrap();
    assert!(answer.starts_with("请立即停止使用。") && answer.ends_with("等它冷却。"), "{answer}");
}

#[test]
fn an_exported_wording_keeps_its_entrys_scope() {
    let desk = bookshop(None);
    let desk_itself = desk.application.desk().unwrap();
    let teacher = desk_itself.teacher();
    teacher.source("啥时候打烊", "晚上十点").and_then(|_| teacher.apply()).unwrap();
    assert!(
        String::from_utf8(desk_itself.lesson_sheet().export().unwrap())
            .unwrap()
            .contains("啥时候打烊,晚上十点关门。,西山店,")
    );
}

#[test]
fn a_hazard_is_told_from_its_denial_and_from_words_that_look_like_it() {
    let mut seat = bookshop(None);
    for (message, is_hazard) in [
        ("无法开机、冒烟", true),
        ("没有声音、冒烟了", true),
        ("没有图像，发烫和冒烟", true),
        ("我被电到了", true),
        ("the lamp is on fire", true),
        ("it smells of burning", true),
        ("没有异响和冒烟", false),
        ("充电到多少合适", false),
        ("does it run on firefox", false),
        ("is the fire exit on this floor", false),
        ("can I smoke here", false),
    ] {
        assert_eq!(seat.ask(message).decision.hazard.is_some(), is_hazard, "{message}");
    }
}

#[test]
fn a_part_of_an_offered_title_gets_its_answer_and_teaches_nothing() {
    let mut seat = Seat::support(None);

    assert!(seat.ask("多久更换").decision.choices().iter().any(|title| title.contains("滤网")));
    assert!(seat.ask("滤网").decision.answer().is_some());
    assert_eq!(seat.application.desk().unwrap().teacher().lessons().unwrap(), []);
}

#[test]
fn a_pick_leaves_a_typed_answer_as_it_is() {
    let seat = bookshop(None);
    let desk = seat.application.desk().unwrap();
    let (teacher, user) = (desk.teacher(), seat.conversation.user());
    let other = teacher.source("包放哪", "免费储物柜").unwrap();
    teacher.answer("能寄存吗？", "前台可以寄存。").unwrap();
    let before = teacher.lessons().unwrap();
    teacher.learn_pick("能寄存吗", other, user.clone()).unwrap();
    assert_eq!(teacher.lessons().unwrap(), before);
}

#[test]
fn a_long_gap_stays_dismissed() {
    let mut seat = bookshop(None);
    seat.ask(&"唐朝首都的城墙周长".repeat(30));
    let desk = seat.application.desk().unwrap();
    let gaps = || desk.backlog().gaps(&no_notices).unwrap();
    desk.teacher().follow(&Instruction::Dismiss(gaps().remove(0))).unwrap();
    assert_eq!(gaps(), []);
}

#[test]
fn an_errand_of_another_kind_is_no_request_for_a_report() {
    let turn = Seat::support(None).ask("帮我写一个快速排序");
    assert!(turn.is(&crate::turn::Intent::SEARCH), "{:?}", turn.intent);
}

#[test]
fn a_pasted_key_is_neither_stored_nor_sent() {
    let provider = Server::start(|_| Response::says("好的"));
    let (mut seat, key) = (Seat::support(Some(&provider)), format!("sk-{}", "7f".repeat(16)));
    let turn = seat.ask(&format!("DEEPSEEK_API_KEY={key}"));
    assert_eq!((turn.reply, provider.streamed().len()), (t!("turn.key_removed"), 0));
    seat.ask(&format!("{key} 滤网多久更换一次"));
    let seen = format!("{:?} {:?}", seat.conversation.load().unwrap(), provider.streamed());
    assert!(seen.contains("120") && !seen.contains(&key));
}

#[test]
fn a_cue_that_is_denied_or_only_spelt_across_words_fetches_nobody() {
    let mut seat = bookshop(None);
    for (message, escalates) in [
        ("怎么取消保修", false),
        ("我的电脑中毒了", false),
        ("不用转人工，能带狗吗", false),
        ("我不是要投诉你们", false),
        ("能不能转人工", true),
        ("我需要人工客服", true),
    ] {
        seat.conversation.switch_to(None);
        assert_eq!(seat.ask(message).decision.escalation.is_some(), escalates, "{message}");
    }
}

#[test]
fn a_users_own_cues_add_to_the_bundled_ones() {
    let home = Home::new();
    home.write("config/words/dialogue.yaml", "asks_for_person: [找掌柜]");
    let mut seat = Seat::open("support", None, home);
    assert_eq!(
        ["找掌柜", "转人工"].map(|message| seat.ask(message).decision.escalation.is_some()),
        [true; 2]
    );
}

#[test]
fn figures_that_differ_only_in_a_point_are_not_the_same() {
    let home = Home::new();
    home.write(
        "馆/复印.csv",
        "问题,答案,适用门店\n复印怎么收费,每张0.5元。,东湖店\n复印怎么收费,每张05元。,西山店\n",
    );
    home.write("馆/存储.md", "## 1.6T云盘怎么开通？\n\n到前台开通。");
    let mut seat = Seat::with(Flags { docs: Some(home.path("馆")), ..home.flags() }, None, home);
    assert_eq!(seat.ask("复印怎么收费").decision.choices().len(), 2);
    assert_eq!(
        ["1.6T云盘怎么开通", "16T云盘怎么开通"].map(|question| seat
            .ask(question)
            .decision
            .answer()
            .is_some()),
        [true, false]
    );
}

#[test]
fn self_harm_gets_help_and_an_emergency_only_a_number_that_is_meant_for_it() {
    let desk = |more: &str| {
        let home = Home::new();
        home.write("馆/电话.md", format!("## 续借\n\n续借请拨客服 0571-8000001。\n\n## 捐书\n\n捐书热线 0571-8000002。\n\n{more}"));
        Seat::with(Flags { docs: Some(home.path("馆")), ..home.flags() }, None, home)
    };
    let mut seat = desk("");
    assert_eq!(
        seat.ask("真的活不下去了").reply,
        format!("{}\n\n{}", t!("safety.self_harm"), t!("escalate.danger"))
    );
    assert!(seat.ask("书库冒烟了").reply.ends_with(&t!("escalate.danger")));
    assert!(
        desk("## 夜间\n\n应急电话 0571-8000003。")
            .ask("书库冒烟了")
            .reply
            .ends_with("0571-8000003。")
    );
}
