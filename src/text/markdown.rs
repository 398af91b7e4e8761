//! Markdown as this application reads it, and text made safe to put into it.

use std::collections::HashSet;

use comrak::nodes::{AstNode, ListType, NodeValue};
use comrak::{Arena, Options};

use super::{one_line, printable};

/// Deeper nesting is flattened by those who walk a document, so that none can exhaust the stack.
pub const MAX_DEPTH: usize = 24;

pub fn parse<'a>(arena: &'a Arena<'a>, source: &str) -> &'a AstNode<'a> {
    let mut options = Options::default();
    options.extension.table = true;
    // Strikethrough stays off: Chinese writes ranges as 3~6, and two of them would be read as one.
    // Without this, `**注意：**正文` keeps its asterisks.
    options.extension.cjk_friendly_emphasis = true;
    comrak::parse_document(arena, source, &options)
}

/// One line that renders as exactly this text: no emphasis, link, HTML, table cell or block.
pub fn escape(text: &str) -> String {
    let line = one_line(&printable(text));
    let line = regex!(r"[\\`*_\[\]|~#]").replace_all(&line, r"\$0");
    let line = line.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    let line = regex!(r"^[-+=]").replace(&line, r"\$0");
    regex!(r"^(\d+)([.)])(\s|$)").replace(&line, r"$1\$2$3").into_owned()
}

/// The same for text of several lines, in which a numbered line stays a list item.
pub fn escape_lines(text: &str) -> String {
    let line = |line: &str| match regex!(r"^(\d{1,3}\. )(.*)").captures(line) {
        Some(item) => format!("{}{}", &item[1], escape(&item[2])),
        None => escape(line),
    };
    text.lines().map(line).collect::<Vec<_>>().join("  \n")
}

/// Keeps the formatting of untrusted Markdown, but shows its HTML and images as text, so that
/// opening an export runs and fetches nothing.
pub fn defuse(source: &str) -> String {
    let is_active = |value: &NodeValue| match value {
        NodeValue::Link(link) => !regex!("(?i)^(https?://|mailto:|[^:]*$)").is_match(&link.url),
        other => matches!(
            other,
            NodeValue::HtmlBlock(_) | NodeValue::HtmlInline(_) | NodeValue::Image(_)
        ),
    };
    let disarm = |line: &str| line.replace('<', "&lt;").replace("![", "!\\[");
    let disarm = |line: &str| {
        regex!(r"\]\((\s*[^h\s]|h[^t])").replace_all(&disarm(line), r"\]($1").into_owned()
    };
    let once = rewrite_lines(&printable(source), is_active, disarm);
    // Escaping a block of HTML can turn code after it into text. Then no line is trusted.
    let has_active = |text: &str| {
        parse(&Arena::new(), text).descendants().any(|node| is_active(&node.data().value))
    };
    let safe = if has_active(&once) { disarm(&once).replace('[', "&#91;") } else { once };
    // Other viewers would strike out what stands between two ranges.
    let has_tilde =
        |value: &NodeValue| matches!(value, NodeValue::Text(text) if text.contains('~'));
    let in_range = regex!(r"([0-9][^\s`~\\]{0,2} ?)~( ?[0-9])");
    closed(rewrite_lines(&safe, has_tilde, |line| {
        in_range.replace_all(line, r"$1\~$2").into_owned()
    }))
}

/// Rewrites each line that holds part of a wanted node.
fn rewrite_lines(
    source: &str,
    is_wanted: impl Fn(&NodeValue) -> bool,
    rewrite: impl Fn(&str) -> String,
) -> String {
    let arena = Arena::new();
    let wanted = parse(&arena, source).descendants().filter(|node| is_wanted(&node.data().value));
    let spans = wanted.map(|node| node.data().sourcepos);
    let numbers: HashSet<usize> =
        spans.flat_map(|span| span.start.line..=span.end.line.max(span.start.line)).collect();
    let lines = (1..).zip(source.split('\n')).map(|(number, line)| {
        if numbers.contains(&number) { rewrite(line) } else { line.to_owned() }
    });
    lines.collect::<Vec<_>>().join("\n")
}

/// A reply that was stopped inside a code block must not swallow what follows it.
fn closed(source: String) -> String {
    let arena = Arena::new();
    let last = parse(&arena, &format!("{source}\n\nmore")).last_child();
    match last.map(|node| node.data().value.clone()) {
        Some(NodeValue::CodeBlock(open)) => {
            let fence = char::from(open.fence_char).to_string().repeat(open.fence_length);
            format!("{source}\n{fence}")
        }
        _ => source,
    }
}

/// The text without markup or citation marks, fit to paste into a chat application.
pub fn to_plain(source: &str) -> String {
    let arena = Arena::new();
    let mut plain = String::new();
    write_plain(parse(&arena, source), 0, &mut plain);
    regex!(r"\n{3,}").replace_all(plain.trim(), "\n\n").into_owned()
}

