//! Each actor as it is at the playhead. A click on anything asks why, and its menu expects it.

use std::collections::HashSet;

use egui::{Color32, Ui};
use egui_phosphor::regular as icon;
use gasworks_analysis::preview::Inspection;
use gasworks_analysis::report::expecting::of_state;
use gasworks_analysis::report::{
    Party, Recording, Topic, Turn, ability_words, entry_words, events_words, inhibition_words, listed, number, rounded,
};
use gasworks_core::authoring::*;
use intents::View;
use widgets::table::{Cell, Column, Table};

use crate::fight::expecting;

/// With more actors and crowds than this, each starts folded.
const MOST_UNFOLDED: usize = 24;
const WIDEST_NAME: f32 = 220.0;

struct Item {
    icon: (&'static str, Color32),
    topic: Topic,
    detail: String,
    value: Cell,
    is_dim: bool,
}

enum Entry<'a> {
    /// Each but an item with whether it is unfolded.
    Crowd(&'a Party, bool),
    Actor(&'a ActorMoment, bool),
    Item(&'a Name, Box<Item>),
    /// The attributes that never change in this run.
    Still(&'a Name, usize, bool),
}

/// What has been folded or unfolded by hand.
#[derive(Clone, Default)]
struct Folds {
    actors: HashSet<Name>,
    crowds: HashSet<Name>,
    shows_still: HashSet<Name>,
}

pub fn show(ui: &mut Ui, view: &View) {
    let Some(seen) = view.inspection else {
        return widgets::empty_state(
            ui,
            icon::USERS,
            "Nothing is running",
            "Once there is a preview, this shows each actor at the playhead.",
            |_| {},
        );
    };
    egui::Frame::NONE.inner_margin(6.0).show(ui, |ui| {
        let when = if view.playback.time.is_some() { "At" } else { "At the end," };
        let time = seen.moment.time.seconds();
        let turn = view.outcome().and_then(|outcome| Turn::at(&outcome.turns, time));
        let turn = turn.map(|turn| format!(" ({})", turn.title())).unwrap_or_default();
        ui.horizontal(|ui| widgets::subdued(ui, format!("  {when} {time:.2} s{turn}")));
        widgets::remembering(ui, ui.id().with("folds"), |ui, folds: &mut Folds| {
            let entries = all_entries(view, seen, folds);
            let columns = [
                Column::text("Name").width((ui.available_width() / 2.0).min(WIDEST_NAME)),
                Column::text("State").filling(),
                Column::text("Note").hidden(),
                Column::text("Actor").hidden(),
            ];
            let table = Table::new("state", columns, entries.len(), |row, column| {
                let (depth, entry) = &entries[row];
                cell(view, seen, entry, *depth, column)
            });
            let expected = |row: usize| {
                let (_, Entry::Item(actor, item)) = &entries[row] else { return None };
                let topic = &item.topic;
                let actor = seen.moment.actors.get(seen.recording.actor_called(actor)?.position())?;
                of_state(&seen.recording, actor, topic, expecting::at_playhead(view, seen.moment.time))
            };
            let shown = expecting::in_table(ui, view, table.fill(), expected);
            let toggled = shown.toggled();
            match toggled.or(shown.chosen()).map(|row| &entries[row].1) {
                Some(Entry::Crowd(party, _)) => widgets::toggle_in(&mut folds.crowds, party.name.clone()),
                Some(Entry::Actor(actor, _)) => {
                    widgets::toggle_in(&mut folds.actors, seen.recording.actor(actor.id).clone())
                }
                Some(Entry::Still(actor, ..)) => widgets::toggle_in(&mut folds.shows_still, (*actor).clone()),
                Some(Entry::Item(actor, item)) => view.ask_about_topic(actor, item.topic.clone(), None),
                None => {}
            }
        });
    });
}

/// Of the actors that are there, each with its depth.
fn all_entries<'a>(view: &View, seen: &'a Inspection, folds: &Folds) -> Vec<(usize, Entry<'a>)> {
    let (recording, moment, mut all) = (&seen.recording, &seen.moment, Vec::new());
    for party in recording.parties() {
        let present = party.members.iter().filter(|member| recording.member(**member).is_present(moment.time));
        let mut present = present.filter_map(|member| moment.actors.get(member.position())).peekable();
        if party.is_crowd() && present.peek().is_some() {
            let is_open = folds.crowds.contains(&party.name);
            all.push((0, Entry::Crowd(party, is_open)));
            if !is_open {
                continue;
            }
        }
        let starts_open = !party.is_crowd() && recording.parties().len() <= MOST_UNFOLDED;
        for actor in present {
            let (depth, is_open) =
                (party.is_crowd().into(), starts_open != folds.actors.contains(recording.actor(actor.id)));
            all.push((depth, Entry::Actor(actor, is_open)));
            if is_open {
                all.extend(entries(view, seen, actor, folds).into_iter().map(|entry| (depth, entry)));
            }
        }
    }
    all
}

/// "level 3", or while it is folded "Health 7, targets hero".
fn actor_words(recording: &Recording, actor: &ActorMoment, now: Time, is_open: bool) -> String {
    if !recording.member(actor.id).is_standing(now) {
        return format!("level {}, defeated", number(actor.level));
    }
    let mut words = Vec::new();
    let mut values = actor.attributes.iter().map(|held| (recording.names().attribute(held.attribute), held.current));
    match values.find(|(name, _)| recording.is_health(name)) {
        Some((name, value)) if !is_open => words.push(format!("{name} {}", rounded(value))),
        _ => words.push(format!("level {}", number(actor.level))),
    }
    if !is_open {
        words.extend(actor.target.map(|target| format!("targets {}", recording.actor(target))));
    }
    words.join(", ")
}

fn cell(view: &View, seen: &Inspection, entry: &Entry, depth: usize, column: usize) -> Cell {
    let (recording, now, subdued) = (&seen.recording, seen.moment.time, view.palette.label);
    let folding = |text: &str, is_open, depth| Cell { depth, is_open: Some(is_open), ..Cell::text(text) }.named(text);
    match (entry, column) {
        (&Entry::Crowd(Party { name, .. }, is_open), 0 | 1) => {
            let crowd = view.outcome().and_then(|outcome| outcome.timeline.crowd(name));
            let words = crowd.map(|crowd| crowd.words(now.seconds())).unwrap_or_default();
            if column == 1 {
                return Cell::text(words).color(subdued);
            }
            let cell = Cell { is_strong: true, ..folding(name.as_str(), is_open, depth) };
            cell.icon((icon::USERS_THREE, view.palette.kind(Kind::Actor).1)).named(format!("{name}: {words}"))
        }
        (&Entry::Actor(actor, is_open), 0) => {
            let cell = folding(recording.actor(actor.id).as_str(), is_open, depth);
            Cell { is_strong: recording.member(actor.id).is_standing(now), ..cell }.icon(view.palette.kind(Kind::Actor))
        }
        (&Entry::Actor(actor, is_open), 1) => Cell::text(actor_words(recording, actor, now, is_open)).color(subdued),
        (&Entry::Still(_, count, is_open), 0) => {
            Cell { spans_row: true, ..folding(&format!("{count} that never change"), is_open, depth + 1) }
                .color(subdued)
        }
        (Entry::Item(actor, item), _) => {
            let Item { icon, topic, detail, value, is_dim } = &**item;
            let label = if *topic == Topic::Presence { "Owner" } else { topic.name() };
            match column {
                0 => {
                    let name = format!("{actor}'s {label}: {} {detail}", value.text);
                    let cell = Cell { depth, color: is_dim.then_some(subdued), ..Cell::text(label) };
                    cell.icon(*icon).named(name.trim())
                }
                1 if value.text.is_empty() => Cell { copied: Some(String::new()), ..Cell::text(detail) }.color(subdued),
                1 if detail.is_empty() => value.clone(),
                1 => {
                    let copied = value.number.is_none().then(|| value.text.clone());
                    Cell { text: format!("{}, {detail}", value.text), copied, ..value.clone() }
                }
                2 => Cell::text(detail),
                _ => Cell::text(actor.as_str()),
            }
        }
        _ => Cell::default(),
    }
}

fn entries<'a>(view: &View, seen: &'a Inspection, actor: &'a ActorMoment, folds: &Folds) -> Vec<Entry<'a>> {
    let (palette, names, name) = (view.palette, seen.recording.names(), seen.recording.actor(actor.id));
    let mut entries = Vec::new();
    let item = |icon, topic, detail: String, value: Cell, is_dim| {
        Entry::Item(name, Box::new(Item { icon, topic, detail, value, is_dim }))
    };
    let attribute = |held: &Breakdown| {
        let attribute = names.attribute(held.attribute);
        let base = if held.base == held.current { String::new() } else { format!("base {}", rounded(held.base)) };
        item(
            ("●", palette.attribute(attribute)),
            Topic::Attribute(attribute.clone()),
            base,
            Cell::number(held.current, rounded(held.current)),
            false,
        )
    };
    let curves = view.outcome().map_or(&[][..], |outcome| outcome.timeline.curves_of(&outcome.recording, name));
    // A large fight that is being played has no curves to tell by.
    let is_unknown = view.outcome().is_some_and(|outcome| outcome.is_lean);
    let changes = |held: &&Breakdown| {
        is_unknown || curves.iter().any(|curve| curve.attribute.matches(names.attribute(held.attribute)))
    };
    let (changing, still): (Vec<_>, Vec<_>) =
        actor.attributes.iter().filter(|held| !names.is_meta(held.attribute)).partition(changes);
    entries.extend(changing.into_iter().map(attribute));
    entries.extend((!still.is_empty()).then_some(Entry::Still(name, still.len(), folds.shows_still.contains(name))));
    entries.extend(still.into_iter().filter(|_| folds.shows_still.contains(name)).map(attribute));
    let owner = seen.recording.member(actor.id).owner;
    for (glyph, topic, other) in
        [(icon::CROSSHAIR_SIMPLE, Topic::Target, actor.target), (icon::CROWN_SIMPLE, Topic::Presence, owner)]
    {
        let Some(other) = other.map(|other| seen.recording.member(other)) else { continue };
        let fate = match other.is_present(seen.moment.time) {
            true if other.is_standing(seen.moment.time) => "",
            true => "defeated",
            false => "gone",
        };
        entries.push(item(
            (glyph, palette.kind(Kind::Actor).1),
            topic,
            fate.to_owned(),
            Cell::text(other.name.as_str()),
            false,
        ));
    }
    entries.extend(actor.abilities.iter().map(|held| {
        item(
            palette.kind(Kind::Ability),
            Topic::Ability(names.ability(held.ability).clone()),
            ability_words(&seen.recording, actor, held, seen.moment.time),
            Cell::default(),
            held.runs == 0 && !held.obstacles.is_empty(),
        )
    }));
    entries.extend(actor.entries.iter().take(200).map(|entry| {
        let stacks = if entry.stacks > 1 { format!("×{}, ", entry.stacks) } else { String::new() };
        let inhibition =
            if entry.is_on { String::new() } else { inhibition_words(&seen.recording, actor, entry) + ", " };
        let detail = format!("{stacks}{inhibition}from {}", seen.recording.actor(entry.source));
        let left = match (entry.events_left, entry.end) {
            (Some(left), _) => events_words(&seen.recording, Some(entry.effect), left),
            (None, Some(end)) => format!("{:.2} s", (end - seen.moment.time).seconds()),
            (None, None) => String::new(),
        };
        item(
            palette.kind(Kind::Effect),
            Topic::Effect(names.effect(entry.effect).clone()),
            detail,
            Cell::text(left),
            !entry.is_on,
        )
    }));
    let mut tags = indexmap::IndexMap::<TagId, Vec<&Holder>>::new();
    for (tag, holder) in actor.tags.iter().filter_map(|holder| Some((holder.tag?, holder))) {
        tags.entry(tag).or_default().push(holder);
    }
    entries.extend(tags.into_iter().map(|(tag, holders)| {
        let givers = holders.iter().take(4).map(|holder| match &holder.kind {
            HolderKind::Entry(entry) => entry_words(
                &seen.recording,
                &EntryState { end: None, events_left: None, stacks: 1, ..*entry },
                seen.moment.time,
            ),
            HolderKind::Ability(ability) => names.ability(*ability).to_string(),
            HolderKind::Window(site) => format!("a window of {}", names.site(*site).asset.name),
            HolderKind::Loose => "its own".to_owned(),
        });
        item(
            palette.kind(Kind::Tags),
            Topic::Tag(names.tag(tag).clone()),
            listed(givers, "and"),
            Cell::number(holders.len() as f64, format!("×{}", holders.len())),
            false,
        )
    }));
    entries
}
