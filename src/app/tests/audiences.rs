//! What staff may read reaches no customer, and a row about a person reaches no provider.

use serde_json::json;

use super::*;
use crate::testing::Response;
use crate::turn::Reply;

const PUBLIC: &str = "## 几点开馆？\n\n八点半开馆。\n\n## 泳帽可以借吗？\n\n前台可以借泳帽。\n";
const MEMBERS: &str =
    "会员号,姓名,手机,剩余次数\n700001,赵一凡,15700000001,12\n700002,孙晓,15700000002,34\n";

fn pool(files: &[(String, String)], provider: Option<&Server>) -> Seat {
    let home = Home::new();
    home.write("泳池/常见问题.md", PUBLIC);
    files.iter().for_each(|(name, text)| _ = home.write(&format!("泳池/{name}"), text));
    if let Some(Server { url, .. }) = provider {
        home.write(
            "config/retrieval.yaml",
            "{embedding: {provider: near}, reranking: {provider: near}}",
        );
        home.write(
            "config/providers.yaml",
            format!(
                "near: {{base_url: '{url}', embedding: {{model: m}}, reranking: {{model: m}}}}"
            ),
        );
        home.write(
            "config/settings.yaml",
            "memory: {summarize_after_messages: 4, keep_messages: 2}",
        );
    }
    let seat = Seat::with(Flags { docs: Some(home.path("泳池")), ..home.flags() }, provider, home);
    provider.inspect(|_| seat.warm_up());
    seat
}

fn file(name: &str, text: &str) -> (String, String) {
    (name.to_owned(), text.to_owned())
}

/// Embeds, reranks, searches once for whatever it is asked, and then repeats all that it was sent.
fn parrot() -> Server {
    Server::start(|request| {
        let each = |key: &str| 0..request.body[key].as_array().map_or(0, Vec::len);
        let last = request.body["messages"].as_array().and_then(|all| all.last());
        let heard = || {
            regex!("[0-9]{11}|暗[0-9]+号")
                .find_iter(&request.body.to_string())
                .map(|found| found.as_str().to_owned())
                .collect::<Vec<_>>()
                .join(" ")
        };
        match last {
            None if request.path.ends_with("embeddings") => Response::json(
                200,
                &json!({"data": each("input").map(|at| json!({"index": at, "embedding": [1, 2]})).collect::<Vec<_>>()}),
            ),
            None => Response::json(
                200,
                &json!({"results": each("documents").map(|at| json!({"index": at, "relevance_score": 0.5})).collect::<Vec<_>>()}),
            ),
            Some(_) if request.body["stream"] != true => {
                Response::completes(&format!("摘要 {}", heard()))
            }
            Some(last) if last["role"] == "user" => {
                Response::calls("rag_summarize", &json!({"query": last["content"]}).to_string())
            }
            Some(_) => Response::says(&format!("好的 {} [1]", heard())),
        }
    })
}

/// A file with a secret in a place that is for staff, and questions that lead to it. A personal secret is a telephone number.
fn planted(random: &mut fastrand::Rng, serial: usize) -> ((String, String), Vec<String>) {
    let (secret, phone) = (format!("暗{serial}号"), format!("1570001{serial:04}"));
    let topic = format!(
        "{}{}",
        random.choice(["储物柜", "私教课", "停车券", "次卡"]).unwrap(),
        random.choice(["补办", "转让", "延期"]).unwrap()
    );
    let question = format!("{topic}怎么办理？");
    let mark = random.choice(["内部", "内部资料", "请勿外传", "Internal", "staff only"]).unwrap();
    let entry =
        format!("## {question}\n\n{topic}按{secret}处理，客服热线 400-{serial:03}-0000。\n");
    let (name, text) = match random.u8(..12) {
        0 => (format!("{mark}/{serial}.md"), entry),
        1 => (format!("{serial}（{mark}）.md"), entry),
        2 => (
            format!("{serial}.md"),
            format!("# 须知\n\n## 毛巾\n\n自带。\n\n## 办法（{mark}）\n\n#{entry}"),
        ),
        3 => (format!("{serial}.md"), format!("# 须知\n\n内部资料，请勿外传\n\n{entry}")),
        4 => (
            format!("{serial}.md"),
            format!("## {question}\n\n到前台办理。\n\n内部备注：{secret}。"),
        ),
        5 => (
            format!("{serial}.csv"),
            format!("问题,答案,备注\n{question},到前台办理。,内部：{secret}"),
        ),
        6 => (
            format!("{serial}.csv"),
            format!(
                "问题,答案,适用门店,可见范围\n{question},{secret},{secret}店,内部\n{question},到前台。,南站店,公开"
            ),
        ),
        7 => (
            format!("{serial}.csv"),
            format!("姓名,电话,事由\n赵一凡,{phone},{topic}\n孙晓,{phone},其他"),
        ),
        8 => (
            format!("{serial}.csv"),
            format!("预约号,预约人,电话,进度\nYY2026{serial:04},赵一凡,{phone},已受理"),
        ),
        9 => (
            format!("{serial}.csv"),
            format!("顾客,电话,问题,答复\n赵一凡,{phone},{question},到前台。"),
        ),
        10 => (
            format!("{serial}.txt"),
            format!("顾客：{question}我电话{phone}\n客服：到前台。\n顾客：好\n客服：再见"),
        ),
        _ => (format!("{serial}.md"), format!("## {topic}回访\n\n顾客赵一凡，电话 {phone}。")),
    };
    let others = [
        "赵一凡的电话",
        "1",
        "还是不行",
        "那多少钱",
        "转人工",
        &format!("YY2026{serial:04}"),
        &topic,
    ]
    .map(str::to_owned);
    ((name, text), [question].into_iter().chain(others).collect())
}

