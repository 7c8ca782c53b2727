//! Merges two versions of a value that both come from a third, field by field.
//!
//! Like `splice`, it works on their texts in the standard layout, so no type needs code of its own.

use std::collections::HashMap;

use gasworks_core::authoring::fold;

use crate::disk::splice::pairing::Pairing;
use crate::disk::syntax::{Bracket, Group, Item, Node};
use crate::words::capitalised;

/// Under a parent, these add to what is inherited, so one that is left out is as good as empty.
const ADDED_TO_A_PARENT: [&str; 8] =
    ["asset_tags", "granted_tags", "removed_tags", "without", "attributes", "tags", "effects", "abilities"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Mine,
    Theirs,
}

impl Side {
    pub(crate) fn of<T>(self, mine: T, theirs: T) -> T {
        if self == Self::Mine { mine } else { theirs }
    }

    /// The side that has changed it, unless they have in different ways.
    pub(crate) fn that_changed<T: PartialEq>([base, mine, theirs]: [T; 3]) -> Option<Self> {
        if mine == base {
            Some(Self::Theirs)
        } else if theirs == base || theirs == mine {
            Some(Self::Mine)
        } else {
            None
        }
    }
}

/// A field that both sides have changed, in different ways.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Clash {
    /// Such as `Modifiers › 1 › Magnitude`.
    pub field: String,
    /// On one line, as are `theirs`.
    pub mine: String,
    pub theirs: String,
}

/// Answers a merge's clashes in the order in which it meets them, and lists them.
pub struct Choices<'c> {
    chosen: &'c [Side],
    otherwise: Side,
    pub clashes: Vec<Clash>,
}

impl<'c> Choices<'c> {
    pub fn all(side: Side) -> Self {
        Self { chosen: &[], otherwise: side, clashes: Vec::new() }
    }

    pub fn each(chosen: &'c [Side]) -> Self {
        Self { chosen, ..Self::all(Side::Mine) }
    }

    pub(crate) fn ask(&mut self, field: String, [mine, theirs]: [String; 2]) -> Side {
        self.clashes.push(Clash { field, mine, theirs });
        self.chosen.get(self.clashes.len() - 1).copied().unwrap_or(self.otherwise)
    }
}

/// `versions` are the base, mine and theirs. `None` if what comes out is no value, as with a repeated key.
pub fn merge<T: PartialEq>(
    versions: [&T; 3],
    write: impl Fn(&T) -> String,
    read: impl Fn(&str) -> Option<T>,
    choices: &mut Choices,
) -> Option<T> {
    let texts = versions.map(write);
    let [base, mine, theirs] = texts.each_ref().map(|text| Node::parse(text));
    let (base, mine, theirs) = (base?, mine?, theirs?);
    let read_alike = |one: &str, other: &str| read(one).is_some_and(|one| Some(one) == read(other));
    let mut merger = Merger { choices, read_alike: &read_alike, path: Vec::new() };
    let groups = [&base, &mine, &theirs].map(|node| node.group.as_ref());
    read(&merger.group(groups, groups[0]?))
}

struct Merger<'m, 'c> {
    choices: &'m mut Choices<'c>,
    read_alike: &'m dyn Fn(&str, &str) -> bool,
    path: Vec<String>,
}

/// One field, entry or item, as the base, mine and theirs have it.
type Versions<'a> = [Option<&'a Item<'a>>; 3];

/// Its place in the base, in mine and in theirs.
type Slot = [Option<usize>; 3];

