//! The report for a pull request, in GitHub's Markdown.

use super::*;
use crate::columns::printable;

impl Diff<'_> {
    pub fn markdown(&self) -> String {
        let mut blocks = vec!["## Balance changes\n".to_owned(), self.headline() + "\n"];
        let mut rows = Vec::from_iter(self.project.iter().map(|change| field_row("The project", change)));
        for Renaming { what, to, .. } in self.other_renamings() {
            rows.push(rename_row(what.noun(), what.name(), to));
        }
        for AssetChange { id, status, old_name, fields } in &self.assets {
            let asset = format!("{} {}", id.kind.noun(), cell(id.name.as_str()));
            rows.extend(old_name.as_ref().map(|old| rename_row(id.kind.noun(), old, &id.name)));
            rows.extend(fields.iter().map(|change| field_row(&asset, change)));
            if fields.is_empty() && old_name.is_none() {
                rows.push([asset, format!("*{}*", status.word()), String::new(), String::new()]);
            }
        }
        blocks.extend(table(["Asset", "Field", "Before", "After"], "---", &rows));
        for comparison in self.scenarios() {
            let row = |metric: &Change| {
                let Figures { before, after, change, note } = metric.figures();
                let is_bold = metric.judgement == Judgement::Moved && !change.is_empty();
                let change = if is_bold { format!("**{change}**") } else { change };
                let change = if note.is_empty() { change } else { format!("{change} ({note})") };
                [cell(metric.metric.as_str()), before, after, change]
            };
            blocks.push(format!("### {}\n", code(comparison.scenario.as_str())));
            blocks.extend(table(COLUMNS, "--:", &comparison.changed_metrics().map(row).collect::<Vec<_>>()));
            let remarks = comparison.remarks().into_iter().map(|remark| format!("- {}\n", sentence(&remark)));
            blocks.extend(remarks.reduce(|list, item| list + &item));
        }
        blocks.extend(self.method().map(|method| method + "\n"));
        blocks.join("\n")
    }
}

fn rename_row(noun: &str, old: &Name, new: &Name) -> [String; 4] {
    let [old, new] = [old, new].map(|name| cell(name.as_str()));
    [format!("{noun} {new}"), "*renamed*".to_owned(), old, new]
}

fn field_row(asset: &str, FieldChange { field, before, after }: &FieldChange) -> [String; 4] {
    let [before, after] = [before, after].map(|value| value.as_deref().map_or("*not set*".to_owned(), cell));
    [asset.to_owned(), cell(field), before, after]
}

/// `rule` aligns all but the first column.
fn table(header: [&str; 4], rule: &str, rows: &[[String; 4]]) -> Option<String> {
    let body = rows.iter().map(|row| format!("| {} |\n", row.join(" | "))).reduce(|body, row| body + &row)?;
    Some(format!("| {} |\n|---|{rule}|{rule}|{rule}|\n{body}", header.join(" | ")))
}

/// In a code span nothing is markup, a link or a mention.
fn code(text: &str) -> String {
    let longest = text.split(|letter| letter != '`').map(str::len).max().unwrap_or(0);
    let (fence, gap) = ("`".repeat(longest + 1), if longest > 0 || text.is_empty() { " " } else { "" });
    format!("{fence}{gap}{}{gap}{fence}", printable(text))
}

fn cell(text: &str) -> String {
    // Renderers disagree on a backslash before an escaped bar, and some would end the cell and the span there.
    if text.contains("\\|") { escaped(text) } else { code(text).replace('|', "\\|") }
}

fn escaped(text: &str) -> String {
    let escape = |letter: char| match letter {
        '.' | ',' | ';' | '\'' => letter.to_string(),
        _ if letter.is_ascii_punctuation() => format!("\\{letter}"),
        _ => letter.to_string(),
    };
    printable(text).chars().map(escape).collect()
}

/// Spans are joined where nothing parts them, or their fences would run together.
fn sentence(text: &str) -> String {
    let pieces: Vec<_> = pieces(text).collect();
    let run = |run: &[(&str, bool)]| {
        let text: String = run.iter().map(|(piece, _)| *piece).collect();
        if run[0].1 { code(&text) } else { escaped(&text) }
    };
    pieces.chunk_by(|one, next| one.1 == next.1).map(run).collect()
}
