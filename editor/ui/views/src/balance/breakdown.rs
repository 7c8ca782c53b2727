//! The Breakdown page: what one actor or one crowd did in one fight.

use egui::{Color32, Id, Ui};
use gasworks_analysis::balance::{Account, Breakdown, Findings, Method, Share};
use gasworks_analysis::report::{capitalised, rounded};
use gasworks_core::authoring::*;
use intents::plan::Plan;
use intents::playback::Control;
use intents::{Intent, View};
use widgets::Picture;
use widgets::table::{Cell, Column, Table};
use widgets::theme::PADDING;

use super::layout;
use super::parties::{self, Chosen};
use super::settings::{drop_down, remark, row};

const NARROWEST_COLUMN: f32 = 330.0;

/// The page and its settings share it.
fn with_chosen(ui: &mut Ui, show: impl FnOnce(&mut Ui, &mut Chosen)) {
    widgets::remembering(ui, Id::new("account on show"), show);
}

pub fn settings(ui: &mut Ui, view: &View, plan: &mut Plan) {
    let Some(Findings::Breakdown(Breakdown { accounts, pool, pools, .. })) = &view.lab.desk.findings else { return };
    with_chosen(ui, |ui, chosen| {
        row(ui, "Actor", |ui| {
            let button = drop_down(ui, "Actor", chosen.among(accounts).map_or("", |shown| shown.actor.as_str()), 0.0);
            if let Some(actor) = choose(&button, accounts.iter().map(|account| &account.actor)) {
                *chosen = Chosen { party: actor, member: None };
            }
        });
    });
    if !pools.is_empty() {
        row(ui, "Counting", |ui| {
            let button = drop_down(ui, "Pool", pool.as_str(), 0.0);
            let button = button.on_hover_text("Damage and healing are what this attribute really lost and gained");
            plan.pool = choose(&button, pools.iter()).or(plan.pool.take());
        });
    }
    match view.lab.desk.study().map(|study| &study.method) {
        Some(Method::Breakdown { variation: Some(variation), .. }) => row(ui, "Fight", |ui| {
            if widgets::chip(ui, &variation.words(), view.palette.accent).is_removed {
                view.control(Control::Unvary);
            }
        }),
        _ => remark(ui, "This is the fight of the scenario's own seed. Pick another from Odds or Sweep."),
    }
}

pub fn show(ui: &mut Ui, view: &View, plan: &Plan) {
    let Some(Findings::Breakdown(Breakdown { accounts, pool, pools, seconds, is_finished, .. })) =
        super::results::findings(ui, view)
    else {
        return;
    };
    if plan.pool.is_none() && !pools.is_empty() {
        let lack = format!("{pool} is counted. That is only the first to change: no attribute is set as health.");
        crate::vitals::offer(ui, view, &lack);
    }
    with_chosen(ui, |ui, chosen| {
        let Some(account) = chosen.among(accounts) else { return };
        let ending = if *is_finished { "" } else { " that did not finish" };
        let title = format!("{} in a fight of {} s{ending}", account.actor, rounded(*seconds));
        let counting = if pools.is_empty() { "no attribute changes".into() } else { format!("counting {pool}") };
        layout::title(ui, Picture("breakdown"), &title, &[counting], |_| {});
        let [mut left, mut right] = widgets::split(ui, parties::WIDTH.min(ui.available_width() * 0.36));
        parties::show(&mut left, view, accounts, chosen);
        figures(&mut right, view, account, *seconds);
    });
}

fn figures(ui: &mut Ui, view: &View, account: &Account, seconds: f64) {
    let mut remarks = Vec::new();
    if !account.members.is_empty() {
        remarks.push(format!(
            "{} at the end. Amounts and counts are of all; times are of each, on average.",
            account.fate
        ));
    }
    remarks.extend(account.owner.iter().map(|owner| format!("Its damage and healing also count for {owner}.")));
    widgets::scrolling(ui, |ui| {
        if !remarks.is_empty() {
            ui.add(
                egui::Label::new(egui::RichText::new(capitalised(&remarks.join(" "))).color(view.palette.label)).wrap(),
            );
            ui.add_space(4.0);
        }
        let amounts = |ui: &mut Ui| {
            shares(ui, view, "Damage", &account.damage, seconds, view.palette.hues[0]);
            shares(ui, view, "Healing", &account.healing, seconds, view.palette.good);
            casts(ui, view, account);
        };
        let stretches = |ui: &mut Ui| {
            times(ui, view, "Starved of", None, &account.starved, seconds);
            times(ui, view, "Effects on it", Some(Kind::Effect), &account.uptimes, seconds);
        };
        if ui.available_width() < 2.0 * NARROWEST_COLUMN || (account.starved.is_empty() && account.uptimes.is_empty()) {
            amounts(ui);
            return stretches(ui);
        }
        ui.spacing_mut().item_spacing.x = 2.0 * PADDING;
        ui.columns_const(|[left, right]| {
            amounts(left);
            stretches(right);
        });
    });
}

