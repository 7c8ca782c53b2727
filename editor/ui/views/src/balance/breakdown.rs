//! The Breakdown page: what one actor or one crowd did in one fight.

use egui::{Color32, Ui};
use egui_phosphor::regular as icon;
use gasworks_analysis::balance::{Account, Breakdown, Findings, Method, Share};
use gasworks_analysis::report::{capitalised, number, rounded};
use gasworks_core::authoring::*;
use intents::plan::Plan;
use intents::playback::Control;
use intents::{Intent, View};

use super::parties::{self, Chosen};
use super::sheet::{self, Line};

const NARROWEST_COLUMN: f32 = 320.0;

pub fn show(ui: &mut Ui, view: &View, plan: &mut Plan) {
    let Some(Findings::Breakdown(Breakdown { accounts, pool, pools, seconds, is_finished, .. })) =
        super::results::findings(ui, view)
    else {
        return;
    };
    widgets::remembering(ui, ui.id().with("actor"), |ui, chosen: &mut Chosen| {
        let shown = chosen.among(accounts);
        ui.horizontal(|ui| {
            let button = widgets::drop_down(
                ui,
                format!("{}  {}", icon::USER, shown.map_or("", |shown| shown.actor.as_str())),
                0.0,
            );
            if let Some(actor) = choose(&widgets::named(button, "Actor"), accounts.iter().map(|account| &account.actor))
            {
                *chosen = Chosen { party: actor, member: None };
            }
            let ending = if *is_finished { "" } else { " that did not finish" };
            let counting = if pools.is_empty() { "in which no attribute changes" } else { "counting" };
            widgets::subdued(ui, format!("in a fight of {} s{ending}, {counting}", number(*seconds)));
            if !pools.is_empty() {
                let button = widgets::named(widgets::drop_down(ui, pool.as_str(), 0.0), "Pool");
                let button = button.on_hover_text("Damage and healing are what this attribute really lost and gained");
                plan.pool = choose(&button, pools.iter()).or(plan.pool.take());
            }
            if let Some(Method::Breakdown { variation: Some(variation), .. }) =
                view.lab.desk.study().map(|study| &study.method)
            {
                widgets::chip(ui, &variation.words(), view.palette.accent)
                    .is_removed
                    .then(|| view.control(Control::Unvary));
            }
        });
        if plan.pool.is_none() && !pools.is_empty() {
            let lack = "That is only the first to change: the project does not say which attribute is health.";
            crate::vitals::offer(ui, view, lack);
        }
        let Some(account) = shown else { return };
        if accounts.len() <= 2 && accounts.iter().all(|account| account.members.is_empty()) {
            return figures(ui, view, account, *seconds);
        }
        let [mut left, mut right] = sheet::split(ui, parties::WIDTH.min(ui.available_width() / 3.0));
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
    sheet::lines(ui, |ui| {
        if !remarks.is_empty() {
            ui.add(
                egui::Label::new(egui::RichText::new(capitalised(&remarks.join(" "))).color(view.palette.label)).wrap(),
            );
            ui.add_space(4.0);
        }
        let amounts = |ui: &mut Ui| {
            shares(ui, view, "Damage", &account.damage, seconds, view.palette.hues[0]);
            shares(ui, view, "Healing", &account.healing, seconds, view.palette.good);
        };
        let stretches = |ui: &mut Ui| {
            times(ui, view, "Starved of", None, &account.starved, seconds);
            times(ui, view, "Effects on it", Some(Kind::Effect), &account.uptimes, seconds);
        };
        ui.spacing_mut().item_spacing.x = 24.0;
        if ui.available_width() < 3.0 * NARROWEST_COLUMN {
            return ui.columns_const(|[left, right]| {
                amounts(left);
                casts(right, view, account);
                right.add_space(6.0);
                stretches(right);
            });
        }
        ui.columns_const(|[dealt, done, borne]| {
            amounts(dealt);
            casts(done, view, account);
            stretches(borne);
        });
    });
}

fn choose<'a>(button: &egui::Response, names: impl Iterator<Item = &'a Name>) -> Option<Name> {
    widgets::menu(button, |ui| {
        let clicked = |ui: &mut Ui| names.filter(|name| ui.button(name.as_str()).clicked()).last().cloned();
        egui::ScrollArea::vertical().max_height(400.0).show(ui, clicked).inner
    })?
}

fn link(ui: &mut Ui, view: &View, line: Line, widths: &[f32], asset: Option<AssetId>) {
    if (Line { is_link: asset.is_some(), ..line }).show(ui, widths).clicked()
        && let Some(asset) = asset
    {
        view.ask(Intent::Look(asset));
    }
}

fn shares(ui: &mut Ui, view: &View, title: &str, shares: &[Share], seconds: f64, color: Color32) {
    const WIDTHS: [f32; 3] = [44.0, 68.0, 52.0];
    let total: f64 = shares.iter().map(|share| share.amount).sum();
    let rate = if seconds > 0.0 && total > 0.0 { format!(", {}/s", rounded(total / seconds)) } else { String::new() };
    let columns = if shares.is_empty() { &[][..] } else { &["Hits", "Amount", "Share"] };
    Line::heading(&format!("{title} {}{rate}", rounded(total)), columns.iter().copied()).show(ui, &WIDTHS);
    for Share { summon, ability, effect, amount, hits } in shares {
        let name = match (ability, effect) {
            (Some(ability), Some(effect)) if ability != effect => format!("{ability} › {effect}"),
            (Some(name), _) | (_, Some(name)) => name.to_string(),
            (None, None) => "The script".to_owned(),
        };
        let name = summon.as_ref().map_or(name.clone(), |summon| format!("{summon}: {name}"));
        let figures = [hits.to_string(), rounded(*amount), format!("{:.0}%", 100.0 * amount / total)];
        let asset = effect
            .clone()
            .map(|name| AssetId::new(Kind::Effect, name))
            .or(ability.clone().map(|name| AssetId::new(Kind::Ability, name)));
        link(ui, view, Line { bar: Some((amount / total, color)), ..Line::new(&name, figures) }, &WIDTHS, asset);
    }
    ui.add_space(6.0);
}

fn casts(ui: &mut Ui, view: &View, account: &Account) {
    let most = account.casts.iter().map(|(_, count)| *count).max().unwrap_or(0).max(1) as f64;
    let line = |ui: &mut Ui, text: &str, ability: &Name, count: usize| {
        let mut line =
            Line { bar: Some((count as f64 / most, view.palette.accent)), ..Line::new(text, [count.to_string()]) };
        if count == 0 {
            line.figures = vec![("never".into(), Some(view.palette.warning))];
        }
        link(ui, view, line, &[56.0], Some(AssetId::new(Kind::Ability, ability.clone())));
    };
    if !account.rules.is_empty() {
        Line::heading("Rotation", ["Fired"]).show(ui, &[56.0]);
        for (index, (RotationRule { ability, when }, count)) in account.rules.iter().enumerate() {
            let when = when.as_ref().map(|when| format!(" when {when}")).unwrap_or_default();
            line(ui, &format!("{}. {ability}{when}", index + 1), ability, *count);
        }
        ui.add_space(6.0);
    }
    Line::heading(
        if account.casts.is_empty() { "No casts" } else { "Abilities" },
        (!account.casts.is_empty()).then_some("Casts"),
    )
    .show(ui, &[56.0]);
    account.casts.iter().for_each(|(ability, count)| line(ui, ability.as_str(), ability, *count));
}

fn times(ui: &mut Ui, view: &View, title: &str, kind: Option<Kind>, times: &[(Name, f64)], seconds: f64) {
    const WIDTHS: [f32; 2] = [68.0, 56.0];
    if !times.is_empty() {
        Line::heading(title, ["Seconds", "Share"]).show(ui, &WIDTHS);
        for (name, time) in times {
            let (share, color) =
                (time / seconds.max(1e-6), kind.map_or(view.palette.attribute(name), |kind| view.palette.kind(kind).1));
            let line = Line {
                bar: Some((share, color)),
                ..Line::new(name.as_str(), [rounded(*time), format!("{:.0}%", 100.0 * share)])
            };
            link(ui, view, line, &WIDTHS, kind.map(|kind| AssetId::new(kind, name.clone())));
        }
        ui.add_space(6.0);
    }
}