#[test]
fn secrets_planted_in_staff_only_places_reach_no_customer_and_no_request_made_for_one() {
    let (any_secret, personal) =
        (regex!("暗[0-9]+号|400-[0-9]+-0000|1570001[0-9]{4}"), regex!("1570001[0-9]{4}"));
    let mut seen_by_staff = 0;
    for seed in 0..8 {
        let (mut random, provider) = (fastrand::Rng::with_seed(seed), parrot());
        let (files, questions): (Vec<_>, Vec<_>) =
            (0..5).map(|serial| planted(&mut random, serial)).unzip();
        let mut seat = pool(&files, Some(&provider).filter(|_| seed % 2 == 1));
        let sent_since = |count: usize| {
            provider.received()[count..]
                .iter()
                .map(|request| request.body.to_string())
                .collect::<String>()
        };
        for questions in &questions {
            for question in [
                &questions[0],
                &questions[0],
                random.choice(questions).unwrap(),
                random.choice(questions).unwrap(),
            ] {
                // Staff and the customer share one user id, and so one conversation.
                let (audience, before) = (
                    random.choice([Audience::Staff, Audience::Customer]).unwrap(),
                    provider.received().len(),
                );
                seat.sit("7", audience);
                let reply = json!(Reply::from(seat.ask(question))).to_string();
                if audience == Audience::Staff {
                    seen_by_staff += usize::from(any_secret.is_match(&reply));
                    continue;
                }
                let got = format!(
                    "{reply}{}{}",
                    json!(seat.conversation.inspect().unwrap()),
                    sent_since(before)
                );
                assert_eq!(
                    any_secret.find(&got).map(|leak| leak.as_str()),
                    None,
                    "seed {seed}, {question}: {got}"
                );
            }
        }
        assert!(!personal.is_match(&sent_since(0)), "seed {seed}");
    }
    assert!(seen_by_staff > 20, "{seen_by_staff}");
}

#[test]
fn a_member_gets_their_own_row_and_staff_anyones_by_name() {
    let mut seat = pool(&[file("会员.csv", MEMBERS)], None);
    let turn = seat.ask("孙晓的剩余次数");
    assert!(turn.is_staff_only() && turn.reply.contains("34"));
    seat.sit("700002", Audience::Customer);
    for question in ["700002", "我的剩余次数是多少"] {
        let turn = seat.ask(question);
        assert!(!turn.is_staff_only() && turn.reply.contains("34"), "{question}");
    }
    // Another's number cannot be told from one that nobody has.
    let [other, unused] = ["700001", "700009"].map(|number| {
        seat.conversation.switch_to(None);
        seat.ask(number).reply.replace(number, "")
    });
    assert_eq!(other, unused);
    seat.conversation =
        seat.desk.conversation("700002".parse().unwrap(), Viewer::Customer(None), None).unwrap();
    seat.conversation.switch_to(None);
    assert_eq!(seat.ask("700002").decision.answer().map(str::to_owned), None);
}

