//! Every actor's and ability's numbers by level.

use std::collections::HashMap;

use gasworks_analysis::actor::{AbilityRow, AttributeTable, Figure};
use gasworks_analysis::balance::{AbilityOverview, ActorOverview, Overview};
use gasworks_analysis::report::{capitalised, counted};
use gasworks_core::authoring::*;
use maud::{Markup, html};

use super::table::{Cell, table};
use super::{card, heading, setback};

pub fn sections(Overview { actors, abilities, seeds, .. }: &Overview) -> Markup {
    let places: HashMap<&Name, usize> = abilities.iter().map(|ability| &ability.name).zip(0..).collect();
    let random = format!("≈ marks a random number: the mean of {}.", counted(*seeds as usize, "seed"));
    html! {
        @if !actors.is_empty() { h2 #actors { "Actors" span.legend { "With their starting effects on. " (random) } } }
        @for (place, it) in actors.iter().enumerate() {
            (card(&format!("actor-{place}"), it.name.as_str(), &it.description, actor(it, &places)))
        }
        @if !abilities.is_empty() {
            h2 #abilities { "Abilities" span.legend { "Each used once on a plain actor of the same level." } }
        }
        @for (place, it) in abilities.iter().enumerate() {
            (card(&format!("ability-{place}"), it.name.as_str(), &it.description, ability(it)))
        }
    }
}

fn figure(figure: Option<Figure>) -> Cell {
    Cell::number(figure.map(|it| it.mean), figure.map(|it| it.to_string()).unwrap_or_default())
}

fn actor(actor: &ActorOverview, abilities: &HashMap<&Name, usize>) -> Markup {
    html! {
        @match &actor.attributes {
            Ok(table) => (attributes(table)),
            Err(stopped) => (setback(stopped)),
        }
        nav { @for name in &actor.abilities {
            @if let Some(place) = abilities.get(name) { a href={ "#ability-" (place) } { (name.as_str()) } }
        } }
    }
}

fn attributes(AttributeTable { levels, rows, faults }: &AttributeTable) -> Markup {
    let (constant, growing): (Vec<_>, Vec<_>) = rows.iter().partition(|row| row.is_constant());
    let headings: Vec<&str> = ["Level"].into_iter().chain(growing.iter().map(|row| row.attribute.as_str())).collect();
    let at_level = |(place, level): (usize, &u32)| {
        [Cell::exact((*level).into())].into_iter().chain(growing.iter().map(|row| figure(row.values[place]))).collect()
    };
    html! {
        @for fault in faults { p.remark.fault { (capitalised(fault)) } }
        div.side-by-side {
            @if !growing.is_empty() { (table(&headings, levels.iter().enumerate().map(at_level))) }
            (table(&["At every level", "Value"], constant.iter().map(|row| vec![Cell::text(&row.attribute), figure(row.values[0])])))
        }
    }
}

fn ability(AbilityOverview { ranks, uses, error, .. }: &AbilityOverview) -> Markup {
    let rows: Vec<_> = ranks.rows().collect();
    let titles = rows.iter().map(|(group, row)| format!("{}: {}", group.title, row.title()));
    let headings: Vec<String> = ["Rank".to_owned()].into_iter().chain(titles).collect();
    let at_rank = |rank: usize| {
        let cells = rows.iter().map(|(_, row)| Cell::number(row.values[rank], &row.cells[rank]));
        [Cell::exact(rank as f64 + 1.0)].into_iter().chain(cells).collect()
    };
    html! {
        @if let Some(stopped) = error { (setback(stopped)) }
        @for (actor, uses) in uses {
            (heading(&format!("Used by {}", actor.as_ref().map_or("a plain actor", Name::as_str)), ""))
            (table(&["Level", "Rank", "Cost", "Cooldown", "Damage", "Notes"], uses.chunk_by(|one, other| one.1 == other.1).map(use_row)))
        }
        @if !rows.is_empty() { (heading("As written", "by rank")) (table(&headings, (0..ranks.ranks).map(at_rank))) }
    }
}

/// Of levels in a row that give the same.
fn use_row(levels: &[(u32, AbilityRow)]) -> Vec<Cell> {
    let ((first, row), (last, _)) = (&levels[0], &levels[levels.len() - 1]);
    vec![
        Cell::number(
            Some((*first).into()),
            if first == last { first.to_string() } else { format!("{first} to {last}") },
        ),
        Cell::rounded(row.rank),
        Cell::number(row.cost.first().map(|(_, taken)| taken.mean), row.cost_words()),
        Cell::number(row.cooldown.as_ref().and_then(|cooldown| Some(cooldown.length?.mean)), row.cooldown_words()),
        figure(row.damage.filter(|damage| damage.most > 0.0)),
        Cell::prose(row.remarks()),
    ]
}