impl Merger<'_, '_> {
    /// A version that is `None` is empty. `shape` is one of the others.
    fn group<'a>(&mut self, groups: [Option<&'a Group<'a>>; 3], shape: &Group) -> String {
        let items = groups.map(|group| group.map_or(&[][..], |group| &group.items));
        let slots = slots(items, shape.bracket);
        let mut merged = Vec::new();
        for slot in self.in_order(&slots, items, shape.bracket) {
            let versions: Versions = [0, 1, 2].map(|side| Some(&items[side][slot[side]?]));
            let place = slot[1].or(slot[2]).unwrap_or_default();
            let Some(item) = versions[1].or(versions[2]) else { continue };
            self.path.push(match shape.bracket {
                Bracket::Round => capitalised(&item.name().replace('_', " ")),
                Bracket::Map => item.name().to_owned(),
                Bracket::List => (place + 1).to_string(),
            });
            merged.extend(self.item(versions, shape.bracket));
            self.path.pop();
        }
        // Keys that both sides have added to a curve go between each other.
        let is_curve =
            |keys: &&[Item]| keys.iter().all(|key| level_of(key).is_some()) && keys.iter().map(level_of).is_sorted();
        if items[1..].iter().all(is_curve) {
            let level = |key: &str| key[1..].split(',').next().and_then(|level| level.parse().ok()).unwrap_or(0.0_f64);
            merged.sort_by(|one, other| level(one).total_cmp(&level(other)));
        }
        enclosed(shape, &merged.join(", "))
    }

    /// The merged text with its key, or `None` if it goes.
    fn item(&mut self, versions: Versions, within: Bracket) -> Option<String> {
        let texts = versions.map(|item| item.map(Item::text));
        if let Some(side) = Side::that_changed(texts) {
            return side.of(texts[1], texts[2]).map(str::to_owned);
        } else if let Some(text) = shaped_key(versions).or_else(|| self.parts(versions, within)) {
            return Some(text);
        }
        let is_renamed = matches!(versions, [_, Some(mine), Some(theirs)] if mine.name() != theirs.name());
        let shown = [versions[1], versions[2]].map(|item| match item {
            Some(item) => one_line(if is_renamed { item.text() } else { item.value.text() }),
            None if within == Bracket::Round => "not set".to_owned(),
            None => "removed".to_owned(),
        });
        self.choices.ask(self.path.join(" › "), shown).of(texts[1], texts[2]).map(str::to_owned)
    }

    /// `None` if it has to be taken whole.
    fn parts(&mut self, versions: Versions, within: Bracket) -> Option<String> {
        let mut present = versions.into_iter().flatten();
        let any = present.clone().next()?;
        let key = match versions {
            [Some(base), Some(mine), Some(theirs)] => {
                if within == Bracket::List && [mine, theirs].iter().any(|item| is_replaced(base, item)) {
                    return None;
                }
                let side = Side::that_changed([base, mine, theirs].map(key_of))?;
                if let Some(changed) = Side::that_changed([base, mine, theirs].map(|item| item.value.text())) {
                    return Some([key_of(side.of(mine, theirs)), changed.of(mine, theirs).value.text()].concat());
                }
                key_of(side.of(mine, theirs))
            }
            _ if within == Bracket::Round && present.clone().all(|item| self.is_empty_if_left_out(item)) => key_of(any),
            _ => return None,
        };
        let shape = any.value.group.as_ref()?;
        let is_alike = |group: &Group| group.name == shape.name && group.bracket == shape.bracket && !is_tuple(group);
        if !present.all(|item| item.value.group.as_ref().is_some_and(is_alike)) {
            return None;
        }
        Some([key, &self.group(versions.map(|item| item?.value.group.as_ref()), shape)].concat())
    }

    /// So it is for most lists, maps and structs, but not for an optional one, nor for one that is inherited.
    fn is_empty_if_left_out(&self, field: &Item) -> bool {
        let Some(group) = &field.value.group else { return false };
        let (text, value) = (field.value.source, &field.value.outer);
        let emptied = [&text[..value.start], &enclosed(group, ""), &text[value.end..]].concat();
        let left_out = [&text[..field.start()], &text[field.comma.map_or(value.end, |comma| comma + 1)..]].concat();
        ADDED_TO_A_PARENT.contains(&field.name()) || (self.read_alike)(&emptied, &left_out)
    }

    /// The order of the side that has changed it, with what only the other has behind its neighbour there.
    fn in_order(&mut self, slots: &[Slot], items: [&[Item]; 3], bracket: Bracket) -> Vec<Slot> {
        let order = |side: usize, is_wanted: fn(&Slot) -> bool| {
            let mut order: Vec<Slot> = slots.iter().copied().filter(|slot| slot[side].is_some()).collect();
            order.retain(is_wanted);
            order.sort_by_key(|slot| slot[side]);
            order
        };
        let shared = [0, 1, 2].map(|side| order(side, |slot| slot.iter().all(Option::is_some)));
        let has_moved = |side: usize| !order(side, |slot| slot[0].is_some()).iter().map(|slot| slot[0]).is_sorted();
        let leader = match Side::that_changed(shared.each_ref()) {
            _ if bracket == Bracket::Round || !has_moved(2) => Side::Mine,
            Some(side) => side,
            None => {
                let shown = [1, 2].map(|side| {
                    let name = |item: &Item| one_line(if item.key.is_some() { item.name() } else { item.text() });
                    items[side].iter().map(name).collect::<Vec<_>>().join(", ")
                });
                self.choices.ask(format!("{} › Order", self.path.join(" › ")), shown)
            }
        };
        let (leader, follower) = leader.of((1, 2), (2, 1));
        let leading = order(leader, |_| true);
        // Each gap is behind a leading slot, and behind all that the leader has added there.
        let mut gaps = vec![Vec::new(); leading.len() + 1];
        let mut gap = 0;
        for slot in order(follower, |_| true) {
            if let Some(place) = slot[leader] {
                gap = place + 1;
                continue;
            }
            while slot[0].is_none() && leading.get(gap).is_some_and(|next| next[0].or(next[follower]).is_none()) {
                gap += 1;
            }
            gaps[gap].push(slot);
        }
        let mut gaps = gaps.into_iter();
        let mut merged = gaps.next().unwrap_or_default();
        for (slot, gap) in leading.into_iter().zip(gaps) {
            merged.push(slot);
            merged.extend(gap);
        }
        merged
    }
}

