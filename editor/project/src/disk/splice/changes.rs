//! Where two versions of a value differ, read from their texts in the standard layout.

use super::pairing::{Pairing, staying};
use crate::disk::syntax::{Bracket, Group, Item, Node};

/// One value, as RON on one line, before and after. A side that does not write it has `None`.
#[derive(Clone, Debug, PartialEq)]
pub struct ValueChange {
    /// Such as `modifiers[0].magnitude`. The two differ where items have come or gone before it in a list.
    pub paths: [String; 2],
    pub values: [Option<String>; 2],
    /// A field that is not written still has a value, unlike an item of a list or map.
    pub is_field: bool,
}

pub fn value_changes(old: &str, new: &str) -> Vec<ValueChange> {
    let mut changes = Vec::new();
    match (Node::parse(old), Node::parse(new)) {
        (Some(old), Some(new)) => compare([Some(&old), Some(&new)], Default::default(), false, &mut changes),
        _ => changes.push(ValueChange {
            paths: Default::default(),
            values: [old, new].map(|text| Some(text.lines().map(str::trim).collect())),
            is_field: false,
        }),
    }
    changes
}

fn compare(nodes: [Option<&Node>; 2], paths: [String; 2], is_field: bool, changes: &mut Vec<ValueChange>) {
    match nodes.map(|node| node?.group.as_ref()) {
        _ if nodes[0].map(Node::text) == nodes[1].map(Node::text) => {}
        [Some(old), Some(new)]
            if old.name == new.name && old.is_shaped_like(new) && !is_tuple(old) && !is_tuple(new) =>
        {
            compare_items(old, new, &paths, changes);
        }
        _ => changes.push(ValueChange { paths, values: nodes.map(|node| node.map(one_line)), is_field }),
    }
}

/// Such as `Seconds(4)` or a curve's key, which reads best whole.
fn is_tuple(group: &Group) -> bool {
    group.bracket == Bracket::Round && !group.items.is_empty() && !group.has_keys()
}

fn compare_items(old: &Group, new: &Group, paths: &[String; 2], changes: &mut Vec<ValueChange>) {
    let pairing = Pairing::new(&old.items, &new.items);
    let mut origins = match new.bracket {
        Bracket::List => pairing.by(Item::text).by_likeness().by_place().origins,
        Bracket::Round | Bracket::Map => pairing.by(Item::name).origins,
    };
    let mut is_kept = staying(old.items.len(), origins.iter().flatten().copied());
    if new.bracket == Bracket::List {
        // Order matters, so an item that moved has left one place and come to another.
        origins.iter_mut().for_each(|origin| *origin = origin.filter(|from| is_kept[*from]));
    } else if origins.iter().flatten().any(|from| !is_kept[*from]) {
        let keys = |group: &Group| group.items.iter().map(key_text).collect::<Vec<_>>().join(", ");
        let values = [old, new].map(|group| Some(format!("{{{}}}", keys(group))));
        changes.push(ValueChange { paths: paths.clone(), values, is_field: false });
        origins.iter().flatten().for_each(|from| is_kept[*from] = true);
    }
    let gone = (0..old.items.len()).filter(|from| !is_kept[*from]).map(|from| [Some(from), None]);
    for places in gone.chain(origins.iter().enumerate().map(|(to, from)| [*from, Some(to)])) {
        let items = [(old, places[0]), (new, places[1])].map(|(group, place)| Some((place?, &group.items[place?])));
        let path = |side: usize| match (items[side].or(items[1 - side]), new.bracket, &paths[side]) {
            (Some((place, _)), Bracket::List, path) => format!("{path}[{place}]"),
            (Some((_, item)), Bracket::Map, path) => format!("{path}[{}]", key_text(item)),
            (Some((_, item)), Bracket::Round, path) if path.is_empty() => item.name().to_owned(),
            (Some((_, item)), Bracket::Round, path) => format!("{path}.{}", item.name()),
            (None, _, path) => path.clone(),
        };
        let nodes = items.map(|item| item.map(|(_, item)| &item.value));
        compare(nodes, [path(0), path(1)], new.bracket == Bracket::Round, changes);
    }
}

fn key_text<'t>(item: &Item<'t>) -> &'t str {
    item.key.as_ref().map_or("", |key| &item.value.source[key.span.clone()])
}

fn one_line(node: &Node) -> String {
    let Some(Group { inside, items, .. }) = &node.group else { return node.text().to_owned() };
    let item = |item: &Item| {
        format!("{}{}{}", key_text(item), if item.key.is_some() { ": " } else { "" }, one_line(&item.value))
    };
    let (opening, closing) = (&node.source[node.span.start..inside.start], &node.source[inside.end..node.span.end]);
    format!("{opening}{}{closing}", items.iter().map(item).collect::<Vec<_>>().join(", "))
}
