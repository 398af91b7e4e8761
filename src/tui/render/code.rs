//! Syntax highlighting in the theme's own colours.

use std::sync::LazyLock;

use ratatui::style::Style;
use ratatui::text::Span;
use syntect::easy::ScopeRegionIterator;
use syntect::parsing::{ParseState, Scope, ScopeStack, SyntaxSet};

use crate::tui::theme::Theme;

/// A streaming block is highlighted anew in each frame, so only its start is.
const MAX_HIGHLIGHTED_BYTES: usize = 3000;

static SYNTAXES: LazyLock<SyntaxSet> = LazyLock::new(SyntaxSet::load_defaults_newlines);

pub fn preload() {
    highlight("def f(): return 'x' # y\n", "python", &Theme::new(None));
}

/// The spans of each line.
pub fn highlight(code: &str, language: &str, theme: &Theme) -> Vec<Vec<Span<'static>>> {
    let syntax =
        language.split([' ', ',']).next().and_then(|name| SYNTAXES.find_syntax_by_token(name));
    let mut parser = syntax.map(ParseState::new);
    let mut byte_count = 0;
    let mut scopes = ScopeStack::new();
    let spans_of = |line: &str| {
        byte_count += line.len();
        if byte_count > MAX_HIGHLIGHTED_BYTES {
            return vec![Span::raw(line.trim_end_matches('\n').to_owned())];
        }
        let changes = parser
            .as_mut()
            .and_then(|parser| parser.parse_line(line, &SYNTAXES).ok())
            .unwrap_or_default();
        let regions = ScopeRegionIterator::new(&changes, line).map(|(words, change)| {
            let style = scopes.apply(change).ok().and_then(|()| {
                scopes.as_slice().iter().rev().find_map(|scope| style_of(*scope, theme))
            });
            Span::styled(words.trim_end_matches('\n').to_owned(), style.unwrap_or_default())
        });
        regions.collect()
    };
    code.split_inclusive('\n').map(spans_of).collect()
}

fn style_of(scope: Scope, theme: &Theme) -> Option<Style> {
    match scope.build_string().split('.').next()? {
        "comment" => Some(theme.dim),
        "string" => Some(theme.good),
        "constant" => Some(theme.warning),
        "keyword" | "storage" => Some(theme.contrast),
        "entity" | "support" => Some(theme.accent),
        _ => None,
    }
}