/// Works out which items of the three versions are one and the same.
fn slots<'a>(items: [&'a [Item<'a>]; 3], bracket: Bracket) -> Vec<Slot> {
    let mut slots: Vec<Slot> = (0..items[0].len()).map(|place| [Some(place), None, None]).collect();
    for side in [1, 2] {
        for (place, origin) in origins(items[0], items[side], bracket).into_iter().enumerate() {
            match origin {
                Some(origin) => slots[origin][side] = Some(place),
                None => slots.push([0, 1, 2].map(|own| (own == side).then_some(place))),
            }
        }
    }
    // A plain item, such as a tag, that only one side has replaced is one that went and one that came.
    for index in 0..items[0].len() {
        let is_other =
            |side: usize| slots[index][side].is_some_and(|at| items[side][at].text() != items[0][index].text());
        if bracket == Bracket::List && items[0][index].value.group.is_none() && is_other(1) != is_other(2) {
            let side = if is_other(1) { 1 } else { 2 };
            let mut added = [None; 3];
            added[side] = slots[index][side].take();
            slots.push(added);
        }
    }
    // What both have added is there once.
    let identity = |item: &Item| match (bracket, level_of(item)) {
        (Bracket::List, Some(level)) => level.to_string(),
        (Bracket::List, None) => item.text().to_owned(),
        _ => fold(item.name()),
    };
    let mut added = HashMap::<String, Vec<usize>>::new();
    for (index, slot) in slots.iter().enumerate().rev() {
        if let [None, Some(place), None] = slot {
            added.entry(identity(&items[1][*place])).or_default().push(index);
        }
    }
    for index in 0..slots.len() {
        if let [None, None, Some(place)] = slots[index]
            && let Some(twin) = added.get_mut(&identity(&items[2][place])).and_then(Vec::pop)
        {
            (slots[twin][2], slots[index][2]) = (Some(place), None);
        }
    }
    slots
}

/// For each new item, the index of the old one.
fn origins<'a>(old: &'a [Item<'a>], new: &'a [Item<'a>], bracket: Bracket) -> Vec<Option<usize>> {
    let pairing = Pairing::new(old, new);
    match bracket {
        Bracket::Round => pairing.by(Item::name).origins,
        // A renamed node or curve is known by its contents. Equal numbers say nothing of the kind.
        Bracket::Map => {
            let contents = |item: &'a Item<'a>| match &item.value.group {
                Some(group) if !group.items.is_empty() => item.value.text(),
                _ => item.name(),
            };
            pairing.by(Item::name).by(contents).origins
        }
        Bracket::List if old.iter().chain(new).all(|item| level_of(item).is_some()) => {
            let level = |key: &'a Item<'a>| key.value.group.as_ref().map_or("", |pair| pair.items[0].text());
            pairing.by(level).by_place().origins
        }
        Bracket::List => pairing.by(Item::text).by_likeness().by_place().origins,
    }
}

/// Whether nothing is left of it. The other side's edit was then meant for something else.
fn is_replaced(old: &Item, new: &Item) -> bool {
    let (Some(old), Some(new)) = (&old.value.group, &new.value.group) else { return true };
    let is_kept = |field: &Item| {
        let mut same = new.items.iter().filter(|other| other.name() == field.name());
        same.any(|other| other.text() == field.text() || (other.value.group.is_some() && field.value.group.is_some()))
    };
    !old.items.iter().any(is_kept)
}

/// Such as `Seconds(4)` or a position, which is one value.
fn is_tuple(group: &Group) -> bool {
    group.bracket == Bracket::Round && !group.items.is_empty() && !group.has_keys()
}

/// If it is a curve's key.
fn level_of(item: &Item) -> Option<f64> {
    let pair =
        item.value.group.as_ref().filter(|group| item.key.is_none() && group.name.is_empty() && is_tuple(group))?;
    pair.items[0].text().parse().ok()
}

/// A curve's key whose numbers one side changed, and whose shape the other did.
fn shaped_key(versions: Versions) -> Option<String> {
    let parts = versions.map(|key| {
        level_of(key?)?;
        let [level, value, shape @ ..] = &key?.value.group.as_ref()?.items[..] else { return None };
        Some((format!("{}, {}", level.text(), value.text()), shape.first().map(Item::text)))
    });
    let [Some(base), Some(mine), Some(theirs)] = &parts else { return None };
    let numbers = Side::that_changed([&base.0, &mine.0, &theirs.0])?.of(&mine.0, &theirs.0);
    Some(match Side::that_changed([base.1, mine.1, theirs.1])?.of(mine.1, theirs.1) {
        Some(shape) => format!("({numbers}, {shape})"),
        None => format!("({numbers})"),
    })
}

/// With its colon.
fn key_of<'a>(item: &Item<'a>) -> &'a str {
    &item.value.source[item.start()..item.value.outer.start]
}

fn enclosed(shape: &Group, inside: &str) -> String {
    match shape.bracket {
        Bracket::Round => format!("{}({inside})", shape.name),
        Bracket::List => format!("[{inside}]"),
        Bracket::Map => format!("{{{inside}}}"),
    }
}

fn one_line(text: &str) -> String {
    text.lines().map(str::trim).collect::<Vec<_>>().join(" ")
}
