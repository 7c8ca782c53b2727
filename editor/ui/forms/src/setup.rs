//! The controls of the quick preview. They are not part of the project, and have no undo.

use egui::Ui;
use egui_phosphor::regular as icon;
use gasworks_analysis::preview::{Cast, Pressing, Setup};
use gasworks_analysis::report::{counted, rounded};
use gasworks_core::authoring::*;
use intents::{Command, Intent, View};
use widgets::theme;

use crate::{Field, Form};

pub fn show(ui: &mut Ui, view: &View) {
    match view.setup() {
        Some(_) => edit(view, |form, setup| form.page(ui, |form, ui| fields(form, ui, setup))),
        None => widgets::empty_state(
            ui,
            icon::FADERS,
            "Nothing to set up",
            "Open an effect or an ability to choose who applies it, to whom and how often.",
            |_| {},
        ),
    }
}

/// The setup folded into one line, over the preview. Says whether it was clicked.
pub fn line(ui: &mut Ui, view: &View, is_unfolded: bool) -> bool {
    let Some(setup) = view.setup() else { return false };
    let words = setup_words(&setup);
    let row = widgets::Row { detail: &words, is_open: Some(is_unfolded), ..widgets::Row::new("Setup") };
    let margin = egui::Margin { left: 6, right: 6, top: 2, bottom: -6 };
    egui::Frame::NONE.inner_margin(margin).show(ui, |ui| row.show(ui).response.clicked()).inner
}

/// Who takes part, and what they start with. The preview's toolbar has the level and the repeats.
fn setup_words(setup: &Setup) -> String {
    let actor = |actor: &Option<ActorName>| actor.as_ref().map_or("a plain actor".to_owned(), ToString::to_string);
    let target = if setup.on_source { "itself".to_owned() } else { actor(&setup.cast.target) };
    let mut parts = vec![format!("From {} to {target}", actor(&setup.cast.source))];
    for (who, tags, effects, bases) in [
        ("target", &setup.target_tags, &setup.target_effects, &setup.target_bases),
        ("source", &setup.source_tags, &setup.source_effects, &setup.source_bases),
    ] {
        let mut had: Vec<String> = tags.iter().map(ToString::to_string).collect();
        had.extend(effects.iter().map(ToString::to_string));
        had.extend(bases.iter().map(|(name, base)| format!("{name} {}", rounded(base.0))));
        had.dedup();
        if !had.is_empty() {
            parts.push(format!("the {who} has {}", had.join(", ")));
        }
    }
    parts.extend(setup.set_by_caller.iter().map(|(tag, value)| format!("{tag} is {}", rounded(value.0))));
    parts.extend(setup.follow_up.iter().map(|effect| format!("then {effect}")));
    if setup.second_caster {
        parts.push("a second caster".into());
    }
    if !setup.bystanders.is_empty() {
        parts.push(counted(setup.bystanders.len(), "bystander"));
    }
    parts.join("; ")
}

