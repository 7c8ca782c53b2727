//! The scenario form.

pub mod details;
mod expectations;
mod roster;
mod steps;
mod teams;

use egui::{Key, Ui};
use gasworks_analysis::report::{counted, listed};
use gasworks_core::authoring::*;
use gasworks_project::edit::{script, stage};
use intents::View;
use intents::plan::Page;
use intents::playback::{Control, Selection};
use widgets::theme;

pub use roster::{Roster, actors_words};
pub use steps::step_phrase;
pub use teams::side_colors;

use crate::form::field_label;
use crate::formula_text::Language;
use crate::{Field, Form, Section, actor, values};

/// More actors than this scroll.
const MOST_ROSTER_ROWS: usize = 10;

fn titled(key: &'static str, title: &'static str, help: &'static str) -> Section<'static> {
    Section::new(Field(key, title, help))
}

pub fn form(form: &mut Form, ui: &mut Ui, scenario: &mut Scenario) {
    form.enter_scenario(scenario);
    let old_metrics: Vec<Name> = scenario.metrics.names().cloned().collect();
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
        searches,
        matchups,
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
    parameter_rows(form, ui, parameters);
    let section = titled("actors", "Actors", "Who takes part. Each starts from an actor asset, or from nothing.");
    form.list_part(ui, section, &listed(actors.names(), "and"), actors, roster_buttons, roster_and_actor);
    let section =
        titled("script", "Script", "What is done when. Drag an effect or an ability onto the timeline to add a step.");
    let add = |form: &mut Form, ui: &mut Ui, steps: &mut Vec<ScriptStep>| {
        let at = form.view.playback.time.map_or(0.0, |time| (time * 100.0).round() / 100.0);
        steps.extend(form.add_button(ui, "step").then(|| ScriptStep { at: at.into(), ..ScriptStep::default() }));
    };
    form.placed(Place::Script, |form| {
        _ = form.list_part(ui, section, &counted(script.len(), "step"), script, add, steps::cards)
    });
    form.place = Place::Observer;
    let section = titled(
        "expect",
        "Expectations",
        "What has to be true for it to pass. Right-click any value of the run to add one.",
    );
    let add = |form: &mut Form, ui: &mut Ui, expected: &mut Vec<Expectation>| {
        if form.add_button(ui, "expectation") {
            expected.push(expectations::first_guess(form));
        }
    };
    form.list_part(ui, section, &counted(expect.len(), "expectation"), expect, add, expectations::cards);
    let section = titled("metrics", "Metrics", "Numbers that are read at the end, such as the time to kill.");
    let add = |form: &mut Form, ui: &mut Ui, metrics: &mut _| form.add_named(ui, metrics, "metric");
    form.list_part(ui, section, &listed(metrics.names(), "and"), metrics, add, |form, ui, metrics| {
        form.named_rows(ui, metrics, "metric", Name::flaw, Form::formula)
    });
    saved_questions(form, ui, ("sweeps", "Sweeps"), Page::Sweep, sweeps);
    saved_questions(form, ui, ("searches", "Searches"), Page::Builds, searches);
    saved_questions(form, ui, ("matchups", "Matchups"), Page::Matchups, matchups);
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
    follow_names(form, scenario);
    for (old, new) in renamed(&old_metrics, &scenario.metrics) {
        script::rename_metric(scenario, &old, &new);
    }
}

fn saved_questions<Q: Clone + PartialEq>(
    form: &mut Form,
    ui: &mut Ui,
    (key, title): (&'static str, &'static str),
    page: Page,
    all: &mut Map<Name, Q>,
) {
    if all.is_empty() {
        return;
    }
    form.plain(ui, titled(key, title, "Click one to open it in Balance, where it is edited."), all, |form, ui, all| {
        all.retain(|(name, _)| {
            let chip = widgets::chip(ui, name.as_str(), form.view.palette.accent);
            if chip.response.clicked() {
                let (scenario, name) = (form.asset.name.clone(), name.clone());
                form.view.ask(intents::Intent::OpenQuestion { scenario, page, name });
            }
            !chip.is_removed
        });
    });
}

/// Carries the names that were typed over into the rest of the scenario, and into the selection.
fn follow_names(form: &mut Form, scenario: &mut Scenario) {
    let before = std::mem::take(&mut form.cast);
    for (old, new) in renamed(&before, &scenario.actors) {
        script::rename_actor(scenario, &old, &new);
        // The old name stays selected too, for an undo.
        form.view.control(Control::Select(form.asset.clone(), Selection::Actors(vec![old, new])));
    }
    for (old, new) in renamed(&form.variables, &scenario.parameters) {
        script::rename_parameter(scenario, &old, &new);
    }
}

/// The keys that were typed over, each with what it is now.
fn renamed<V>(before: &[Name], map: &Map<Name, V>) -> Vec<(Name, Name)> {
    // Rows that have only moved are not renamed.
    if before.len() != map.len() || before.iter().all(|old| map.names().any(|name| name == old)) {
        return Vec::new();
    }
    before.iter().cloned().zip(map.names().cloned()).filter(|(old, new)| old != new).collect()
}

fn parameter_rows(form: &mut Form, ui: &mut Ui, parameters: &mut Map<Name, Number>) {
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

fn roster_buttons(form: &mut Form, ui: &mut Ui, _: &mut Map<Name, Actor>) {
    if let Some(roster) = Roster::of(form.view, &form.asset) {
        roster.add_button(ui);
        roster.selection_buttons(ui);
    }
}

/// The roster, and under it the form of the one actor that is selected there.
fn roster_and_actor(form: &mut Form, ui: &mut Ui, actors: &mut Map<Name, Actor>) {
    let id = form.asset.clone();
    let Some(roster) = Roster::of(form.view, &id) else { return };
    let mut selected = roster.selected();
    if let Some([Segment::Field("actors"), Segment::Key(name), ..]) = form.revealing()
        && selected != std::slice::from_ref(name)
    {
        selected = vec![name.clone()];
        roster.select(selected.clone());
    }
    roster.rows(ui, MOST_ROSTER_ROWS);
    if let [only] = &selected[..]
        && let Some(place) = actors.position(only)
    {
        ui.separator();
        named_actor(form, ui, &mut actors[place], actor::form);
        ui.separator();
    }
}

fn named_actor(
    form: &mut Form,
    ui: &mut Ui,
    (name, own): &mut (Name, Actor),
    fields: fn(&mut Form, &mut Ui, &mut Actor),
) {
    let (old, view) = (name.clone(), form.view);
    let Some(scenario) = view.project.bundle.get::<Scenario>(&form.asset.name) else { return };
    let obstacle =
        |typed: &str| if fold(typed) == old.key() { None } else { stage::name_obstacle(scenario, &typed.into()) };
    form.at(&old, |form| {
        // By its place, so that a rename leaves its sections as they are.
        form.block(ui, scenario.actors.position(&old), |form, ui| {
            form.plain(ui, titled("name", "Name", "What the script and formulas call it."), name, |form, ui, name| {
                let (field, entered) = widgets::name_field(ui, old.as_str(), ui.available_width().min(180.0), obstacle);
                form.named(field);
                if let Some(entered) = entered {
                    form.did(format!("rename {old}"));
                    *name = entered.as_str().into();
                }
            });
            form.placed(Place::Actor, |form| fields(form, ui, own));
        });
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
