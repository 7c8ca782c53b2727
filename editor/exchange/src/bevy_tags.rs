//! The table of tags that the `bevy_gameplay_tag` crate loads.

use gasworks_core::authoring::{Bundle, Tag};

use super::tag_list::tags;

/// Its reader needs both fields.
#[derive(serde::Serialize, serde::Deserialize)]
struct Row {
    tag_name: Tag,
    description: String,
}

/// Ancestors get no row of their own, because the reader adds them.
pub(super) fn table(bundle: &Bundle) -> String {
    let named = tags(bundle).into_iter().filter(|listed| !listed.is_implied);
    let rows: Vec<Row> = named.map(|listed| Row { tag_name: listed.tag, description: listed.comment }).collect();
    text_of(&rows)
}

/// The reader's format has no place for a mark, so an export is known by its exact layout and order.
pub(super) fn is_earlier_export(text: &str) -> bool {
    let Ok(rows) = serde_json::from_str::<Vec<Row>>(text) else { return false };
    rows.is_sorted_by_key(|row| row.tag_name.key()) && text_of(&rows) == text
}

fn text_of(rows: &[Row]) -> String {
    serde_json::to_string_pretty(rows).expect("a row is only text") + "\n"
}
