//! The Breakdown page: what one actor or one crowd does, over many runs or in one fight.

use egui::{Color32, Id, Ui};
use gasworks_analysis::balance::{
    Amounts, Findings, MOST_BREAKDOWN_RUNS, Profile, Setting, Summary, Uptime, settings_words, share_range,
};
use gasworks_analysis::report::{capitalised, mean_words, percent, rounded};
use gasworks_core::authoring::*;
use intents::plan::Plan;
use intents::{Intent, View};
use widgets::Picture;
use widgets::table::{Cell, Column, Table};
use widgets::theme::PADDING;

use super::parties::{self, Chosen};
use super::results::watched;
use super::settings::{drop_down, picked_row, remark, row, runs_row};
use super::{layout, pickers};

const NARROWEST_COLUMN: f32 = 440.0;
const SPREAD: &str = "9 runs in 10";

/// The page and its settings share it.
fn with_chosen(ui: &mut Ui, show: impl FnOnce(&mut Ui, &mut Chosen)) {
    widgets::remembering(ui, Id::new("account on show"), show);
}

pub fn settings(ui: &mut Ui, view: &View, plan: &mut Plan) {
    row(ui, "Over", |ui| {
        let options =
            [(false, "Many runs", "Averages, with their spread"), (true, "One fight", "The one on the timeline")];
        widgets::named(widgets::choice(ui, &mut plan.is_one_fight, &options), "Over");
    });
    if !plan.is_one_fight {
        runs_row(
            ui,
            &mut plan.sweep.runs,
            &format!("How many seeds to run. A breakdown takes at most {MOST_BREAKDOWN_RUNS}."),
        );
    }
    match watched(view) {
        Some(fight) if plan.is_one_fight => picked_row(ui, view, &fight.words()),
        Some(fight) => picked_row(ui, view, &settings_words(&fight.settings, Setting::name)),
        None => {}
    }
    let Some(Findings::Breakdown(breakdown)) = &view.lab.desk.findings else { return };
    with_chosen(ui, |ui, chosen| {
        row(ui, "Actor", |ui| {
            let shown = chosen.among(&breakdown.profiles).map(|shown| shown.actor.clone()).unwrap_or_default();
            let names = breakdown.profiles.iter().map(|profile| &profile.actor);
            if let Some(actor) = pickers::one_of(&drop_down(ui, "Actor", shown.as_str(), 0.0), names, &shown) {
                *chosen = Chosen { party: actor, member: None };
            }
        });
    });
    if !breakdown.pools.is_empty() {
        row(ui, "Counting", |ui| {
            let button = drop_down(ui, "Pool", breakdown.pool.as_str(), 0.0);
            let button = button.on_hover_text("Damage and healing are what this attribute really lost and gained");
            plan.pool = pickers::one_of(&button, breakdown.pools.iter(), &breakdown.pool).or(plan.pool.take());
        });
    }
    if watched(view).is_none() {
        remark(ui, "Pick a cell, a build or a fight on another page to break that down.");
    }
}

pub fn show(ui: &mut Ui, view: &View, plan: &Plan) {
    let Some(Findings::Breakdown(breakdown)) = super::results::findings(ui, view) else { return };
    let (pool, is_counting) = (&breakdown.pool, !breakdown.pools.is_empty());
    if plan.pool.is_none() && is_counting {
        let lack = format!("{pool} is counted. That is only the first to change: no attribute is set as health.");
        crate::vitals::offer(ui, view, &lack);
    }
    with_chosen(ui, |ui, chosen| {
        let Some(profile) = chosen.among(&breakdown.profiles) else { return };
        let counting = if is_counting { format!("counting {pool}") } else { "no attribute changes".into() };
        layout::title(
            ui,
            Picture("breakdown"),
            &format!("{} in {}", profile.actor, breakdown.words()),
            &[counting],
            |_| {},
        );
        let [mut left, mut right] = widgets::split(ui, parties::WIDTH.min(ui.available_width() * 0.3));
        parties::show(&mut left, view, &breakdown.profiles, chosen);
        Figures { view, profile, seconds: breakdown.seconds }.show(&mut right);
    });
}

