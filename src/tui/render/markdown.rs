//! Markdown as styled lines.

use comrak::Arena;
use comrak::nodes::{AstNode, ListType, NodeValue};
use ratatui::style::Style;
use ratatui::text::{Line, Span};

use super::look::Look;
use super::wrap::{prefixed, wrap};
use super::{code, table};
use crate::text::markdown::{self, MAX_DEPTH};
use crate::tui::theme::Theme;

/// Below this, indenting further would leave no room for words.
const MIN_COLUMNS: usize = 8;

pub fn render(source: &str, source_count: usize, look: &Look) -> Vec<Line<'static>> {
    let arena = Arena::new();
    Renderer { theme: &look.theme, source_count }.blocks(
        markdown::parse(&arena, source),
        look.columns,
        true,
    )
}

struct Renderer<'t> {
    theme: &'t Theme,
    source_count: usize,
}

impl Renderer<'_> {
    fn blocks<'a>(
        &self,
        parent: &'a AstNode<'a>,
        columns: usize,
        is_spaced: bool,
    ) -> Vec<Line<'static>> {
        if columns < MIN_COLUMNS || parent.ancestors().nth(MAX_DEPTH).is_some() {
            return wrap(&[Span::raw(markdown::text_of(parent))], columns);
        }
        let mut lines = Vec::new();
        for block in parent.children() {
            lines.extend((is_spaced && !lines.is_empty()).then(Line::default));
            lines.extend(self.block(block, columns));
        }
        lines
    }

    fn block<'a>(&self, node: &'a AstNode<'a>, columns: usize) -> Vec<Line<'static>> {
        let theme = self.theme;
        let bar = Span::styled("│ ", theme.border);
        match &node.data().value {
            NodeValue::Heading(heading) => {
                let style = if heading.level == 1 {
                    theme.contrast.bold().underlined()
                } else {
                    theme.accent.bold()
                };
                wrap(&self.inlines(node, style), columns)
            }
            NodeValue::List(list) => {
                let mut lines = Vec::new();
                for (position, item) in node.children().enumerate() {
                    let mark = if list.list_type == ListType::Ordered {
                        format!("{}. ", list.start + position)
                    } else {
                        "• ".to_owned()
                    };
                    let mark = Span::styled(mark, theme.accent);
                    let mut body = self.blocks(item, columns.saturating_sub(mark.width()), false);
                    body.resize(body.len().max(1), Line::default());
                    lines.extend(prefixed(body, &mark, &Span::raw(" ".repeat(mark.width()))));
                }
                lines
            }
            NodeValue::BlockQuote => prefixed(self.blocks(node, columns - 2, true), &bar, &bar),
            NodeValue::CodeBlock(block) => {
                let lines = code::highlight(&block.literal, &block.info, theme);
                prefixed(
                    lines.iter().flat_map(|spans| wrap(spans, columns - 2)).collect(),
                    &bar,
                    &bar,
                )
            }
            NodeValue::Table(layout) => {
                let cells = |(at, row): (usize, &'a AstNode<'a>)| {
                    let style = if at == 0 { Style::new().bold() } else { Style::new() };
                    row.children().map(|cell| self.inlines(cell, style)).collect()
                };
                table::render(
                    &node.children().enumerate().map(cells).collect::<Vec<_>>(),
                    &layout.alignments,
                    columns,
                    theme,
                )
            }
            NodeValue::ThematicBreak(_) => vec![Line::styled("─".repeat(columns), theme.border)],
            NodeValue::HtmlBlock(html) => wrap(&[Span::raw(html.literal.trim_end())], columns),
            _ => wrap(&self.inlines(node, Style::new()), columns),
        }
    }

    fn inlines<'a>(&self, parent: &'a AstNode<'a>, style: Style) -> Vec<Span<'static>> {
        if parent.ancestors().nth(2 * MAX_DEPTH).is_some() {
            return vec![Span::styled(markdown::text_of(parent), style)];
        }
        let mut spans = Vec::new();
        for node in parent.children() {
            match &node.data().value {
                NodeValue::Text(text) => spans.extend(self.with_citations(text, style)),
                NodeValue::Code(code) => {
                    spans.push(Span::styled(code.literal.clone(), style.patch(self.theme.warning)))
                }
                NodeValue::HtmlInline(html) => spans.push(Span::styled(
                    if regex!("(?i)^<br ?/?>$").is_match(html) {
                        "\n".to_owned()
                    } else {
                        html.clone()
                    },
                    style,
                )),
                // In chat, a line break is meant as one.
                NodeValue::SoftBreak | NodeValue::LineBreak => spans.push(Span::raw("\n")),
                NodeValue::Strong(_) => spans.extend(self.inlines(node, style.bold())),
                // Terminals slant Chinese badly, or not at all.
                NodeValue::Emph(_) => {
                    spans.extend(self.inlines(node, style.patch(self.theme.dim).italic()))
                }
                NodeValue::Link(link) | NodeValue::Image(link) => {
                    spans.extend(self.inlines(node, style.underlined()));
                    spans.extend(
                        (markdown::text_of(node) != link.url)
                            .then(|| Span::styled(format!(" ({})", link.url), self.theme.dim)),
                    );
                }
                _ => spans.extend(self.inlines(node, style)),
            }
        }
        spans
    }

    fn with_citations(&self, text: &str, style: Style) -> Vec<Span<'static>> {
        let is_real = |mark: &regex::Match| {
            mark.as_str()
                .trim_matches(['[', ']'])
                .parse()
                .is_ok_and(|number| (1..=self.source_count).contains(&number))
        };
        let (mut spans, mut done) = (Vec::new(), 0);
        for mark in regex!(r"\[[0-9]{1,2}\]").find_iter(text).filter(is_real) {
            spans.push(Span::styled(text[done..mark.start()].to_owned(), style));
            spans.push(Span::styled(mark.as_str().to_owned(), self.theme.accent));
            done = mark.end();
        }
        spans.push(Span::styled(text[done..].to_owned(), style));
        spans
    }
}
