//! The templates that a new asset can start from, each tried out in the project as soon as it is chosen.

use std::time::Duration;

use egui::{Context, RichText, Ui, vec2};
use egui_phosphor::regular as icon;
use gasworks_analysis::gallery::{Request, Trial, try_template};
use gasworks_analysis::preview::Worker;
use gasworks_analysis::report::capitalised;
use gasworks_core::authoring::{ActorName, AttributeName, Kind, Name, Severity};
use gasworks_project::{Picks, Recipe, ScenarioTemplate, Slot, Template};
use intents::View;
use widgets::theme::{self, ROW};
use widgets::{Pickable, Row};

use super::controls::{error, labelled};

pub struct Gallery {
    offered: Vec<Template>,
    chosen: usize,
    pub picks: Picks,
    cast: Option<ActorName>,
    trials: Worker<Request, Trial>,
    /// How long a frame waits for a trial, which usually saves drawing a stale one.
    patience: Duration,
}

impl Gallery {
    /// `None` for a kind that has only a blank.
    pub fn new(ctx: &Context, kind: Kind, patience: Duration) -> Option<Self> {
        let (offered, ctx) = (Template::offered(kind), ctx.clone());
        if offered.len() < 2 {
            return None;
        }
        let trials = Worker::new(try_template, move || ctx.request_repaint());
        Some(Self { offered, chosen: 0, picks: Picks::default(), cast: None, trials, patience })
    }

    pub fn template(&self) -> Template {
        self.offered[self.chosen]
    }

    /// Says whether one was chosen.
    pub fn list(&mut self, ui: &mut Ui, view: &View, takes_arrows: bool) -> bool {
        let is_moved = takes_arrows && widgets::arrow_through(ui, &mut self.chosen, self.offered.len());
        if is_moved {
            // Or egui would also take the arrow to move the keyboard away from the name.
            ui.memory_mut(|memory| memory.move_focus(egui::FocusDirection::None));
        }
        let mut is_clicked = false;
        ui.spacing_mut().item_spacing.y = 0.0;
        egui::ScrollArea::vertical().id_salt("templates").auto_shrink(false).animated(false).show(ui, |ui| {
            for (index, template) in self.offered.iter().enumerate() {
                if let Some(heading) = template.heading() {
                    let (_, room) = ui.allocate_space(vec2(ui.available_width(), ROW));
                    let place = room.left_center() + vec2(6.0, 3.0);
                    widgets::paint_line(ui, place, room.width(), heading, theme::small(), view.palette.label);
                }
                let is_selected = index == self.chosen;
                let ink = if is_selected { view.palette.accent } else { view.palette.label };
                let row =
                    Row { icon: Some((glyph(*template), ink)), is_selected, ..Row::flat(template.title()) }.show(ui);
                if is_selected && is_moved {
                    ui.scroll_to_rect(row.response.rect.expand2(vec2(0.0, ROW)), None);
                }
                if row.is_chosen() {
                    (self.chosen, is_clicked) = (index, true);
                }
            }
            widgets::scroll_to_focus(ui);
        });
        is_moved || is_clicked
    }

    /// Two to a row.
    pub fn pickers(&mut self, ui: &mut Ui, view: &View) {
        let template = self.template();
        for pair in template.slots().chunks(2) {
            ui.columns(2, |columns| {
                for (ui, &slot) in columns.iter_mut().zip(pair) {
                    labelled(ui, slot.title(), |ui| self.picker(ui, view, slot));
                }
            });
        }
        if template.kind() == Kind::Scenario {
            let lack = "It will measure no damage: the project does not say which attribute is health.";
            views::vitals::offer(ui, view, lack);
        }
        let direct = self.picks.direct_hits(view.project, template).len();
        if direct > 0 {
            let [health, damage] = [Slot::Health, Slot::Damage].map(|slot| self.picks.attribute(view.project, slot));
            let effects = if direct == 1 { "effect that takes".into() } else { format!("{direct} effects that take") };
            let mut reroutes = !self.picks.keeps_direct_hits;
            widgets::checkbox(ui, &mut reroutes, &format!("Send the {effects} {health} directly through {damage}"))
                .on_hover_text("A shield stops only what goes through the damage attribute.");
            self.picks.keeps_direct_hits = !reroutes;
        }
    }