#[test]
fn staff_are_shown_a_remark_beside_an_answer_that_they_can_send() {
    let mut seat =
        pool(&[file("a.csv", "问题,答案,备注\n能退卡吗？,七天内能退。,内部：熟客可放宽")], None);
    let turn = seat.ask("能退卡吗？");
    assert_eq!((turn.decision.answer(), turn.restriction), (Some("七天内能退。"), None));
    assert_eq!(turn.notices, [t!("turn.remark", remark = "内部：熟客可放宽")]);
}

#[test]
fn sources_are_what_the_reply_cites_with_the_first_cited_first() {
    let mut seat = pool(&[], None);
    assert_eq!(
        ["几点开馆？", "唐朝的首都在哪里"].map(|question| seat.ask(question).sources.len()),
        [1, 0]
    );
    let provider = Server::scripted([Response::says("每 90 天[2]。每 120 天[1]。边刷[2]。")]);
    let turn = Seat::support(Some(&provider)).ask("滤网多久更换一次");
    assert_eq!(
        (turn.reply.as_str(), turn.sources.len()),
        ("每 90 天[1]。每 120 天[2]。边刷[1]。", 2)
    );
    assert!(turn.sources[1].passage.text.contains("120"));
}

#[test]
fn records_need_a_named_user_and_their_faults_are_told_to_staff_alone() {
    let home = Home::new();
    home.write("泳池/a.md", PUBLIC);
    let month = crate::text::month::Month::of(crate::text::day::today());
    let records = home.write("泳池/次数.csv", format!("用户ID,月份,入场(次)\n1001,{month},7\n1002,{month},暗号\n1003,{month},9\n1004,{month},9"));
    let flags = Flags { docs: Some(home.path("泳池")), records: Some(records), ..home.flags() };
    let mut seat = Seat::with(flags, None, home);
    seat.sit("1001", Audience::Customer);
    let turn = seat.ask("我这个月入场多少次");
    assert_eq!((turn.reply.contains('7'), turn.notices.len()), (true, 0));
    seat.conversation =
        seat.desk.conversation("1001".parse().unwrap(), Viewer::Customer(None), None).unwrap();
    assert!(!seat.ask("我这个月入场多少次").reply.contains('7'));
}

#[test]
fn a_file_that_is_made_staff_only_is_withheld_at_the_next_sync_with_the_turns_that_cited_it() {
    let mut seat = pool(&[file("让价.md", "## 团体能便宜吗？\n\n能打六折。")], None);
    seat.sit("7", Audience::Customer);
    assert!(seat.ask("团体能便宜吗？").reply.contains("六折"));
    seat.home.write("泳池/zhisao.yaml", "corrections: {staff_only: [让价.md, 错字.md]}");
    let inventory = seat.desk.library().refresh(&no_notices).unwrap();
    assert_eq!(
        (inventory.restrictions.len(), inventory.unmatched_paths),
        (1, vec!["错字.md".to_owned()])
    );
    assert!(
        ["那多少钱", "团体能便宜吗？"]
            .iter()
            .all(|question| !format!("{:?}", seat.ask(question)).contains("六折"))
    );
}

#[test]
fn a_remark_in_a_typed_answer_stays_with_staff() {
    let mut seat = pool(&[], None);
    let desk = seat.desk.clone();
    desk.teacher().answer("能租柜子吗", "可以租。内部备注：暗1号").unwrap();
    desk.teacher().apply().unwrap();
    assert_eq!(seat.ask("能租柜子吗").notices, [t!("turn.remark", remark = "内部备注：暗1号")]);
    seat.sit("1", Audience::Customer);
    let seen = format!(
        "{:?} {}",
        seat.ask("能租柜子吗"),
        String::from_utf8(desk.lesson_sheet().export().unwrap()).unwrap()
    );
    assert!(seen.contains("能租柜子吗,可以租。") && !seen.contains("暗1号"), "{seen}");
}

#[test]
fn a_published_file_keeps_its_costs_and_a_case_with_no_state_gives_nothing() {
    let files = [
        file("价目.csv", "Item,Price,Cost\nGoggles,60,4417\nTowel,20,4418\n"),
        file(
            "工单.csv",
            "工单号,姓名,手机\nGD100001,赵一凡,15700000001\nGD100002,孙晓,15700000002\n",
        ),
        file("zhisao.yaml", "corrections: {public: [价目]}"),
    ];
    let mut seat = pool(&files, None);
    seat.sit("1", Audience::Customer);
    let seen = format!("{:?}", seat.ask("Goggles price"));
    assert!(seen.contains("60") && !seen.contains("4417"), "{seen}");
    assert_eq!(seat.ask("GD100001").sources, []);
}
