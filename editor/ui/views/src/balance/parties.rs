//! Beside a breakdown: each actor and each crowd with its damage. A crowd unfolds into its members.

use std::collections::HashSet;

use egui::Ui;
use egui_phosphor::regular as icon;
use gasworks_analysis::balance::{Account, Share};
use gasworks_analysis::report::{number, rounded, tab_separated};
use gasworks_core::authoring::*;
use intents::{Intent, View};
use widgets::Row;

use super::sheet::Line;

pub const WIDTH: f32 = 340.0;

/// The account on show. A crowd may share its name with its first member.
#[derive(Clone, Default, PartialEq)]
pub struct Chosen {
    pub party: Name,
    pub member: Option<Name>,
}

impl Chosen {
    /// Or else the first.
    pub fn among<'a>(&self, accounts: &'a [Account]) -> Option<&'a Account> {
        let party = accounts.iter().find(|account| account.actor == self.party).or(accounts.first())?;
        let member = self.member.as_ref().and_then(|name| party.members.iter().find(|member| member.actor == *name));
        member.or(Some(party))
    }
}

fn sum(shares: &[Share]) -> f64 {
    shares.iter().map(|share| share.amount).sum()
}

/// A crowd's own line comes before its members'.
fn table(accounts: &[Account]) -> String {
    let mut rows = vec![["Actor", "Member of", "Owner", "Damage", "Healing", "At the end"].map(str::to_owned).to_vec()];
    for party in accounts {
        let members = party.members.iter().map(|member| (member, party.actor.as_str()));
        for (Account { actor, owner, damage, healing, fate, .. }, crowd) in [(party, "")].into_iter().chain(members) {
            let owner = owner.as_ref().map(Name::to_string).unwrap_or_default();
            rows.push(vec![
                actor.to_string(),
                crowd.into(),
                owner,
                number(sum(damage)),
                number(sum(healing)),
                fate.clone(),
            ]);
        }
    }
    tab_separated(rows)
}

pub fn show(ui: &mut Ui, view: &View, accounts: &[Account], chosen: &mut Chosen) {
    ui.spacing_mut().item_spacing.y = 0.0;
    ui.horizontal(|ui| {
        if widgets::icon_button(ui, icon::COPY, "Copy each actor's damage and healing").clicked() {
            ui.ctx().copy_text(table(accounts));
            view.ask(Intent::Notice("Copied each actor's damage and healing".into()));
        }
        Line::heading("Who", ["Damage"]).show(ui, &[68.0]);
    });
    let shown = chosen.among(accounts);
    widgets::remembering(ui, ui.id().with("unfolded"), |ui, unfolded: &mut HashSet<Name>| {
        let mut rows: Vec<(&Account, Option<&Account>)> = Vec::new();
        for party in accounts {
            rows.push((party, None));
            if unfolded.contains(&party.actor) {
                rows.extend(party.members.iter().map(|member| (party, Some(member))));
            }
        }
        widgets::rows(ui, rows.len(), None, |ui, index| {
            let (party, member) = rows[index];
            let account @ Account { actor, fate, members, damage, .. } = member.unwrap_or(party);
            let (glyph, color) = view.palette.kind(Kind::Actor);
            let total = rounded(sum(damage));
            let whole = format!("{} {actor}: {total} damage", if members.is_empty() { "Actor" } else { "Crowd" });
            let row = Row {
                name: Some(&whole),
                icon: Some((if members.is_empty() { glyph } else { icon::USERS_THREE }, color)),
                detail: fate,
                depth: usize::from(party.owner.is_some()) + usize::from(member.is_some()),
                is_open: (!members.is_empty()).then(|| unfolded.contains(actor)),
                is_selected: shown.is_some_and(|shown| std::ptr::eq(shown, account)),
                marks: vec![(&total, view.palette.text)],
                ..Row::new(actor.as_str())
            };
            // A second click on a crowd unfolds it, so that the keyboard can too.
            let unfolds = row.is_selected && !members.is_empty();
            let response = row.show(ui);
            if response.is_toggled || (unfolds && response.is_chosen()) {
                widgets::toggle_in(unfolded, actor.clone());
            } else if response.is_chosen() {
                *chosen = Chosen { party: party.actor.clone(), member: member.map(|member| member.actor.clone()) };
            }
            if !fate.is_empty() {
                response.response.on_hover_text(fate);
            }
        });
    });
}
