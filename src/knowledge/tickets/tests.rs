//! Exports as help desks make them. The names in them are made-up strings.

use super::*;
use crate::settings::Inferences;
use crate::testing::Home;

fn imported(name: &str, contents: impl AsRef<[u8]>) -> Result<Vec<[String; 2]>> {
    let home = Home::new();
    let (path, settings) = (home.write(name, contents), home.settings());
    let reader = Reader::new(&settings, &Inferences::default(), None)?;
    let exchanges = read(&path, &reader, &Words::load(&settings.resources)?)?;
    Ok(exchanges.into_iter().map(|each| [each.question, each.answer]).collect())
}

#[test]
fn only_solved_tickets_are_read_however_the_sheet_was_saved() {
    let sheet = "三月工单导出,,,\n\n客户,咨询内容,解决方案,工单状态\n\
        子丑,寄存柜打不开,长按开门键5秒。,已完成\n寅卯,能寄存冰鲜吗,不能。,未解决\n辰巳,钥匙丢了,已处理,已关闭\n";
    let expected = [["寄存柜打不开", "长按开门键5秒。"]];
    assert_eq!(imported("a.csv", sheet).unwrap(), expected);
    assert_eq!(
        imported("a.csv", encoding_rs::GBK.encode(&sheet.replace(',', ";")).0).unwrap(),
        expected
    );
}

#[test]
fn no_name_number_or_address_is_left() {
    let sheet = "提交人,问题,答复\n\
        午未,我是午未，电话15700001234，钥匙能邮寄吗,赵女士您好，钥匙可以邮寄，运费到付。已告知午未（１５７００００１２３４）。\n\
        申酉,发票寄到哪里,发票会在三个工作日内用挂号信寄到梧桐路12号3栋201。有疑问请拨400-000-1234。\n";
    assert_eq!(
        imported("a.csv", sheet).unwrap(),
        [
            ["钥匙能邮寄吗", "钥匙可以邮寄，运费到付。"],
            ["发票寄到哪里", "发票会在三个工作日内用挂号信[…]。有疑问请拨400-000-1234。"]
        ]
    );
    let english = "Requester,Subject,Description,Resolution,Status\n\
        Abc Xyz,Locker,Can I keep a locker overnight?,\"Hi Abc, lockers may be kept for 3 nights. Mail abc@example.org.\",Solved\n";
    assert_eq!(
        imported("a.csv", english).unwrap(),
        [["Can I keep a locker overnight?", "lockers may be kept for 3 nights."]]
    );
}

#[test]
fn a_chat_gives_the_answers_that_helped() {
    let log = "顾客：在吗\n客服：您好，在的\n顾客：柜门卡住了\n客服：请重新扫码。\n顾客：还是不行\n客服：稍等，我查一下\n\
        顾客：好的\n客服：请按住柜门再扫码。\n顾客：可以了，谢谢\n客服：不客气\n顾客：能开发票吗\n客服：稍等\n";
    let expected = [["柜门卡住了", "请按住柜门再扫码。"]];
    assert_eq!(imported("chat.txt", log).unwrap(), expected);
    let table = format!("发送人,消息内容\n{}", log.replace('：', ","));
    assert_eq!(imported("chat.csv", table).unwrap(), expected);
}

#[test]
fn a_file_of_another_kind_is_told_which_columns_were_looked_for() {
    let error = imported("a.csv", "品名,单价\n大柜,8\n小柜,5\n").unwrap_err().to_string();
    assert!(error.contains("问题描述") && error.contains("处理结果"), "{error}");
}