pub(crate) fn edit(view: &View, fields: impl FnOnce(&mut Form, &mut Setup)) {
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
    let Some(subject) = form.view.preview.map(|preview| &preview.subject) else { return };
    let is_ability = subject.kind == Kind::Ability;
    let default = |name: &AttributeName| {
        bundle
            .attributes()
            .find(|(declared, _)| declared.matches(name))
            .map(|(_, attribute)| attribute.default)
            .unwrap_or_default()
    };
    if crate::assumptions::fields(form, ui, setup) {
        heading(ui, "Who and how");
    }
    let Cast { source, target, level } = &mut setup.cast;
    form.field(
        ui,
        Field(
            "",
            "Source",
            "Who applies the effect, or has the ability. A plain actor has every attribute at its default.",
        ),
        source,
        Form::optional_reference("Plain actor"),
    );
    form.field(
        ui,
        Field("", "Target", "Who receives it. A plain actor has every attribute at its default."),
        target,
        Form::optional_reference("Plain actor"),
    );
    form.field(
        ui,
        Field("", "Level", "The level of the source, and so of its effects and abilities."),
        level,
        |form, ui, level| *level = form.whole(ui, *level, 0.0..=10_000.0),
    );

    let Setup {
        cast: _,
        pressing,
        hold,
        answer,
        inputs,
        effect_tags,
        applications,
        gap,
        second_caster,
        on_source,
        other_level,
        set_by_caller,
        source_tags,
        source_bases,
        source_effects,
        source_abilities,
        target_abilities,
        target_tags,
        target_bases,
        target_effects,
        follow_up,
        deals_follow_up,
        turns,
        later,
        source_later_bases,
        source_later_tags,
        target_later_bases,
        target_later_tags,
        seconds,
        seed,
        attribute_effects: _,
        stand_ins: _,
        meets_conditions: _,
        bystanders: _,
        places: _,
    } = setup;
    if is_ability {
        form.field(
            ui,
            Field("", "Pressed", "How its input is worked, or else whatever triggers it."),
            pressing,
            Form::choice,
        );
    }
    if is_ability && *pressing == Pressing::Held {
        form.field(ui, Field("", "Seconds held", "The time from the press to the release."), hold, Form::float);
        *hold = hold.clamp(0.0, 3600.0);
    }
    if !is_ability || *pressing == Pressing::Spammed {
        let field = if is_ability {
            Field("", "Presses", "How many times it is pressed.")
        } else {
            Field("", "Applications", "How many times it is applied.")
        };
        form.field(ui, field, applications, |form, ui, count| {
            *count = form.whole(ui, (*count).into(), 1.0..=1000.0) as u32
        });
        if *applications > 1 || *second_caster {
            form.field(ui, Field("", "Seconds apart", "The time from one to the next."), gap, Form::float);
            *gap = gap.clamp(0.001, 3600.0);
        }
    }
    if is_ability {
        let help = "Another input, pressed half a second after each press, such as a confirmation.";
        form.field(ui, Field("", "Then presses", help), answer, Form::optional_reference("Nothing"));
    } else {
        if let Some(calculation) = bundle.assets.get(subject).and_then(Calculation::of) {
            calculation_controls(form, ui, calculation, inputs, effect_tags);
        } else {
            let help = "The source applies it to itself, as with an aura.";
            form.field(ui, Field("", "On the source", help), on_source, Form::flag);
            let help = "Another source applies it too, between the first one's applications.";
            form.field(ui, Field("", "Second caster", help), second_caster, Form::flag);
            if *applications > 1 {
                let field = Field(
                    "",
                    "Other level",
                    "Every second application is at this level, to try one rank against another.",
                );
                form.field(
                    ui,
                    field,
                    other_level,
                    Form::optional("The same", 2.0, |form, ui, level| *level = form.whole(ui, *level, 0.0..=10_000.0)),
                );
            }
        }
        let field = Field("", "Set by caller", "The values that it reads with caller(Tag).");
        form.referenced_values(ui, field, set_by_caller, "value", |_| Number(20.0), Form::number);
    }

    heading(ui, "The target");
    form.field(ui, Field("", "Has tags", "Tags that the target starts with."), target_tags, Form::references);
    form.field(
        ui,
        Field("", "Has effects", "Effects that the source applies to the target first."),
        target_effects,
        Form::references,
    );
    let abilities = || Field("", "Has abilities", "Abilities besides its own, for what is previewed to set off.");
    form.field(ui, abilities(), target_abilities, Form::references);
    form.referenced_values(
        ui,
        Field("", "Starts with", "Bases that the target starts with."),
        target_bases,
        "attribute",
        default,
        Form::number,
    );
    let help = format!(
        "An effect that the other applies afterwards, {} times {} s apart, to try a shield, an immunity or an interruption.",
        Setup::FOLLOW_UP_TIMES,
        Setup::FOLLOW_UP_GAP
    );
    let mut hit_by = |form: &mut Form, ui: &mut Ui| {
        let label = if *deals_follow_up { "Then deals" } else { "Is then hit by" };
        form.field(ui, Field("", label, &help), follow_up, Form::optional_reference("Nothing"));
        if follow_up.is_some() {
            let help = "It applies that effect to the other instead, to try lifesteal or a proc.";
            form.field(ui, Field("", "The other way round", help), deals_follow_up, Form::flag);
        }
    };
    if !is_ability {
        hit_by(form, ui);
    }

    heading(ui, "The source");
    form.block(ui, "source", |form, ui| {
        form.field(ui, Field("", "Has tags", "Tags that the source starts with."), source_tags, Form::references);
        let effects = Field("", "Has effects", "Effects that the source starts with, besides its own.");
        form.field(ui, effects, source_effects, Form::references);
        form.field(ui, abilities(), source_abilities, Form::references);
        form.referenced_values(
            ui,
            Field("", "Starts with", "Bases that the source starts with."),
            source_bases,
            "attribute",
            default,
            Form::number,
        );
    });

    if is_ability {
        hit_by(form, ui);
    }

    heading(ui, "Later");
    let help = "When the bases and tags below come, to try a while, an until or a live length.";
    form.field(ui, Field("", "At second", help), later, Form::float);
    *later = later.clamp(0.0, 36_000.0);
    for (titles, bases, tags) in [
        (["Target's bases", "Target gains"], target_later_bases, target_later_tags),
        (["Source's bases", "Source gains"], source_later_bases, source_later_tags),
    ] {
        form.block(ui, titles[0], |form, ui| {
            let field = Field("", titles[0], "Bases that are set then.");
            form.referenced_values(ui, field, bases, "change", default, Form::number);
            form.field(ui, Field("", titles[1], "Tags that it gains then."), tags, Form::references);
        });
    }

    heading(ui, "The run");
    let help = "Events that both actors hear after each second, for what lasts or ticks by turns.";
    form.field(ui, Field("", "Turns end with", help), turns, Form::references);
    form.field(ui, Field("", "Seconds", "How long the preview runs."), seconds, Form::float);
    *seconds = seconds.clamp(0.1, 36_000.0);
    form.field(ui, Field("", "Seed", "Another seed gives other rolls."), seed, Form::count);

    heading(ui, "The stage");
    crate::bystanders::rows(form, ui, setup);
    if form.view.is_enabled(Command::ResetPreview)
        && widgets::quiet_button(ui, icon::ARROW_COUNTER_CLOCKWISE, &Command::ResetPreview.label()).clicked()
    {
        form.view.run(Command::ResetPreview);
    }
}

fn calculation_controls(
    form: &mut Form,
    ui: &mut Ui,
    calculation: &Calculation,
    inputs: &mut Map<Name, Number>,
    effect_tags: &mut Vec<Tag>,
) {
    for (name, default) in calculation.inputs.iter() {
        form.map_entry(ui, inputs, name, "An input of the calculation.", |form, ui, given| {
            let mut value = given.unwrap_or(*default);
            form.number(ui, &mut value);
            *given = Some(value).filter(|value| given.is_some() || value != default);
        });
    }
    form.field(
        ui,
        Field("", "Effect's tags", "The asset tags of the effect that runs it, for effect_tag(Tag)."),
        effect_tags,
        Form::references,
    );
}
