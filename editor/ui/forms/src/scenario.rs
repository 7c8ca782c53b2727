//! The scenario form.

use egui::{Key, Ui};
use egui_phosphor::regular as icon;
use gasworks_analysis::preview::Outcome;
use gasworks_analysis::report::{AttributeCurve, action_phrase, amount, counted, listed, rounded};
use gasworks_core::authoring::*;
use gasworks_project::edit::script;
use gasworks_project::free_name;
use intents::View;
use widgets::theme::{self, ROW};

use crate::form::field_label;
use crate::formula_text::Language;
use crate::{Field, Form, Section, actor, values};

fn titled(key: &'static str, title: &'static str, help: &'static str) -> Section<'static> {
    Section::new(Field(key, title, help))
}

pub fn form(form: &mut Form, ui: &mut Ui, scenario: &mut Scenario) {
    form.enter_scenario(scenario);
    let Scenario {
        description,
        allow,
        data,
        duration,
        seed,
        think,
        stop_when,
        parameters,
        actors,
        script,
        expect,
        metrics,
        sweeps,
    } = scenario;
    form.plain(ui, Section::new(values::DESCRIPTION), description, Form::paragraph);
    form.plain(
        ui,
        titled("duration", "Lasts", "How long it runs, unless it stops sooner."),
        duration,
        |form, ui, seconds| {
            form.number(ui, seconds);
            widgets::subdued(ui, "s");
        },
    );
    form.placed(Place::Observer, |form| {
        form.plain(
            ui,
            titled("stop_when", "Stops when", "It ends at the first instant in which this is true."),
            stop_when,
            |form, ui, condition| form.condition_or(ui, condition, "Never"),
        );
    });
    parameter_rows(form, ui, parameters, true);
    let section = titled("actors", "Actors", "Who takes part. Each starts from an actor asset, or from nothing.");
    form.list_part(ui, section, &listed(actors.names(), "and"), actors, add_actor, actor_sections);
    let section =
        titled("script", "Script", "What is done when. Drag an effect or an ability onto the timeline to add a step.");
    let add = |form: &mut Form, ui: &mut Ui, steps: &mut Vec<ScriptStep>| {
        let at = form.view.playback.time.map_or(0.0, |time| (time * 100.0).round() / 100.0);
        steps.extend(form.add_button(ui, "step").then(|| ScriptStep { at: at.into(), ..ScriptStep::default() }));
    };
    form.placed(Place::Script, |form| {
        _ = form.list_part(ui, section, &counted(script.len(), "step"), script, add, steps)
    });
    form.place = Place::Observer;
    let section =
        titled("expect", "Expectations", "What has to be true for it to pass. Right-click a curve to add one.");
    let add = |form: &mut Form, ui: &mut Ui, expected: &mut Vec<Expectation>| {
        if form.add_button(ui, "expectation") {
            expected.push(first_guess(form));
        }
    };
    form.list_part(ui, section, &counted(expect.len(), "expectation"), expect, add, expectations);
    let section = titled("metrics", "Metrics", "Numbers that are read at the end, such as the time to kill.");
    let add = |form: &mut Form, ui: &mut Ui, metrics: &mut _| form.add_named(ui, metrics, "metric");
    form.list_part(ui, section, &listed(metrics.names(), "and"), metrics, add, |form, ui, metrics| {
        form.named_rows(ui, metrics, "metric", Name::flaw, Form::formula)
    });
    if !sweeps.is_empty() {
        form.plain(
            ui,
            titled("sweeps", "Sweeps", "Saved from the Balance panel, where they are opened and edited."),
            sweeps,
            |form, ui, sweeps| {
                sweeps.retain(|(name, _)| !widgets::chip(ui, name.as_str(), form.view.palette.accent).is_removed);
            },
        );
    }
    form.plain(ui, titled("seed", "Seed", "Another seed gives other rolls."), seed, |form, ui, seed| {
        let edited = form.whole(ui, *seed as f64, 0.0..=9e15);
        *seed = if edited == *seed as f64 { *seed } else { edited as u64 };
    });
    form.plain(
        ui,
        titled(
            "think",
            "Thinks every",
            "Seconds between each actor's choices: of its target, its rotation and where to walk.",
        ),
        think,
        Form::number,
    );
    form.extras(ui, allow, data);

    let before = std::mem::take(&mut form.cast);
    for (old, new) in renamed(&before, &scenario.actors) {
        script::rename_actor(scenario, &old, &new);
    }
    for (old, new) in renamed(&form.variables, &scenario.parameters) {
        script::rename_parameter(scenario, &old, &new);
    }
}

/// The keys that were typed over, each with what it is now.
fn renamed<V>(before: &[Name], map: &Map<Name, V>) -> Vec<(Name, Name)> {
    if before.len() != map.len() {
        return Vec::new();
    }
    before.iter().cloned().zip(map.names().cloned()).filter(|(old, new)| old != new).collect()
}

/// Only where they `can_be_renamed` are they added and removed.
pub fn parameter_rows(form: &mut Form, ui: &mut Ui, parameters: &mut Map<Name, Number>, can_be_renamed: bool) {
    if !can_be_renamed {
        let help = "A parameter of the scenario. This edits the scenario.";
        return parameters
            .iter_mut()
            .for_each(|(name, value)| form.field(ui, Field("", name.as_str(), help), value, slider));
    }
    let section = titled("parameters", "Parameters", "Numbers that its formulas read by name, such as a level.");
    let flaw = |name: &Name| name.flaw().or(is_reserved(name).then_some("formulas already use it"));
    let add = |form: &mut Form, ui: &mut Ui, parameters: &mut _| form.add_named(ui, parameters, "parameter");
    form.list_part(ui, section, &listed(parameters.names(), "and"), parameters, add, |form, ui, parameters| {
        form.named_rows(ui, parameters, "parameter", flaw, slider)
    });
}

/// The format has no range, so it takes one from the value, and widens it for any that is typed.
fn slider(form: &mut Form, ui: &mut Ui, Number(value): &mut Number) {
    form.float(ui, value);
    widgets::remembering(ui, ui.id().with("range"), |ui, range: &mut Option<(f64, f64, bool)>| {
        let (low, high, is_whole) =
            *range.insert(range.filter(|(low, high, _)| (*low..=*high).contains(value)).unwrap_or_else(|| {
                let is_whole = value.fract() == 0.0;
                let reach = if value.abs() < 1.0 && !is_whole {
                    1.0
                } else {
                    (10_f64.powf(value.abs().max(1.0).log10().ceil()) * 2.0).clamp(20.0, 1e300)
                };
                (if *value < 0.0 { -reach } else { 0.0 }, reach, is_whole)
            }));
        ui.spacing_mut().slider_width = (ui.available_size_before_wrap().x - 8.0).clamp(40.0, 260.0);
        let (mut slid, step) = (*value, if is_whole { 1.0 } else { high / 200.0 });
        let slider = egui::Slider::new(&mut slid, low..=high)
            .show_value(false)
            .clamping(egui::SliderClamping::Edits)
            .step_by(step)
            .trailing_fill(true);
        let response = widgets::named(ui.add(slider), &format!("Slider of {}", form.label));
        if response.changed() && (response.dragged() || response.has_focus() || response.is_pointer_button_down_on()) {
            *value = (slid * 1e6).round() / 1e6;
        }
    });
}

fn add_actor(form: &mut Form, ui: &mut Ui, actors: &mut Map<Name, Actor>) {
    let plain = widgets::quiet_button(ui, icon::PLUS, "Add plain actor").clicked().then_some(None);
    if let Some(parent) = plain.or(form.add_reference::<ActorName>(ui, "from an asset").map(Some)) {
        let name =
            free_name(&parent.as_ref().map_or("actor".to_owned(), |parent| parent.as_str().to_lowercase()), |name| {
                is_reserved(name) || actors.find(name).is_some()
            });
        form.did("add an actor");
        // The first two face each other.
        let mut actor = Actor { parent, ..Actor::default() };
        let aim = |actor: &mut Actor, at: &Name| {
            actor.take(ActorField::Target, &Actor { target: Some(at.clone()), ..Actor::default() })
        };
        if let Some((first, foe)) = actors.first_mut() {
            aim(&mut actor, first);
            if foe.target.is_none() {
                aim(foe, &name);
            }
        }
        actors.push((name, actor));
    }
}

fn actor_sections(form: &mut Form, ui: &mut Ui, actors: &mut Map<Name, Actor>) {
    let (names, mut removed) = (form.cast.clone(), None);
    let count = actors.len();
    for (index, (name, own)) in actors.iter_mut().enumerate() {
        let old = name.clone();
        let section = Section::new(Field("", old.as_str(), "An actor of this scenario."))
            .minor()
            .keyed(index, count)
            .open_if(false)
            .reserving(ROW + 4.0);
        let head = |form: &mut Form, ui: &mut Ui, own: &mut Actor, _| {
            let whole = form.view.project.bundle.whole_actor(own);
            let aim = whole.target.as_ref().map(|target| format!(", aims at {target}")).unwrap_or_default();
            let rules = if whole.rotation.is_empty() {
                String::new()
            } else {
                format!(", {}", counted(whole.rotation.len(), "rotation rule"))
            };
            let count = if own.count == Formula::ONE { String::new() } else { format!("{} × ", amount(&own.count)) };
            let team = whole.team.as_ref().map(|team| format!(", team {team}")).unwrap_or_default();
            let walks = if whole.movement.is_some() { ", walks" } else { "" };
            widgets::summary(
                ui,
                format!(
                    "{count}{}, level {}{team}{aim}{walks}{rules}",
                    own.parent.as_ref().map_or("Plain actor", |parent| parent.as_str()),
                    whole.level
                ),
            );
        };
        let body = |form: &mut Form, ui: &mut Ui, own: &mut Actor| {
            let is_taken = |new: &Name| !new.matches(&old) && names.iter().any(|held| held.matches(new));
            form.plain(ui, titled("", "Name", "What the script and formulas call it."), name, |form, ui, name| {
                form.key_name(ui, name, 180.0, &is_taken, Name::flaw)
            });
            form.placed(Place::Actor, |form| actor::form(form, ui, own));
        };
        let room = form.at(&old, |form| form.section(ui, section, own, head, body));
        removed = removed.or(form.remove_button(ui, room, old.as_str()).then_some(index));
    }
    removed.map(|index| actors.remove(index));
}

fn steps(form: &mut Form, ui: &mut Ui, steps: &mut Vec<ScriptStep>) {
    form.cards(ui, steps, "step", |form, ui, step| {
        let lead = |form: &mut Form, ui: &mut Ui, step: &mut ScriptStep| {
            form.inline(ui, "at", "Time of the step", &mut step.at, Form::seconds)
        };
        let main = |form: &mut Form, ui: &mut Ui, step: &mut ScriptStep| {
            form.inline(ui, "source", "Source of the step", &mut step.source, Form::cast_member("First actor"));
            widgets::subdued(ui, "aiming at");
            form.inline(ui, "target", "Target of the step", &mut step.target, step_target);
            widgets::summary(ui, step_phrase(&form.view.project.bundle, step));
        };
        form.item(
            ui,
            step,
            step.r#do.is_empty() && step.walk.is_none(),
            lead,
            main,
            |form, ui, ScriptStep { at: _, source: _, target: _, every, times, walk, aim, r#do }| {
                form.field(
                    ui,
                    Field("every", "Repeats", "Seconds from one time to the next."),
                    every,
                    Form::optional("Never", Formula::ONE, Form::seconds),
                );
                if every.is_some() || times.is_some() {
                    form.field(
                        ui,
                        Field("times", "Times", "How many times in all."),
                        times,
                        Form::optional("To the end", 3.0.into(), Form::amount),
                    );
                }
                let help = "The direction in which the source walks from then on, at its own speed. (0, 0) stands.";
                let editor = Form::optional("As before", (Number(1.0), Number(0.0)), Form::vector);
                form.field(ui, Field("walk", "Walks", help), walk, editor);
                if aim.is_some() || r#do.iter().any(script::can_be_aimed) {
                    let help = "The point on the stage at which the abilities that this step starts are aimed.";
                    let editor = Form::optional("Its target", (Number(300.0), Number(0.0)), Form::vector);
                    form.field(ui, Field("aim", "Aims at", help), aim, editor);
                }
                form.actions(ui, Field("do", "Does", "They run in order."), r#do);
            },
        )
    });
}

/// One of the scenario's actors, or by its number one of a crowd or a summon that the preview has.
fn step_target(form: &mut Form, ui: &mut Ui, target: &mut Option<Name>) {
    const UNSET: &str = "Its target";
    let button = form.named(widgets::drop_down(ui, target.as_ref().map_or(UNSET, Name::as_str), 0.0));
    widgets::menu(&button, |ui| {
        ui.selectable_value(target, None, UNSET);
        let mut names = form.cast.clone();
        let is_previewed = form.view.previewed_scenario().is_some_and(|(name, _)| name.matches(&form.asset.name));
        if let Some(Outcome { recording, .. }) = form.view.outcome().filter(|_| is_previewed) {
            for party in recording.parties() {
                let mut members = party.members.iter().map(|member| recording.actor(*member));
                names.extend(members.find(|name| numbered(name).is_some() && !form.cast.contains(name)).cloned());
            }
        }
        for name in names {
            ui.selectable_value(target, Some(name.clone()), name.as_str());
        }
    });
    if let Some((stem, old)) = target.as_ref().filter(|name| !form.cast.contains(name)).and_then(numbered) {
        let mut number = f64::from(old);
        widgets::named(widgets::number_field(ui, &mut number, true).response, "Number of the target");
        if number != f64::from(old) {
            form.did("change the target of a step");
            *target = Some(format!("{stem}#{}", (number as u32).max(1)).as_str().into());
        }
    }
}

/// "walks along (1, 0) and presses Input.Fire at (300, 0), every 2 s".
fn step_phrase(bundle: &Bundle, step: &ScriptStep) -> String {
    let pair = |(x, y): (Number, Number)| format!("({}, {})", rounded(x.0), rounded(y.0));
    let walk = step.walk.map(|way| match way {
        (Number(0.0), Number(0.0)) => "stands".to_owned(),
        way => format!("walks along {}", pair(way)),
    });
    let does = listed(walk.into_iter().chain(step.r#do.iter().map(|action| action_phrase(bundle, action))), "and");
    let aim = step.aim.map(|point| format!(" at {}", pair(point))).unwrap_or_default();
    format!("{does}{aim}{}", step.every.as_ref().map(|every| format!(", every {every} s")).unwrap_or_default())
}

/// That the health which moves most ends as it does now.
fn first_guess(form: &Form) -> Expectation {
    let is_previewed = form.view.previewed_scenario().is_some_and(|(name, _)| name.matches(&form.asset.name));
    let curves = form.view.outcome().filter(|_| is_previewed).into_iter().flat_map(|outcome| &outcome.timeline.curves);
    let health = form.view.project.bundle.vitals.health.as_ref();
    let rank =
        |curve: &&AttributeCurve| (health.is_some_and(|health| health.matches(&curve.attribute)), curve.points.len());
    let (that, is) = curves.max_by_key(rank).map_or(("time".to_owned(), None), |curve| {
        let that = format!("{}.{}", quoted(curve.actor.as_str()), quoted(curve.attribute.as_str()));
        (that, Some(Number((curve.last().current * 1e6).round() / 1e6)))
    });
    Expectation { that: that.as_str().into(), is, ..Expectation::default() }
}

fn expectations(form: &mut Form, ui: &mut Ui, expected: &mut Vec<Expectation>) {
    let is_previewed = form.view.previewed_scenario().is_some_and(|(name, _)| name.matches(&form.asset.name));
    let verdicts = form
        .view
        .outcome()
        .filter(|_| is_previewed)
        .map(|outcome| &outcome.recording.run.expectations[..])
        .unwrap_or_default();
    let (mut verdicts, palette) = (verdicts.iter(), form.view.palette);
    form.cards(ui, expected, "expectation", |form, ui, expectation| {
        let verdict = verdicts.next();
        let lead = |form: &mut Form, ui: &mut Ui, expectation: &mut Expectation| {
            let (glyph, color, words) = match verdict {
                Some(verdict) if verdict.passed => (icon::CHECK_CIRCLE, palette.good, "It is met"),
                Some(_) => (icon::X_CIRCLE, palette.error, "It is not met"),
                None => (icon::CIRCLE, palette.label, "This scenario is not in the preview"),
            };
            ui.colored_label(color, glyph).on_hover_text(words);
            form.inline(
                ui,
                "at",
                "Time of the expectation",
                &mut expectation.at,
                Form::optional("At the end", Number(1.0), |form, ui, at| {
                    form.number(ui, at);
                    widgets::subdued(ui, "s");
                }),
            );
        };
        let first = Number(
            verdict.and_then(|verdict| verdict.actual.value()).map_or(0.0, |actual| (actual * 1e6).round() / 1e6),
        );
        let main = |form: &mut Form, ui: &mut Ui, Expectation { that, is, at_least, at_most, .. }: &mut Expectation| {
            let count = [&*is, &*at_least, &*at_most].into_iter().flatten().count();
            form.reserving(count.max(1) as f32 * 130.0, |form| {
                form.inline(ui, "that", "Expected formula", that, Form::formula)
            });
            if count == 0 {
                form.inline(ui, "is", "Expected value", is, Form::optional("should be true", first, Form::number));
                return;
            }
            let limits = [("is", is), ("at_least", at_least), ("at_most", at_most)];
            for (key, limit) in limits.into_iter().filter_map(|(key, limit)| Some((key, limit.as_mut()?))) {
                widgets::subdued(ui, if key == "is" { "should be".to_owned() } else { key.replace('_', " ") });
                form.inline(ui, key, "Expected value", limit, Form::number);
            }
        };
        form.item(
            ui,
            expectation,
            false,
            lead,
            main,
            |form, ui, Expectation { at: _, that: _, is, within, at_least, at_most }| {
                form.field(
                    ui,
                    Field("is", "Should be", "With none of these set, the formula has to be true."),
                    is,
                    Form::optional("Anything", first, Form::number),
                );
                form.field(ui, Field("within", "Give or take", "How far from that it may be."), within, Form::number);
                form.field(
                    ui,
                    Field("at_least", "At least", "The lowest value that passes."),
                    at_least,
                    Form::optional("No limit", first, Form::number),
                );
                form.field(
                    ui,
                    Field("at_most", "At most", "The highest value that passes."),
                    at_most,
                    Form::optional("No limit", first, Form::number),
                );
            },
        )
    });
}

impl Form<'_> {
    pub(crate) fn enter_scenario(&mut self, scenario: &Scenario) {
        (self.cast, self.variables) =
            (scenario.actors.names().cloned().collect(), scenario.parameters.names().cloned().collect());
    }

    /// One of the scenario's actors.
    pub fn cast_member(unset: &str) -> impl FnOnce(&mut Self, &mut Ui, &mut Option<Name>) {
        move |form, ui, name| {
            let button = form.named(widgets::drop_down(ui, name.as_ref().map_or(unset, Name::as_str), 0.0));
            widgets::menu(&button, |ui| {
                ui.selectable_value(name, None, unset);
                form.cast.iter().for_each(|actor| _ = ui.selectable_value(name, Some(actor.clone()), actor.as_str()));
            });
        }
    }
}

/// A field for a formula about a scenario's actors. Returns it once it is entered.
pub fn ask_for_formula(ui: &mut Ui, view: &View, scenario: &Scenario, is_new: bool) -> Option<String> {
    let mut form = Form::new(view, AssetId::new(Kind::Scenario, ""), 0.0);
    form.enter_scenario(scenario);
    (form.place, form.label) = (Place::Observer, "Formula to plot".into());
    ui.set_width(theme::POPUP_WIDTH * 1.35);
    let first = quoted(form.cast.first().map_or("actor", Name::as_str));
    field_label(
        ui,
        &format!("Such as {first}.Health / {first}.MaxHealth. Enter plots it."),
        "Names complete as you type.",
    );
    widgets::remembering(ui, egui::Id::new("formula to plot"), |ui, (text, frames): &mut (String, u8)| {
        // A popup is first drawn unseen, and a field there cannot take the keyboard.
        *frames = if is_new { 2 } else { frames.saturating_sub(1) };
        let edited = ui.horizontal(|ui| form.code_field(ui, text, Language::Formula, *frames > 0)).inner;
        if let Some(edited) = edited {
            *text = edited;
        }
        (ui.input(|input| input.key_pressed(Key::Enter)) && !text.trim().is_empty())
            .then(|| std::mem::take(text).trim().to_owned())
    })
}
