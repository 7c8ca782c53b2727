//! Each actor as it is at the playhead. A click on anything asks why.

use std::collections::HashSet;

use egui::{Color32, Ui};
use egui_phosphor::regular as icon;
use gasworks_analysis::preview::Inspection;
use gasworks_analysis::report::why::Question;
use gasworks_analysis::report::{
    Party, Recording, Topic, Turn, ability_words, entry_words, events_words, inhibition_words, listed, number, rounded,
};
use gasworks_core::authoring::*;
use intents::View;
use intents::playback::Control;
use widgets::Row;

/// With more actors and crowds than this, each starts folded.
const MOST_UNFOLDED: usize = 24;

struct Item {
    icon: (&'static str, Color32),
    topic: Topic,
    detail: String,
    value: String,
    is_dim: bool,
}

enum Entry<'a> {
    /// Each of these two with whether it is unfolded.
    Crowd(&'a Party, bool),
    Actor(&'a ActorMoment, bool),
    Item(&'a Name, Item),
    /// The attributes that never change in this run.
    Still(&'a Name, usize),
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
            widgets::rows(ui, entries.len(), None, |ui, index| {
                let (depth, entry) = &entries[index];
                row(ui, view, seen, entry, *depth, folds);
            });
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

fn row(ui: &mut Ui, view: &View, seen: &Inspection, entry: &Entry, depth: usize, folds: &mut Folds) {
    let (recording, now) = (&seen.recording, seen.moment.time);
    match entry {
        &Entry::Crowd(Party { name, .. }, is_open) => {
            let crowd = view.outcome().and_then(|outcome| outcome.timeline.crowd(name));
            let detail = &crowd.map(|crowd| crowd.words(now.seconds())).unwrap_or_default();
            let (whole, icon) = (format!("{name}: {detail}"), (icon::USERS_THREE, view.palette.kind(Kind::Actor).1));
            let row =
                Row { name: Some(&whole), icon: Some(icon), detail, is_open: Some(is_open), ..Row::new(name.as_str()) };
            if row.show(ui).response.on_hover_text(detail).clicked() {
                widgets::toggle_in(&mut folds.crowds, name.clone());
            }
        }
        &Entry::Actor(actor, is_open) => {
            let name = recording.actor(actor.id);
            let row = Row {
                icon: Some(view.palette.kind(Kind::Actor)),
                detail: &actor_words(recording, actor, now, is_open),
                depth,
                is_open: Some(is_open),
                is_dim: !recording.member(actor.id).is_standing(now),
                ..Row::new(name.as_str())
            };
            if row.show(ui).response.clicked() {
                widgets::toggle_in(&mut folds.actors, name.clone());
            }
        }
        Entry::Still(actor, count) => {
            let text = format!("{count} that never change");
            if (Row {
                depth: depth + 1,
                is_dim: true,
                is_open: Some(folds.shows_still.contains(*actor)),
                ..Row::new(&text)
            })
            .show(ui)
            .response
            .clicked()
            {
                widgets::toggle_in(&mut folds.shows_still, (*actor).clone());
            }
        }
        Entry::Item(actor, Item { icon, topic, detail, value, is_dim }) => {
            let label = if *topic == Topic::Presence { "Owner" } else { topic.name() };
            let (name, marks) =
                (format!("{actor}'s {label}: {value} {detail}"), vec![(value.as_str(), view.palette.text)]);
            let shown = Row {
                name: Some(name.trim()),
                icon: Some(*icon),
                detail,
                marks,
                is_dim: *is_dim,
                depth,
                ..Row::new(label)
            }
            .show(ui);
            if shown.is_chosen() {
                view.control(Control::Ask(Question::About((*actor).clone(), topic.clone()), None));
            }
            if !detail.is_empty() {
                shown.response.on_hover_text(detail);
            }
        }
    }
}

fn entries<'a>(view: &View, seen: &'a Inspection, actor: &'a ActorMoment, folds: &Folds) -> Vec<Entry<'a>> {
    let (palette, names, name) = (view.palette, seen.recording.names(), seen.recording.actor(actor.id));
    let mut entries = Vec::new();
    let item = |icon, topic, detail: String, value: String, is_dim| {
        Entry::Item(name, Item { icon, topic, detail, value, is_dim })
    };
    let attribute = |held: &Breakdown| {
        let attribute = names.attribute(held.attribute);
        let base = if held.base == held.current { String::new() } else { format!("base {}", rounded(held.base)) };
        item(
            ("●", palette.attribute(attribute)),
            Topic::Attribute(attribute.clone()),
            base,
            rounded(held.current),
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
    entries.extend((!still.is_empty()).then_some(Entry::Still(name, still.len())));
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
        entries.push(item((glyph, palette.kind(Kind::Actor).1), topic, fate.to_owned(), other.name.to_string(), false));
    }
    entries.extend(actor.abilities.iter().map(|held| {
        item(
            palette.kind(Kind::Ability),
            Topic::Ability(names.ability(held.ability).clone()),
            ability_words(&seen.recording, actor, held, seen.moment.time),
            String::new(),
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
        item(palette.kind(Kind::Effect), Topic::Effect(names.effect(entry.effect).clone()), detail, left, !entry.is_on)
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
            format!("×{}", holders.len()),
            false,
        )
    }));
    entries
}
