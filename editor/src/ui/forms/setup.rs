//! The controls of the quick preview. They are not part of the project, and have no undo.

use egui::Ui;
use egui_phosphor::regular as icon;
use gasworks_core::authoring::*;

use super::{Field, Form};
use crate::preview::{Cast, Setup};
use crate::report::{capitalised, describe_expectation, number};
use crate::ui::theme::{self, palette};
use crate::ui::{Command, Intent, View, widgets};

pub fn show(ui: &mut Ui, view: &View) {
    match (view.setup(), view.outcome()) {
        (Some(_), _) => edit(view, |form, setup| form.page(ui, |form, ui| fields(form, ui, setup))),
        (None, Some(outcome)) if !outcome.expectations.is_empty() => expectations(ui, &outcome.expectations),
        _ => widgets::empty_state(
            ui,
            icon::FADERS,
            "Nothing to set up",
            "Open an effect to choose who applies it, to whom and how often.",
            |_| {},
        ),
    }
}

fn edit(view: &View, fields: impl FnOnce(&mut Form, &mut Setup)) {
    let Some(shown) = view.setup() else { return };
    let mut setup = shown.clone();
    let mut form = Form::new(view, AssetId::new(Kind::Scenario, ""), theme::NARROW_LABEL_COLUMN);
    fields(&mut form, &mut setup);
    if setup != shown {
        view.ask(Intent::Setup(setup.into()));
    }
    if let Some(label) = form.change.filter(|_| !form.creations.is_empty()) {
        view.edit(label, |project| form.creations.into_iter().for_each(|create| create(project)));
    }
}

fn heading(ui: &mut Ui, title: &str) {
    ui.add_space(theme::GAP);
    widgets::strong(ui, title);
}

fn fields(form: &mut Form, ui: &mut Ui, setup: &mut Setup) {
    let bundle = &form.view.project.bundle;
    let default = |name: &AttributeName| {
        bundle
            .attributes()
            .find(|(declared, _)| declared.matches(name))
            .map(|(_, attribute)| attribute.default)
            .unwrap_or_default()
    };
    let Cast { source, target, level } = &mut setup.cast;
    form.field(
        ui,
        Field("", "Source", "Who applies the effect. A plain actor has every attribute at its default."),
        source,
        Form::optional_reference("Plain actor"),
    );
    form.field(
        ui,
        Field("", "Target", "Who receives it. A plain actor has every attribute at its default."),
        target,
        Form::optional_reference("Plain actor"),
    );
    form.field(ui, Field("", "Level", "The level of the source, and so of the effect."), level, |form, ui, level| {
        *level = form.whole(ui, *level, 0.0..=10_000.0)
    });

    let Setup {
        cast: _,
        applications,
        gap,
        second_caster,
        set_by_caller,
        source_tags,
        source_bases,
        target_tags,
        target_bases,
        target_effects,
        follow_up,
        seconds,
        seed,
    } = setup;
    form.field(
        ui,
        Field("", "Applications", "How many times the effect is applied."),
        applications,
        |form, ui, count| *count = form.whole(ui, (*count).into(), 1.0..=1000.0) as u32,
    );
    if *applications > 1 || *second_caster {
        form.field(ui, Field("", "Seconds apart", "The time from one application to the next."), gap, Form::float);
        *gap = gap.clamp(0.001, 3600.0);
    }
    form.field(
        ui,
        Field("", "Second caster", "Another source applies it too, between the first one's applications."),
        second_caster,
        Form::flag,
    );
    let help = "The values that the effect reads with caller(Tag).";
    form.referenced_values(
        ui,
        Field("", "Set by caller", help),
        set_by_caller,
        "value",
        |_| Number(20.0),
        Form::number,
    );

    heading(ui, "The target");
    form.field(ui, Field("", "Has tags", "Tags that the target starts with."), target_tags, Form::references);
    form.field(
        ui,
        Field("", "Has effects", "Effects that the source applies to the target first."),
        target_effects,
        Form::references,
    );
    form.referenced_values(
        ui,
        Field("", "Starts with", "Bases that the target starts with."),
        target_bases,
        "attribute",
        default,
        Form::number,
    );
    let help = format!(
        "An effect that the source applies afterwards, {} times {} s apart, to try a shield or an immunity.",
        Setup::FOLLOW_UP_TIMES,
        Setup::FOLLOW_UP_GAP
    );
    form.field(ui, Field("", "Is then hit by", &help), follow_up, Form::optional_reference("Nothing"));

    heading(ui, "The source");
    form.block(ui, "source", |form, ui| {
        form.field(ui, Field("", "Has tags", "Tags that the source starts with."), source_tags, Form::references);
        form.referenced_values(
            ui,
            Field("", "Starts with", "Bases that the source starts with."),
            source_bases,
            "attribute",
            default,
            Form::number,
        );
    });

    heading(ui, "The run");
    form.field(ui, Field("", "Seconds", "How long the preview runs."), seconds, Form::float);
    *seconds = seconds.clamp(0.1, 36_000.0);
    form.field(ui, Field("", "Seed", "Another seed gives other rolls."), seed, Form::count);
    if Command::ResetPreview.is_enabled(form.view)
        && widgets::quiet_button(ui, icon::ARROW_COUNTER_CLOCKWISE, &Command::ResetPreview.label()).clicked()
    {
        form.view.run(Command::ResetPreview);
    }
}

fn expectations(ui: &mut Ui, expectations: &[(Expectation, Verdict)]) {
    let palette = palette(ui);
    egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        widgets::padded(ui, |ui| {
            heading(ui, "Expectations");
            for (expectation, verdict) in expectations {
                let text = capitalised(&describe_expectation(expectation));
                match (verdict.passed, verdict.actual) {
                    (true, _) => widgets::note(ui, (icon::CHECK, palette.label), &text),
                    (false, Some(actual)) => widgets::note(
                        ui,
                        (icon::X_CIRCLE, palette.error),
                        &format!("{text}, but it is {}", number(actual)),
                    ),
                    (false, None) => widgets::note(
                        ui,
                        (icon::X_CIRCLE, palette.error),
                        &format!("{text}, but the run ends before that"),
                    ),
                };
            }
        });
    });
}
