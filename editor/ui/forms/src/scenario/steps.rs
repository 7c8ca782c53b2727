//! The steps of a scenario's script.

use egui::Ui;
use gasworks_analysis::preview::Outcome;
use gasworks_analysis::report::{action_phrase, listed, rounded};
use gasworks_core::authoring::*;
use gasworks_project::edit::script;

use crate::{Field, Form};

pub(super) fn cards(form: &mut Form, ui: &mut Ui, steps: &mut Vec<ScriptStep>) {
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
        form.item(ui, step, step.r#do.is_empty() && step.walk.is_none(), lead, main, rest)
    });
}

/// One step with a row for each field, as Details has it.
pub(super) fn alone(form: &mut Form, ui: &mut Ui, step: &mut ScriptStep) {
    form.field(
        ui,
        Field("at", "At", "When it is first taken. It can be dragged on the timeline too."),
        &mut step.at,
        Form::seconds,
    );
    form.field(
        ui,
        Field("source", "Source", "Who takes the step."),
        &mut step.source,
        Form::cast_member("First actor"),
    );
    form.field(ui, Field("target", "Target", "Whom its actions take as the target."), &mut step.target, step_target);
    rest(form, ui, step);
}

/// All but when it is taken and by whom.
fn rest(form: &mut Form, ui: &mut Ui, step: &mut ScriptStep) {
    let ScriptStep { at: _, source: _, target: _, every, times, walk, aim, r#do } = step;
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
}

/// One of the scenario's actors, or by its number one of a crowd or a summon that the preview has.
fn step_target(form: &mut Form, ui: &mut Ui, target: &mut Option<Name>) {
    const UNSET: &str = "Its target";
    let button = form.named(widgets::drop_down(ui, target.as_ref().map_or(UNSET, Name::as_str), 0.0));
    widgets::menu(&button, |ui| {
        ui.selectable_value(target, None, UNSET);
        let mut names = form.cast.clone();
        if let Some(Outcome { recording, .. }) = form.view.outcome_of(&form.asset) {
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
pub fn step_phrase(bundle: &Bundle, step: &ScriptStep) -> String {
    let pair = |(x, y): (Number, Number)| format!("({}, {})", rounded(x.0), rounded(y.0));
    let walk = step.walk.map(|way| match way {
        (Number(0.0), Number(0.0)) => "stands".to_owned(),
        way => format!("walks along {}", pair(way)),
    });
    let does = listed(walk.into_iter().chain(step.r#do.iter().map(|action| action_phrase(bundle, action))), "and");
    let aim = step.aim.map(|point| format!(" at {}", pair(point))).unwrap_or_default();
    format!("{does}{aim}{}", step.every.as_ref().map(|every| format!(", every {every} s")).unwrap_or_default())
}