    fn picker(&mut self, ui: &mut Ui, view: &View, slot: Slot) {
        let (project, template, current) = (view.project, self.template(), self.picks.attribute(view.project, slot));
        let exists = |name: &Name| project.attribute(name).is_some();
        let text = widgets::spans([
            ("●  ", Some(view.palette.attribute(&current))),
            (current.as_str(), None),
            (if exists(&current) { "" } else { "  new" }, Some(view.palette.accent)),
        ]);
        let button = widgets::drop_down(ui, text, ui.available_width() - 8.0).on_hover_text(slot.help());
        let button = widgets::named(button, &format!("{} attribute", slot.title()));
        let picked = widgets::picker(&button, "Search, or name a new attribute", |picking| {
            let offer = |name: AttributeName, detail, is_new| Offer {
                text: if is_new { format!("Create {name}") } else { name.to_string() },
                icon: if is_new { (icon::PLUS, view.palette.accent) } else { ("●", view.palette.attribute(&name)) },
                is_chosen: name.matches(&current),
                detail,
                name,
            };
            let own =
                project.bundle.attributes().filter(|(name, own)| self.picks.fits(project, template, slot, name, own));
            let own = own.map(|(name, own)| offer(name.clone(), own.description.as_str(), false));
            let mut offers = widgets::fuzzy(&picking.search, own, |offer| &offer.text);
            let new = match picking.search.trim() {
                "" if exists(&current) => self.picks.new_name(project, slot),
                "" => current.clone(),
                typed => typed.into(),
            };
            if !exists(&new) && new.flaw().is_none() {
                offers.push(offer(new, "", true));
            }
            offers
        });
        if let Some(picked) = picked {
            self.picks.attributes.insert(slot, picked.name);
        }
    }

    /// What the template does, as a text and a run, and what else it brings. `name` has to be free.
    pub fn trial(&mut self, ui: &mut Ui, view: &View, name: Name) {
        let (project, template) = (view.document.project().clone(), self.template());
        if let Template::Blank(kind) = template {
            let advice = "Or choose a template, by a click or with ↑ and ↓, to see it run in this project.";
            return widgets::empty_state(ui, glyph(template), &format!("An empty {}", kind.noun()), advice, |_| {});
        }
        if let Some(obstacle) = self.picks.obstacle(&project, template) {
            return error(ui, &obstacle);
        }
        let request = Request { project, template, name, picks: self.picks.clone(), cast: self.cast.clone() };
        self.trials.ask(request, Request::eq);
        self.trials.collect(self.patience);
        if let Some(crash) = self.trials.crash() {
            return error(ui, &format!("The preview stopped: {crash}"));
        }
        let Some(trial) = self.trials.answer().filter(|trial| trial.template == template) else {
            ui.weak("Running…");
            return;
        };
        let height = ui.available_height();
        egui::ScrollArea::vertical().id_salt(("trial", self.chosen)).auto_shrink(false).show(ui, |ui| {
            let bottom = ui.cursor().top() + height;
            ui.label(&trial.description);
            let brings = consequences(trial);
            let brings = ui.painter().layout(brings, theme::small(), view.palette.label, ui.available_width());
            match &trial.run {
                Some(Ok(run)) => {
                    let caption = format!("{}{}", run.caption, if run.is_random { " One seed is shown." } else { "" });
                    ui.with_layout(egui::Layout::right_to_left(egui::Align::Min), |ui| {
                        if matches!(template, Template::Recipe(_))
                            && view.project.bundle.names(Kind::Actor).next().is_some()
                        {
                            views::actor::actor_picker(ui, view, "Played by", &mut self.cast);
                            ui.allocate_ui(vec2(64.0, ROW), |ui| ui.horizontal(|ui| widgets::subdued(ui, "Played by")));
                        }
                        ui.with_layout(egui::Layout::top_down(egui::Align::Min), |ui| {
                            ui.add_space(3.0);
                            ui.label(RichText::new(caption).font(theme::strong(theme::TEXT)));
                        });
                    });
                    for fault in run.faults.iter().take(2) {
                        widgets::note(ui, view.palette.severity(Severity::Warning), &widgets::prose(fault));
                    }
                    let height = bottom - ui.cursor().top() - brings.size().y - 12.0;
                    views::sketch::show(ui, &run.timeline, &run.turns, height);
                }
                Some(Err(errors)) => {
                    for found in errors.iter().take(3) {
                        let message = widgets::prose(&found.message);
                        error(ui, &format!("It cannot run until {} is mended: {message}.", found.asset.name));
                    }
                }
                None => {}
            }
            ui.label(brings);
        });
    }
}