fn write_plain<'a>(node: &'a AstNode<'a>, depth: usize, out: &mut String) {
    if depth > MAX_DEPTH {
        return out.push_str(&text_of(node));
    }
    let value = &node.data().value;
    match value {
        NodeValue::Text(text) => out.push_str(&regex!(r" ?\[\d{1,2}\]").replace_all(text, "")),
        NodeValue::Code(code) => out.push_str(&code.literal),
        NodeValue::CodeBlock(block) => out.push_str(&block.literal),
        NodeValue::HtmlInline(html) => out.push_str(html),
        NodeValue::HtmlBlock(html) => out.push_str(&html.literal),
        NodeValue::SoftBreak | NodeValue::LineBreak => out.push('\n'),
        NodeValue::TableCell if node.previous_sibling().is_some() => out.push_str("  "),
        _ => {}
    }
    for (position, child) in node.children().enumerate() {
        if let NodeValue::List(list) = value {
            out.push_str(&match list.list_type {
                ListType::Ordered => format!("{}. ", list.start + position),
                ListType::Bullet => "· ".to_owned(),
            });
        }
        write_plain(child, depth + 1, out);
    }
    if let NodeValue::Link(link) = value
        && !out.ends_with(link.url.as_str())
    {
        out.push_str(&format!(" ({})", link.url));
    }
    if value.block() && !matches!(value, NodeValue::TableCell) {
        if !out.ends_with('\n') {
            out.push('\n');
        }
        if depth == 1 {
            out.push('\n');
        }
    }
}

/// All the text below a node, without recursion.
pub fn text_of<'a>(node: &'a AstNode<'a>) -> String {
    let piece = |node: &'a AstNode<'a>| match &node.data().value {
        NodeValue::Text(text) => Some(text.to_string()),
        NodeValue::Code(code) => Some(code.literal.clone()),
        NodeValue::CodeBlock(block) => Some(block.literal.clone()),
        _ => None,
    };
    node.descendants().filter_map(piece).collect()
}

pub fn code_blocks(source: &str) -> Vec<String> {
    let arena = Arena::new();
    let blocks = parse(&arena, source).descendants().filter_map(|node| match &node.data().value {
        NodeValue::CodeBlock(block) => Some(block.literal.clone()),
        _ => None,
    });
    blocks.collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escaped_text_parses_back_as_one_paragraph_of_itself() {
        let pieces = [
            "#", " ", "*", "_", "`", "<b>", "[a](b)", "!", "|", "-", "1.", "2)", ">", "&amp;",
            "\\", "~", "\n", "滤网", "=", "+",
        ];
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..2000 {
            let text: String = (0..6).map(|_| pieces[random.usize(..pieces.len())]).collect();
            let arena = Arena::new();
            let root = parse(&arena, &escape(&text));
            let is_plain = |node: &AstNode| {
                matches!(node.data().value, NodeValue::Paragraph | NodeValue::Text(_))
            };
            assert!(root.descendants().skip(1).all(is_plain), "{text:?}");
            assert_eq!(text_of(root), one_line(&text));
        }
    }

    #[test]
    fn html_and_images_are_defused_and_code_is_left_alone() {
        let source = "**好** <img src=x> ![a](http://b)\n\n<script>\nx</script>\n\n```\na<b>\n```";
        let expected = "**好** &lt;img src=x> !\\[a](http://b)\n\n&lt;script>\nx&lt;/script>\n\n```\na<b>\n```";
        assert_eq!(defuse(source), expected);
    }

    #[test]
    fn a_script_link_is_defused_and_a_web_link_is_kept() {
        assert_eq!(
            defuse("[a](javascript:x) [b](https://c)"),
            "[a\\](javascript:x) [b](https://c)"
        );
        assert_eq!(defuse("[a]\n\n[a]: javascript:x"), "&#91;a]\n\n&#91;a]: javascript:x");
    }

    #[test]
    fn no_defused_text_has_live_html_or_swallows_what_follows() {
        let pieces =
            ["<div>", "<b>", "```", "~~~~", "`", "\n", "\n\n", "![a](b)", "> ", "- ", "字"];
        let mut random = fastrand::Rng::with_seed(2);
        for _ in 0..3000 {
            let text: String = (0..9).map(|_| pieces[random.usize(..pieces.len())]).collect();
            let arena = Arena::new();
            let root = parse(&arena, &format!("{}\n\nnext", defuse(&text)));
            let is_live = |node: &AstNode| {
                use NodeValue::{HtmlBlock, HtmlInline, Image};
                matches!(node.data().value, HtmlBlock(_) | HtmlInline(_) | Image(_))
            };
            assert!(!root.descendants().any(is_live), "{text:?}");
            assert_eq!(text_of(root.last_child().unwrap()), "next", "{text:?}");
        }
    }

    #[test]
    fn ranges_keep_their_tildes() {
        let source = "每3~6个月更换，每周清理2~3次";
        assert_eq!(to_plain(source), source);
        assert_eq!(defuse(source), r"每3\~6个月更换，每周清理2\~3次");
    }

    #[test]
    fn plain_text_has_no_markup_or_citations() {
        let source = "## 步骤\n\n**注意：**先断电 [1]。\n\n1. 取出`尘盒`\n2. 晾干[2]\n\n- 完成";
        assert_eq!(to_plain(source), "步骤\n\n注意：先断电。\n\n1. 取出尘盒\n2. 晾干\n\n· 完成");
    }
}
