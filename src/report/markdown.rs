//! Documents as Markdown, for an issue or a pull request.

use super::{
    document::{Block, Table},
    text,
};
use crate::analysis::words::printable;

pub fn render(blocks: &[Block]) -> String {
    let paragraphs = blocks.iter().filter_map(|block| {
        Some(match block {
            Block::Title(text) => format!("# {}\n", escape(text)),
            Block::Heading(text) => format!("## {}\n", escape(text)),
            Block::Paragraph(text) | Block::Note(text) => format!("{}\n", escape(text)),
            Block::Facts(facts) => self::facts(facts),
            Block::Callout(callout) if callout.facts.is_empty() => format!("**{}**\n", escape(&callout.headline)),
            Block::Callout(callout) => format!("### {}\n\n{}", escape(&callout.headline), facts(&callout.facts)),
            Block::Sparkline(sparkline) => format!("```text\n{}```\n", text::plain_sparkline(sparkline)),
            Block::Table(table) => self::table(table),
            Block::Histograms(histograms) => {
                let drawn: Vec<String> =
                    histograms.iter().map(|histogram| text::histogram(histogram).join("\n")).collect();
                format!("```text\n{}\n```\n", drawn.join("\n\n"))
            }
            Block::Chart(_) => return None,
        })
    });
    paragraphs.collect::<Vec<_>>().join("\n")
}

fn facts(facts: &[(String, String)]) -> String {
    facts.iter().map(|(label, value)| ["- **", &escape(label), "**: ", &escape(value), "\n"].concat()).collect()
}

fn table(table: &Table) -> String {
    let line = |cells: Vec<String>| format!("| {} |\n", cells.join(" | "));
    let mut lines: Vec<String> =
        table.rows.iter().map(|row| line(row.iter().map(|cell| escape(cell.trim())).collect())).collect();
    lines.insert(
        1,
        line((0..table.rows[0].len()).map(|column| if column == 0 { ":--" } else { "--:" }.into()).collect()),
    );
    lines.concat()
}

fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for c in printable(text).chars() {
        match c {
            '<' => escaped += "&lt;",
            '>' => escaped += "&gt;",
            '&' => escaped += "&amp;",
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '#' | '$' | '!' => escaped.extend(['\\', c]),
            _ => escaped.push(c),
        }
    }
    // Bare addresses would become links.
    escaped.replace("://", "\\://").replace("www.", "www\\.")
}
