//! The table of tags that the `bevy_gameplay_tag` crate loads.

use gasworks_core::authoring::{Bundle, Tag};

use super::tag_list::tags;

/// Its reader needs both fields.
#[derive(serde::Serialize)]
struct Row {
    tag_name: Tag,
    description: String,
}

/// Ancestors get no row of their own, because the reader adds them.
pub(super) fn table(bundle: &Bundle) -> String {
    let named = tags(bundle).into_iter().filter(|listed| !listed.is_implied);
    let rows: Vec<Row> = named.map(|listed| Row { tag_name: listed.tag, description: listed.comment }).collect();
    serde_json::to_string_pretty(&rows).expect("a row is only text") + "\n"
}