struct Figures<'a> {
    view: &'a View<'a>,
    profile: &'a Profile,
    seconds: Summary,
}

/// A name with a bar behind it, which leads to its asset, and its figures.
struct Bar {
    name: Cell,
    share: f64,
    color: Color32,
    asset: Option<AssetId>,
    figures: Vec<Cell>,
}

fn share(share: f64) -> Cell {
    Cell::number(share, percent(share))
}

impl Figures<'_> {
    fn show(&self, ui: &mut Ui) {
        let (palette, profile, mut remarks) = (self.view.palette, self.profile, Vec::new());
        if profile.is_crowd {
            remarks.push(format!(
                "{} at the end. Amounts and counts are of all; times are of each, on average.",
                profile.fate
            ));
        } else if !profile.fate.is_empty() {
            remarks.push(format!("{}.", profile.fate));
        }
        remarks.extend(profile.owner.iter().map(|owner| format!("Its damage and healing also count for {owner}.")));
        widgets::scrolling(ui, |ui| {
            if !remarks.is_empty() {
                ui.add(
                    egui::Label::new(egui::RichText::new(capitalised(&remarks.join(" "))).color(palette.label)).wrap(),
                );
                ui.add_space(4.0);
            }
            let amounts = |ui: &mut Ui| {
                self.amounts(ui, ["Damage", "Overkill"], &profile.damage, palette.hues[0]);
                self.amounts(ui, ["Healing", "Overhealing"], &profile.healing, palette.good);
                self.defeats(ui);
            };
            let rest = |ui: &mut Ui| {
                self.times(ui, "Starved of", None, &profile.starved);
                self.times(ui, "Effects on it", Some(Kind::Effect), &profile.uptimes);
                self.casts(ui);
            };
            if ui.available_width() < 2.0 * NARROWEST_COLUMN {
                amounts(ui);
                return rest(ui);
            }
            ui.spacing_mut().item_spacing.x = 2.0 * PADDING;
            ui.columns_const(|[left, right]| {
                amounts(left);
                rest(right);
            });
        });
    }

    /// `name` is as in "Copy the damage". A column with nothing in it is left out.
    fn bars(&self, ui: &mut Ui, name: &str, heading: Cell, titles: &[&str], bars: &[Bar]) {
        let mut columns = vec![Column::text("").filling()];
        columns[0].heading = heading;
        let filled: Vec<usize> =
            (0..titles.len()).filter(|it| bars.iter().any(|bar| !bar.figures[*it].text.is_empty())).collect();
        columns.extend(filled.iter().map(|place| Column::number(titles[*place])));
        let cell = |row: usize, column: usize| {
            let Bar { name, share, color, asset, figures } = &bars[row];
            match column {
                0 => Cell { bar: Some((*share, *color)), is_link: asset.is_some(), ..name.clone() },
                _ => figures[filled[column - 1]].clone(),
            }
        };
        let shown = Table::new(name, columns, bars.len(), cell).menu(|ui, _| Picture("breakdown").item(ui)).show(ui);
        if let Some(asset) = shown.followed().and_then(|row| bars[row].asset.clone()) {
            self.view.ask(Intent::Look(asset));
        }
        ui.add_space(6.0);
    }

    fn figure(&self, value: f64) -> Cell {
        Cell::number(value, if self.seconds.count > 1 { mean_words(value) } else { rounded(value) })
    }

    fn spread(&self, words: String) -> Cell {
        Cell::text(words).color(self.view.palette.label)
    }

    fn amounts(&self, ui: &mut Ui, [title, excess]: [&str; 2], amounts: &Amounts, color: Color32) {
        let (total, seconds) = (amounts.total.mean, self.seconds.mean);
        let rate =
            if seconds > 0.0 && total > 0.0 { format!(", {}/s", rounded(total / seconds)) } else { String::new() };
        let mut rows = Vec::new();
        for (name, is_part, portion) in amounts.lines() {
            let amount = self.figure(portion.amount.mean).help(portion.amount.to_string());
            let wasted = if portion.excess > 0.0 { self.figure(portion.excess) } else { Cell::default() };
            rows.push(Bar {
                name: Cell { depth: is_part.into(), ..Cell::text(name) },
                share: portion.share,
                color: if is_part { color.gamma_multiply(0.5) } else { color },
                asset: portion.cause.asset(),
                figures: vec![
                    self.figure(portion.hits),
                    amount,
                    share(portion.share),
                    self.spread(share_range(portion.spread)),
                    wasted,
                ],
            });
        }
        let heading = Cell { copied: Some(title.into()), ..Cell::text(format!("{title} {}{rate}", rounded(total))) };
        self.bars(ui, &title.to_lowercase(), heading, &["Hits", "Amount", "Share", SPREAD, excess], &rows);
    }

    fn defeats(&self, ui: &mut Ui) {
        let (defeats, mut rows) = (&self.profile.defeats, Vec::new());
        let total: f64 = defeats.iter().map(|(_, count)| count).sum();
        for (cause, count) in defeats {
            let (name, color) = (Cell::text(cause.words()), self.view.palette.hues[1]);
            let figures = vec![self.figure(*count), share(count / total)];
            rows.push(Bar { name, share: count / total, color, asset: cause.asset(), figures });
        }
        if !rows.is_empty() {
            self.bars(ui, "defeats", Cell::text("Defeated by"), &["In a run", "Share"], &rows);
        }
    }

    fn casts(&self, ui: &mut Ui) {
        let (palette, Profile { casts, rules, .. }) = (self.view.palette, self.profile);
        let most = casts.iter().map(|(_, count)| count.mean).fold(1.0, f64::max);
        let bar = |name: String, ability: &Name, count: &Summary| {
            let mean = if count.max == 0.0 {
                Cell::number(0.0, "never").color(palette.warning)
            } else {
                self.figure(count.mean)
            };
            let range = if count.p5 == count.p95 {
                String::new()
            } else {
                format!("{} to {}", count.p5.round(), count.p95.round())
            };
            let asset = Some(AssetId::new(Kind::Ability, ability.clone()));
            Bar {
                name: Cell::text(name),
                share: count.mean / most,
                color: palette.accent,
                asset,
                figures: vec![mean, self.spread(range)],
            }
        };
        let mut fired = Vec::new();
        for (index, (RotationRule { ability, when, .. }, count)) in rules.iter().enumerate() {
            let when = when.as_ref().map(|when| format!(" when {when}")).unwrap_or_default();
            fired.push(bar(format!("{}. {ability}{when}", index + 1), ability, count));
        }
        if !fired.is_empty() {
            self.bars(ui, "rotation", Cell::text("Rotation"), &["Fired", SPREAD], &fired);
        }
        let casts: Vec<Bar> = casts.iter().map(|(ability, count)| bar(ability.to_string(), ability, count)).collect();
        let heading = Cell::text(if casts.is_empty() { "No casts" } else { "Abilities" });
        self.bars(ui, "casts", heading, &["Casts", SPREAD], &casts);
    }

    /// With no `kind`, the names are attributes.
    fn times(&self, ui: &mut Ui, title: &str, kind: Option<Kind>, times: &[Uptime]) {
        if times.is_empty() {
            return;
        }
        let palette = self.view.palette;
        let bar = |Uptime { name, seconds, share: of_run }: &Uptime| Bar {
            name: Cell::text(name.as_str()),
            share: of_run.mean,
            color: kind.map_or(palette.attribute(name), |kind| palette.kind(kind).1),
            asset: kind.map(|kind| AssetId::new(kind, name.clone())),
            figures: vec![self.figure(*seconds), share(of_run.mean), self.spread(share_range((of_run.p5, of_run.p95)))],
        };
        let name = if kind.is_some() { "uptimes" } else { "shortages" };
        self.bars(
            ui,
            name,
            Cell::text(title),
            &["Seconds", "Share", SPREAD],
            &times.iter().map(bar).collect::<Vec<_>>(),
        );
    }
}
