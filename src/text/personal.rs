//! The shapes of what identifies a person: numbers, addresses and names. Each takes normalised text.

use std::ops::Range;

use super::{char_count, is_han};

/// The commonest family names, which nine in ten people in China have.
const FAMILY_NAMES: &str = "王李张刘陈杨黄赵吴周徐孙马朱胡郭何林高罗郑梁谢宋唐许邓韩冯曹彭曾肖田董潘袁蔡蒋余于杜叶程魏苏吕丁任卢姚沈钟姜崔谭陆范汪廖石金韦贾夏付方邹熊白孟秦邱侯江尹薛闫雷龙黎史陶贺毛段郝顾龚邵万覃武钱戴严莫孔向常汤康易乔赖文施洪辛柯庄";

/// A mobile number in mainland China, Taiwan or the United Kingdom, whole or masked.
pub fn has_mobile(text: &str) -> bool {
    regex!(r"(?:^|[^0-9A-Za-z])(?:(?:\+?86[- ]?)?1[3-9][0-9][- ]?[0-9*]{4}[- ]?[0-9]{4}|09[0-9]{2}[- ]?[0-9]{3}[- ]?[0-9]{3}|(?:0|\+44 ?)7[0-9]{3} ?[0-9]{6})(?:[^0-9]|$)").is_match(text)
}

/// Any telephone number that is written with its area code.
pub fn has_telephone(text: &str) -> bool {
    has_mobile(text) || regex!(r"(?:^|[^0-9A-Za-z-])(?:\+[0-9]{1,3}[-. ]?[0-9 ()-]{8,}|0[0-9]{2,3}[- ][0-9]{3,4} ?[0-9]{4}|\(?[0-9]{3}\)?[-. ][0-9]{3}[-. ][0-9]{4})(?:[^0-9]|$)").is_match(text)
}

/// A number that only an organisation has: toll-free, or a Chinese landline with its area code.
pub fn has_office_line(text: &str) -> bool {
    !has_mobile(text) && regex!(r"(?:^|[^0-9-])(?:1-)?(?:[48]00[- ]?[0-9]{3,4}[- ]?[0-9]{3,4}|\(?0[0-9]{2,3}[-) ] ?[0-9]{7,8})").is_match(text)
}

pub fn has_email(text: &str) -> bool {
    regex!(r"[A-Za-z0-9._*-]+@[A-Za-z0-9-]+\.[A-Za-z]").is_match(text)
}

/// A resident identity card's number, or a US social security number.
pub fn has_identity_number(text: &str) -> bool {
    regex!(r"(?:^|[^0-9A-Za-z-])(?:[1-8][0-9]{5}(?:19|20)[0-9]{2}(?:0[1-9]|1[0-2])[0-3][0-9]{4}[0-9Xx]|[0-9]{3}-[0-9]{2}-[0-9]{4})(?:[^0-9-]|$)").is_match(text)
}

pub fn has_street_address(text: &str) -> bool {
    regex!(r"(?i)[路街巷弄道村]\s?[0-9]+\s?号|[0-9]\s?(?:栋|幢|号楼|单元)\s?[0-9]|小区\s?[0-9]|(?-u:\b)[0-9]+[a-z]? (?:[a-z]+ ){1,3}(?:street|st|road|rd|avenue|ave|lane|ln|drive|dr|way|close|court|blvd)(?-u:\b)").is_match(text)
}

pub fn has_contact(text: &str) -> bool {
    has_telephone(text) || has_email(text) || has_identity_number(text) || has_street_address(text)
}

