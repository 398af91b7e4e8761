//! A document as one HTML file that fetches nothing and runs nothing.

use std::fmt::Write;

use anyhow::Result;
use comrak::nodes::NodeValue;
use comrak::{Arena, Options};

use crate::text::locale::Language;
use crate::text::{self, markdown};
use crate::turn::{Chart, Document};

const STYLE: &str = include_str!("report.css");
// A chart's drawing area, in the units of its `viewBox`.
const WIDTH: f64 = 320.0;
const TOP: f64 = 18.0;
const HEIGHT: f64 = 100.0;

pub fn write(document: &Document) -> Result<String> {
    let (arena, mut options) = (Arena::new(), Options::default());
    options.render.escape = true;
    let root = markdown::parse(&arena, &markdown::defuse(&document.markdown));
    let figures = document.charts.iter().map(figure).collect::<Result<String>>()?;
    let mut charts =
        (!figures.is_empty()).then(|| format!("<div class=\"charts\">{figures}</div>\n"));
    let mut body = String::new();
    for block in root.children() {
        let mut html = String::new();
        comrak::format_html(block, &options, &mut html)?;
        if matches!(block.data().value, NodeValue::Table(_)) {
            // The charts go before the table that draws the same in characters.
            body.extend(charts.take_if(|_| html.contains(|c| ('▁'..='█').contains(&c))));
            html = format!("<div class=\"table\">{html}</div>\n");
        }
        body += &html;
    }
    body.extend(charts);
    let title = escape(&root.first_child().map(markdown::text_of).unwrap_or_default());
    Ok(format!(
        r#"<!doctype html>
<html lang="{}">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{title}</title>
<style>{STYLE}</style>
{body}</html>
"#,
        Language::current().code()
    ))
}

/// Bars from zero, each with its value above it and its month below.
fn figure(chart: &Chart) -> Result<String> {
    let values = || chart.points.iter().filter_map(|(_, value)| *value);
    let (low, high) = (values().fold(0.0, f64::min), values().fold(0.0, f64::max));
    let y_of = |value: f64| TOP + HEIGHT * (1.0 - (value - low) / (high - low).max(f64::EPSILON));
    let step = WIDTH / chart.points.len() as f64;
    let (name, unit) = (escape(&chart.name), escape(&chart.unit));
    let mut svg = format!(
        r#"<figure><figcaption>{name} <small>{unit}</small></figcaption><svg viewBox="0 0 {WIDTH} 138" role="img" aria-label="{name}">"#
    );
    for (at, (month, value)) in chart.points.iter().enumerate() {
        let (middle, width) = (step * (at as f64 + 0.5), (step * 0.7).min(40.0));
        let label =
            if chart.points.len() > 6 { month.rsplit('-').next().unwrap_or(month) } else { month };
        write!(svg, r#"<text x="{middle:.1}" y="133">{}</text>"#, escape(label))?;
        let Some(value) = value else { continue };
        let (top, height) = (y_of(value.max(0.0)), (y_of(*value) - y_of(0.0)).abs());
        write!(
            svg,
            r#"<rect x="{:.1}" y="{top:.1}" width="{width:.1}" height="{height:.1}"/>"#,
            middle - width / 2.0
        )?;
        write!(svg, r#"<text x="{middle:.1}" y="{:.1}">{value}</text>"#, top - 4.0)?;
    }
    Ok(svg + &format!(r#"<path d="M0 {:.1}h{WIDTH}"/></svg></figure>"#, y_of(0.0)))
}

fn escape(text: &str) -> String {
    let mut escaped = String::new();
    // Writing to a string cannot fail.
    let _ = comrak::html::escape(&mut escaped, &text::printable(text));
    escaped
}
