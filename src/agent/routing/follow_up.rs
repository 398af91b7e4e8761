//! Makes a follow-up stand alone, so that it can be searched.

use crate::passage::Passage;
use crate::text::words::{self, Class};
use crate::text::{self, markdown};
use crate::turn::{Intent, Turn};

/// Without a pronoun or the like, a longer message says enough to be a topic of its own.
const MAX_ELLIPTIC_CHARS: usize = 16;

#[derive(Debug, Default, PartialEq)]
pub struct FollowUp {
    pub query: String,
    pub except: Vec<Passage>,
    /// Whether the message itself says that it continues the topic.
    pub is_certain: bool,
}

pub fn resolve(
    message: &str,
    earlier: &[Turn],
    subjects_in: &dyn Fn(&str) -> Vec<String>,
) -> FollowUp {
    let alone = FollowUp { query: message.to_owned(), ..FollowUp::default() };
    // A "thank you" in between does not end a topic.
    let previous = earlier.iter().rev().find(|turn| turn.intent != Some(Intent::Chat));
    let Some(previous @ Turn { query: Some(topic), .. }) = previous else { return alone };
    let folded = text::fold(message);
    if regex!("^(对了|另外|顺便|换个|再问|还有个|还有一个|by the way|another)").is_match(&folded)
    {
        return alone;
    }
    let (own, kept) = (subjects_in(message), subjects_in(topic));

    let did_not_help = regex!(concat!(
        "(试|做|弄|照做|检查|清理|擦|洗|换|重启)(过|了).{0,8}(不行|没用|一样|照旧|老样子|这样|没好|不管用|没效果|没解决)|试过了|都试了",
        "|[过了].{0,6}(还是|仍然|依然|依旧|照样|还有|还在|还会)",
        "|(还是|仍然|依然|照样)(不|没|一样|这样|那样|老样子)|不管用|没效果|没解决|没有用|^没用|(别|其他|其它)的?(办法|方法|招|原因|可能)",
        "|still (not|does|won|no|the same)|(tried|did) (that|it|those|all)|(didn.t|did not) (work|help)|anything else",
    ));
    // "换了插座还是不行" reports a step that was tried. "换了电池还是不能开机" may be a new problem.
    let is_same_problem = || {
        let advice = text::fold(&previous.reply);
        own.iter().all(|subject| kept.contains(subject) || advice.contains(subject))
            || regex!(r"(不行|没用|一样|这样|那样|照旧|老样子|不管用|没效果|没好)[啊呀呢]?\W*$")
                .is_match(&folded)
    };
    if did_not_help.is_match(&folded) && is_same_problem() {
        let same_topic = earlier.iter().filter(|turn| turn.query.as_ref() == Some(topic));
        return FollowUp {
            query: topic.to_owned(),
            except: same_topic.flat_map(passages_given).collect(),
            is_certain: true,
        };
    }

    let joined = |context: &str, is_certain| FollowUp {
        query: format!("{} {message}", text::excerpt(context, 80)),
        except: Vec::new(),
        is_certain,
    };
    let has_pronoun = regex!(
        r"(^|[^其])它|这(个|种|东西|玩意|样)|那(个|种|东西|玩意)|两者|二者|\b(it|that|them|those)\b"
    )
    .is_match(&folded);
    if let Some(subject) = own.first() {
        // "那边刷呢" asks the last question again, about something else.
        let is_ellipsis = regex!(r"^(那么?)?.{1,12}呢\W*$|^(what|how) about").is_match(&folded)
            && !regex!("怎|什么|多|哪|为啥|如何").is_match(&folded);
        return match kept.first() {
            Some(old) if is_ellipsis && text::fold(topic).contains(old) => FollowUp {
                query: text::fold(topic).replace(old, subject),
                except: Vec::new(),
                is_certain: true,
            },
            Some(_) if regex!("^(那么?)?(它|两者|二者)").is_match(&folded) => {
                joined(&kept.join(" "), true)
            }
            _ => alone,
        };
    }
    let is_marked = has_pronoun
        || regex!(r"^(那|然后|还有|还要|具体|为什么\W*$|and |then )|呢\W*$").is_match(&folded);
    let is_elliptic = text::char_count(&folded) <= MAX_ELLIPTIC_CHARS && !names_something(&folded);
    if !is_marked && !is_elliptic {
        return alone;
    }
    // "怎么解决" needs the whole problem; "多久换一次" needs only the part.
    let is_about_problem =
        regex!("为什么|为啥|原因|解决|怎么办|咋办|处理|然后|具体|详细|严重|正常|避免|预防|why|fix")
            .is_match(&folded);
    let context =
        if kept.is_empty() || is_about_problem { topic.to_owned() } else { kept.join(" ") };
    joined(
        &context,
        is_marked && regex!(r"[?吗呢]|怎|什么|多|哪|几|啥|咋|how|what|why").is_match(&folded),
    )
}

/// Whether it has a noun beyond those that any follow-up might use.
fn names_something(folded: &str) -> bool {
    let general = regex!(
        "原因|办法|方法|步骤|时间|时候|价格|区别|例子|问题|情况|频率|周期|方式|好处|缺点|优点|作用|影响|意思|代码|工具|东西|地方|建议|正常|清|洗|换|修|保养|维护|处理|解决|注意|使用|安装|设置|操作"
    );
    words::words(folded).iter().any(|word| {
        word.class != Class::Other
            && text::char_count(word.text) > 1
            && !general.is_match(word.text)
    })
}

/// The passages whose steps the user has seen: quoted by the built-in engine, or cited by a model.
fn passages_given(turn: &Turn) -> impl Iterator<Item = Passage> {
    let is_given = |number: usize, passage: &Passage| match turn.engine.as_str() {
        crate::settings::BUILTIN => {
            turn.reply.contains(passage.body())
                || turn.reply.contains(&markdown::escape(passage.body()))
        }
        _ => number == 1 || turn.reply.contains(&format!("[{number}]")),
    };
    (1..)
        .zip(&turn.sources)
        .filter(move |(number, hit)| is_given(*number, &hit.passage))
        .map(|(_, hit)| hit.passage.clone())
}
