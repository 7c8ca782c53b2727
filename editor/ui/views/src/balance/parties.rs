//! Beside a breakdown: each actor and each crowd with its damage. A crowd unfolds into its members.

use std::collections::HashSet;

use egui::Ui;
use egui_phosphor::regular as icon;
use gasworks_analysis::balance::Profile;
use gasworks_analysis::report::rounded;
use gasworks_core::authoring::*;
use intents::View;
use widgets::table::{Cell, Column, Table};

pub const WIDTH: f32 = 430.0;

/// The profile on show. A crowd may share its name with its first member.
#[derive(Clone, Default, PartialEq)]
pub struct Chosen {
    pub party: Name,
    pub member: Option<Name>,
}

impl Chosen {
    /// Or else the first.
    pub fn among<'a>(&self, profiles: &'a [Profile]) -> Option<&'a Profile> {
        let party = profiles.iter().find(|profile| profile.actor == self.party).or(profiles.first())?;
        let member = self.member.as_ref().and_then(|name| party.members.iter().find(|member| member.actor == *name));
        member.or(Some(party))
    }
}

pub fn show(ui: &mut Ui, view: &View, profiles: &[Profile], chosen: &mut Chosen) {
    let mut rows: Vec<(&Profile, Option<&Profile>)> = Vec::new();
    for party in profiles {
        rows.push((party, None));
        rows.extend(party.members.iter().map(|member| (party, Some(member))));
    }
    let shown = chosen.among(profiles);
    let marked =
        rows.iter().position(|(party, member)| shown.is_some_and(|shown| std::ptr::eq(shown, member.unwrap_or(party))));
    let has_fates = ui.available_width() >= WIDTH && profiles.iter().any(|profile| !profile.fate.is_empty());
    let (actor, fate) = (Column::text("Actor"), Column::text("At the end"));
    let (actor, fate) = if has_fates { (actor, fate.filling()) } else { (actor.filling(), fate.hidden()) };
    let [crowd, owner] = ["Member of", "Owner"].map(|title| Column::text(title).hidden());
    let columns = [actor, crowd, owner, Column::number("Damage"), Column::number("Healing").hidden(), fate];
    widgets::remembering(ui, ui.id().with("unfolded"), |ui, unfolded: &mut HashSet<Name>| {
        let is_shown = |row: &usize| rows[*row].1.is_none() || unfolded.contains(&rows[*row].0.actor);
        let lines: Vec<usize> = (0..rows.len()).filter(is_shown).collect();
        let cells = |row: usize, column| cell(view, rows[row], unfolded, column);
        let shown = Table::new("actors", columns, rows.len(), cells).unfolded(&lines).marked(marked).fill().show(ui);
        let toggled = shown.toggled();
        let Some(row) = toggled.or(shown.chosen()) else { return };
        let (party, member) = rows[row];
        // A second click on a crowd unfolds it, as its caret does.
        if member.is_none() && (toggled.is_some() || marked == Some(row)) {
            widgets::toggle_in(unfolded, party.actor.clone());
        }
        if shown.chosen().is_some() {
            *chosen = Chosen { party: party.actor.clone(), member: member.map(|member| member.actor.clone()) };
        }
        ui.ctx().request_repaint();
    });
}

fn cell(view: &View, (party, member): (&Profile, Option<&Profile>), unfolded: &HashSet<Name>, column: usize) -> Cell {
    let Profile { actor, owner, damage, healing, fate, members, is_crowd, .. } = member.unwrap_or(party);
    let amount = |mean: f64| Cell::number(mean, rounded(mean));
    match column {
        0 => {
            let (glyph, color) = view.palette.kind(Kind::Actor);
            let (noun, glyph) = if *is_crowd { ("Crowd", icon::USERS_THREE) } else { ("Actor", glyph) };
            Cell {
                depth: usize::from(party.owner.is_some()) + 2 * usize::from(member.is_some()),
                is_open: (!members.is_empty()).then(|| unfolded.contains(actor)),
                help: (!fate.is_empty()).then(|| fate.clone()),
                ..Cell::text(actor.as_str())
            }
            .icon((glyph, color))
            .named(format!("{noun} {actor}: {} damage", rounded(damage.total.mean)))
        }
        1 => Cell::text(if member.is_some() { party.actor.as_str() } else { "" }),
        2 => Cell::text(owner.as_ref().map_or("", Name::as_str)),
        3 => amount(damage.total.mean),
        4 => amount(healing.total.mean),
        _ => Cell::text(fate).color(view.palette.label),
    }
}