fn choose<'a>(button: &egui::Response, names: impl Iterator<Item = &'a Name>) -> Option<Name> {
    widgets::menu(button, |ui| {
        let clicked = |ui: &mut Ui| names.filter(|name| ui.button(name.as_str()).clicked()).last().cloned();
        egui::ScrollArea::vertical().max_height(400.0).show(ui, clicked).inner
    })?
}

/// A name with a bar behind it, which leads to its asset, and its figures.
struct Bar {
    name: String,
    share: f64,
    color: Color32,
    asset: Option<AssetId>,
    figures: Vec<Cell>,
}

/// `name` is as in "Copy the damage".
fn bars(ui: &mut Ui, view: &View, name: &str, heading: Cell, titles: &[&str], bars: &[Bar]) {
    let mut columns = vec![Column::text("").filling()];
    columns[0].heading = heading;
    if !bars.is_empty() {
        columns.extend(titles.iter().map(|title| Column::number(*title)));
    }
    let cell = |row: usize, column: usize| {
        let Bar { name, share, color, asset, figures } = &bars[row];
        match column {
            0 => Cell { bar: Some((*share, *color)), is_link: asset.is_some(), ..Cell::text(name) },
            _ => figures[column - 1].clone(),
        }
    };
    let shown = Table::new(name, columns, bars.len(), cell).menu(|ui, _| Picture("breakdown").item(ui)).show(ui);
    if let Some(asset) = shown.followed().and_then(|row| bars[row].asset.clone()) {
        view.ask(Intent::Look(asset));
    }
    ui.add_space(6.0);
}

fn percent(share: f64) -> Cell {
    Cell::number(share, format!("{:.0}%", 100.0 * share))
}

fn shares(ui: &mut Ui, view: &View, title: &str, shares: &[Share], seconds: f64, color: Color32) {
    let total: f64 = shares.iter().map(|share| share.amount).sum();
    let rate = if seconds > 0.0 && total > 0.0 { format!(", {}/s", rounded(total / seconds)) } else { String::new() };
    let bar = |Share { summon, ability, effect, amount, hits }: &Share| {
        let name = match (ability, effect) {
            (Some(ability), Some(effect)) if ability != effect => format!("{ability} › {effect}"),
            (Some(name), _) | (_, Some(name)) => name.to_string(),
            (None, None) => "The script".to_owned(),
        };
        let effect = effect.clone().map(|name| AssetId::new(Kind::Effect, name));
        Bar {
            name: summon.as_ref().map_or(name.clone(), |summon| format!("{summon}: {name}")),
            share: amount / total,
            color,
            asset: effect.or(ability.clone().map(|name| AssetId::new(Kind::Ability, name))),
            figures: vec![Cell::count(*hits), Cell::number(*amount, rounded(*amount)), percent(amount / total)],
        }
    };
    let heading = Cell { copied: Some(title.into()), ..Cell::text(format!("{title} {}{rate}", rounded(total))) };
    let rows: Vec<Bar> = shares.iter().map(bar).collect();
    bars(ui, view, &title.to_lowercase(), heading, &["Hits", "Amount", "Share"], &rows);
}

fn casts(ui: &mut Ui, view: &View, account: &Account) {
    let most = account.casts.iter().map(|(_, count)| *count).max().unwrap_or(0).max(1) as f64;
    let bar = |name: String, ability: &Name, count: usize| Bar {
        name,
        share: count as f64 / most,
        color: view.palette.accent,
        asset: Some(AssetId::new(Kind::Ability, ability.clone())),
        figures: vec![if count == 0 {
            Cell::number(0.0, "never").color(view.palette.warning)
        } else {
            Cell::count(count)
        }],
    };
    let mut rules = Vec::new();
    for (index, (RotationRule { ability, when, .. }, count)) in account.rules.iter().enumerate() {
        let when = when.as_ref().map(|when| format!(" when {when}")).unwrap_or_default();
        rules.push(bar(format!("{}. {ability}{when}", index + 1), ability, *count));
    }
    if !rules.is_empty() {
        bars(ui, view, "rotation", Cell::text("Rotation"), &["Fired"], &rules);
    }
    let casts: Vec<Bar> =
        account.casts.iter().map(|(ability, count)| bar(ability.to_string(), ability, *count)).collect();
    let heading = Cell::text(if casts.is_empty() { "No casts" } else { "Abilities" });
    bars(ui, view, "casts", heading, &["Casts"], &casts);
}

/// With no `kind`, the names are attributes.
fn times(ui: &mut Ui, view: &View, title: &str, kind: Option<Kind>, times: &[(Name, f64)], seconds: f64) {
    if times.is_empty() {
        return;
    }
    let bar = |(name, time): &(Name, f64)| Bar {
        name: name.to_string(),
        share: time / seconds.max(1e-6),
        color: kind.map_or(view.palette.attribute(name), |kind| view.palette.kind(kind).1),
        asset: kind.map(|kind| AssetId::new(kind, name.clone())),
        figures: vec![Cell::number(*time, rounded(*time)), percent(time / seconds.max(1e-6))],
    };
    let name = if kind.is_some() { "uptimes" } else { "shortages" };
    bars(ui, view, name, Cell::text(title), &["Seconds", "Share"], &times.iter().map(bar).collect::<Vec<_>>());
}