/// Where a text gives a number, a mailbox, an address or a name with its title that may be someone's
/// own. A toll-free line is no one's.
pub fn details_in(text: &str) -> Vec<Range<usize>> {
    let numbers =
        regex!(r"(?:\+|\()?[A-Za-z]{0,4}[0-9](?:[0-9*]|[) .-]{1,2}[0-9*]{3}){4,}[0-9Xx]?");
    let is_private = |number: &str| {
        let digits = number.replace(|c: char| !c.is_ascii_digit() && c != '*', "");
        digits.len() >= 7
            && !regex!("^1?[48]00[0-9]{7}$").is_match(&digits)
            && !regex!(r"^(19|20)[0-9]{2}-(19|20)[0-9]{2}$").is_match(number)
    };
    let others = regex!(concat!(
        r"[A-Za-z0-9._*+-]+@[A-Za-z0-9-]+(?:\.[A-Za-z0-9-]+)+",
        r"|(?:\p{Han}{2,3}[省市区县镇])*\p{Han}{2,4}(?:[路街巷弄道村]\s?[0-9]+\s?号|小区\s?[0-9]+)(?:[0-9A-Za-z-]|号楼|单元|[栋幢室层])*",
        r"|[0-9]+\s?(?:栋|幢|号楼|单元)\s?[0-9](?:[0-9A-Za-z-]|单元|[室层])*",
        r"|(?i:(?-u:\b)[0-9]+[a-z]? (?:[a-z]+ ){1,3}(?:street|st|road|rd|avenue|ave|lane|ln|drive|dr|close|court|blvd)(?-u:\b))",
        r"|(?-u:\b)(?:Mrs?|Ms|Miss|Dr|Dear|Hi|Hello)\.?(?: [A-Z][a-z]+){1,2}",
    ));
    let titled = regex!(r"\p{Han}{1,3}?(?:先生|女士|小姐|同学|老师|师傅|经理|阿姨)");
    let from_family_name = |found: regex::Match| {
        let start = found.as_str().find(|c| FAMILY_NAMES.contains(c))?;
        Some(found.start() + start..found.end())
    };
    (numbers.find_iter(text).filter(|number| is_private(number.as_str())))
        .chain(others.find_iter(text))
        .map(|found| found.range())
        .chain(titled.find_iter(text).filter_map(from_family_name))
        .collect()
}

/// Whether the whole text could be a person's name. So could many a product's.
pub fn may_be_name(text: &str) -> bool {
    let is_chinese = (2..=4).contains(&char_count(text))
        && text.chars().all(|c| is_han(c) || c == '*')
        && text.starts_with(|c| FAMILY_NAMES.contains(c));
    is_chinese
        || regex!(r"^(?:(?:Mrs?|Ms|Dr)\.? )?[A-Z][a-z]+,?(?: [A-Z][A-Za-z'.-]*){1,2}$")
            .is_match(text)
}

/// A question without the clauses in which its writer says who or where they are.
pub fn without_details(question: &str) -> String {
    let numbers = regex!(r"[A-Za-z0-9._-]+@[A-Za-z0-9.-]+|[A-Za-z]{0,4}[0-9][0-9 *-]{5,}[0-9Xx]");
    let tells = |clause: &str| {
        let clause = super::normalize(clause);
        let introduction = regex!(r"(?:我是|本人)(\p{Han}{2,3})").captures(&clause);
        numbers.is_match(&clause)
            || has_contact(&clause)
            || introduction.is_some_and(|parts| may_be_name(&parts[1]))
            || regex!(r"我(?:叫|姓|住|家住|家在)|(?:名字|姓名|地址|微信号?)(?:是|叫|:)|(?i:my (?:name|address) is|i live (?:at|in))|(?:I am|I'm|[Tt]his is) [A-Z]").is_match(&clause)
    };
    let clauses = regex!(r"(?:[^,，。;；!！.\s]|\.\S|\s[A-Za-z0-9])+[,，。;；!！.\s]*");
    // What follows a question mark stands apart, unless the question itself tells.
    let parts = clauses.find_iter(question).flat_map(|clause| {
        let parts: Vec<&str> = clause.as_str().split_inclusive(['?', '？']).collect();
        if tells(parts[0]) { vec![clause.as_str()] } else { parts }
    });
    let (told, rest): (Vec<&str>, Vec<&str>) = parts.partition(|part| tells(part));
    match rest.concat().trim_end_matches([',', '，', ';', '；', ' ']) {
        _ if told.is_empty() => question.to_owned(),
        rest if char_count(rest) > 3 => rest.to_owned(),
        // With no pause to part them, only the numbers can be told from the question.
        _ => numbers.replace_all(question, "…").into_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_question_loses_what_its_writer_says_of_themselves() {
        for (written, kept) in [
            ("我是赵一凡，电话15700001234，座位可以换吗？", "座位可以换吗？"),
            ("座位可以换吗 我住梧桐路12号", "座位可以换吗"),
            ("I'm Dana Reyes, dana@example.org. Can I change seats?", "Can I change seats?"),
            ("座位可以换吗？我电话15700001234", "座位可以换吗？"),
            ("15700001234能换座位吗", "…能换座位吗"),
            ("我是会员，1.5米的孩子要票吗", "我是会员，1.5米的孩子要票吗"),
        ] {
            assert_eq!(without_details(written), kept);
        }
    }

    #[test]
    fn order_numbers_and_dates_are_no_ones_contact() {
        for text in ["SF13800001234", "2026-03-01 10:00", "202603010001234567", "3号窗口"] {
            assert!(!has_contact(text), "{text}");
        }
        for text in
            ["157 0000 1234", "157****1234", "(212) 555-0142", "11010519900307123X", "4 Mill Lane"]
        {
            assert!(has_contact(text), "{text}");
        }
    }
}