/// "It also adds the attribute Haste; the tag State.Buff.Quicken."
fn consequences(trial: &Trial) -> String {
    let sentence =
        |start: &str, parts: &[String]| (!parts.is_empty()).then(|| format!("{start} {}.", parts.join("; ")));
    let sentences = [sentence("also adds", &trial.adds), sentence("changes", &trial.changes)];
    sentences.into_iter().flatten().map(|sentence| capitalised(&sentence)).collect::<Vec<_>>().join("\n")
}

struct Offer<'a> {
    name: AttributeName,
    text: String,
    detail: &'a str,
    icon: (&'static str, egui::Color32),
    is_chosen: bool,
}

impl Pickable for Offer<'_> {
    fn row(&self) -> Row<'_> {
        Row { detail: self.detail, icon: Some(self.icon), is_selected: self.is_chosen, ..Row::flat(&self.text) }
    }

    fn key(&self) -> String {
        self.text.clone()
    }
}

fn glyph(template: Template) -> &'static str {
    let recipe = match template {
        Template::Blank(_) => return icon::FILE_DASHED,
        Template::DamagePipeline => return icon::FLOW_ARROW,
        Template::Scenario(ScenarioTemplate::RealTime) => return icon::TIMER,
        Template::Scenario(ScenarioTemplate::TakeTurns) => return icon::ARROWS_LEFT_RIGHT,
        Template::Scenario(ScenarioTemplate::TwoTeams) => return icon::FLAG,
        Template::Scenario(ScenarioTemplate::Horde) => return icon::USERS_THREE,
        Template::Recipe(recipe) => recipe,
    };
    match recipe {
        Recipe::Hit | Recipe::Combo => icon::SWORD,
        Recipe::DamageOverTime | Recipe::GroundFire => icon::FIRE,
        Recipe::CarryOver => icon::ARROWS_CLOCKWISE,
        Recipe::DamageInTurns => icon::DICE_FOUR,
        Recipe::Execute => icon::SKULL,
        Recipe::SavingThrow => icon::HEXAGON,
        Recipe::Burst => icon::BOMB,
        Recipe::Proc => icon::SPARKLE,
        Recipe::Thorns => icon::CACTUS,
        Recipe::Heal | Recipe::OnOneself => icon::HEART,
        Recipe::Shield => icon::SHIELD,
        Recipe::Lifesteal => icon::DROP,
        Recipe::RankedBuff => icon::TREND_UP,
        Recipe::Haste => icon::FAST_FORWARD,
        Recipe::LowHealth => icon::HEART_BREAK,
        Recipe::Aura => icon::CIRCLE_DASHED,
        Recipe::Cone => icon::ANGLE,
        Recipe::Fan => icon::ARROWS_SPLIT,
        Recipe::BouncingShot => icon::PATH,
        Recipe::Summon => icon::PAW_PRINT,
        Recipe::Stun => icon::SPIRAL,
        Recipe::Slow => icon::CARET_DOUBLE_DOWN,
        Recipe::StackingDebuff | Recipe::Charges => icon::STACK,
        Recipe::Immunity => icon::PROHIBIT,
        Recipe::Cleanse => icon::BROOM,
        Recipe::Instant => icon::LIGHTNING,
        Recipe::CastTime => icon::TIMER,
        Recipe::Channel => icon::WAVES,
        Recipe::HoldToCharge => icon::BATTERY_CHARGING,
        Recipe::Toggle => icon::TOGGLE_RIGHT,
        Recipe::Passive => icon::INFINITY,
        Recipe::Reaction => icon::ARROW_U_UP_LEFT,
    }
}
