//! API keys that were pasted where a message goes.

use std::borrow::Cow;

pub const MASK: &str = "***";

/// Masks what has a well-known key's shape, and any long token that is labelled as a key.
pub fn without_keys(text: &str) -> Cow<'_, str> {
    let keys = regex!(concat!(
        r"(?-u:\b)(?:(?:sk|pk|rk)[-_]|hf_|gh[pos]_|gsk_|xai-|AIza)[A-Za-z0-9_-]{20,}",
        r"|(?-u:\b)[0-9a-f]{32}\.[A-Za-z0-9]{16}(?-u:\b)",
        r#"|(?<label>(?i:api[ _-]?key|_key|token|secret|bearer|[密秘][钥鑰])["']?\s*(?:[=:：是为]|is)?\s*["']?)"#,
        r"(?<value>[A-Za-z0-9._+/=-]{16,})",
    ));
    keys.replace_all(text, |found: &regex::Captures| match found.name("value") {
        // Without a digit, it is a long word or a placeholder.
        Some(value) if !value.as_str().contains(|c: char| c.is_ascii_digit()) => {
            found[0].to_owned()
        }
        Some(_) => format!("{}{MASK}", &found["label"]),
        None => MASK.to_owned(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_are_masked_and_other_long_tokens_are_not() {
        let key = "a1".repeat(16);
        assert_eq!(without_keys(&format!("用sk-{key}报错")), "用***报错");
        assert_eq!(without_keys(&format!("OTHER_API_KEY=\"{key}\"")), "OTHER_API_KEY=\"***\"");
        assert_eq!(without_keys(&format!("我的密钥是 {key}")), "我的密钥是 ***");
        for text in [
            "OTHER_API_KEY=put-your-own-key-here",
            "单号 20260101000011112222",
            "task-force-of-the-northern-district",
        ] {
            assert_eq!(without_keys(text), text);
        }
    }
}
