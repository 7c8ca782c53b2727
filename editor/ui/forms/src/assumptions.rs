//! What a quick preview assumes: over its curves, where each can be changed, and in Setup.

use egui::{RichText, Ui};
use egui_phosphor::regular as icon;
use gasworks_analysis::preview::{Behaviour, Setup, StandIn, is_for_some_readers, is_from_unreal};
use gasworks_analysis::report::capitalised;
use gasworks_core::authoring::*;
use intents::{Command, Panel, View};
use widgets::theme::{GAP, ROW, palette};

use crate::setup::edit;
use crate::{Field, Form, problem_text};

const HELP: &str = "The project does not say these things. They hold for this preview only, and are never exported.";
const CONDITIONS_HELP: &str = "A lasting modifier with tag conditions counts only when an effect that meets them reads \
                               the attribute. The curve shows the value that such an effect reads.";
/// More than these are left to Setup, so that the curves keep their room.
const MOST_ROWS: usize = 2;
/// In a lower panel, placeholders are only told of in words.
const LEAST_HEIGHT_FOR_ROWS: f32 = 7.0 * ROW;
const MOST_CALLER_VALUES: usize = 5;

fn is_imported(view: &View) -> bool {
    view.project.bundle.all::<AttributeSet>().any(|(_, set)| is_from_unreal(set))
}

/// Draws nothing where nothing is assumed.
pub fn strip(ui: &mut Ui, view: &View) {
    edit(view, |form, setup| {
        let most_rows = if ui.available_height() < LEAST_HEIGHT_FOR_ROWS { 0 } else { MOST_ROWS };
        let (mut rows, mut words, mut last_words) = (Vec::new(), Vec::new(), Vec::new());
        for (row, (name, stand_in)) in setup.stand_ins.iter().enumerate() {
            if !stand_in.is_for_setup && rows.len() < most_rows {
                rows.push(row);
            } else if !stand_in.is_for_setup {
                words.push(stand_in.words(name));
            } else if stand_in.is_complete() {
                last_words.push(stand_in.words(name));
            }
        }
        if is_imported(view) {
            words.extend(setup.assumed_start());
        }
        words.extend(last_words);
        let shows_conditions = setup.meets_conditions || view.choices.meets_conditions.is_some();
        let has_values = !words.is_empty() || !setup.set_by_caller.is_empty() || shows_conditions;
        if !has_values && rows.is_empty() {
            return;
        }
        ui.horizontal_top(|ui| {
            ui.allocate_ui_with_layout(egui::vec2(0.0, ROW), egui::Layout::left_to_right(egui::Align::Center), |ui| {
                let title = RichText::new(format!("{} Assumed", icon::LIGHTBULB)).color(palette(ui).accent);
                ui.add(egui::Label::new(title).extend()).on_hover_text(HELP);
            });
            ui.vertical(|ui| {
                for row in rows {
                    let (name, stand_in) = &mut setup.stand_ins[row];
                    ui.push_id(name.key(), |ui| ui.horizontal_wrapped(|ui| stand_in_line(form, ui, name, stand_in)));
                }
                if has_values {
                    ui.horizontal_wrapped(|ui| values_line(form, ui, setup, shows_conditions, &words.join("; ")));
                }
            });
        });
    });
}

fn values_line(form: &mut Form, ui: &mut Ui, setup: &mut Setup, shows_conditions: bool, words: &str) {
    ui.set_min_height(ROW);
    for (tag, value) in setup.set_by_caller.iter_mut().take(MOST_CALLER_VALUES) {
        widgets::subdued(ui, tag.as_str()).on_hover_text("A value that whoever applies the effect sets.");
        form.inline(ui, "", &format!("Assumed {tag}"), value, Form::number);
        ui.add_space(GAP);
    }
    if shows_conditions {
        widgets::checkbox(
            ui,
            &mut setup.meets_conditions,
            "Read by an effect that meets the modifiers' tag conditions",
        )
        .on_hover_text(CONDITIONS_HELP);
        ui.add_space(GAP);
    }
    if words.is_empty() && setup.set_by_caller.len() <= MOST_CALLER_VALUES {
        return;
    }
    let (font, ink) = (widgets::theme::body(), palette(ui).label);
    let room = (ui.available_size_before_wrap().x - 4.0 * ROW).max(4.0 * ROW);
    let words = capitalised(words);
    let shown = RichText::new(widgets::elided(ui, &words, &font, room)).color(ink);
    ui.add(egui::Label::new(shown).extend()).on_hover_text(&words);
    if widgets::quiet_button(ui, icon::FADERS, "Change").on_hover_text("Opens Setup.").clicked() {
        form.view.run(Command::Show(Panel::Setup));
    }
}

/// "DamageExec [takes] [source.Damage] from [Health] [Write it in]".
fn stand_in_line(form: &mut Form, ui: &mut Ui, name: &CalculationName, stand_in: &mut StandIn) {
    ui.set_min_height(ROW);
    widgets::subdued(ui, widgets::shortened(name.as_str(), 36))
        .on_hover_text(format!("{name} is a placeholder for code in Unreal, and does nothing by itself."));
    behaviour(form, ui, name, stand_in);
    if stand_in.behaviour == Behaviour::Nothing {
        return;
    }
    amount(form, ui, name, stand_in);
    if stand_in.behaviour != Behaviour::Gives {
        widgets::subdued(ui, if stand_in.behaviour == Behaviour::Adds { "to" } else { "from" });
        let label = format!("Attribute that {name} changes");
        form.inline(ui, "", &label, &mut stand_in.attribute, Form::optional_reference("Choose attribute"));
    }
    write_button(form, ui, name, stand_in);
}

fn behaviour(form: &mut Form, ui: &mut Ui, name: &CalculationName, stand_in: &mut StandIn) {
    let has_result = form.view.project.bundle.get::<Calculation>(name).is_some_and(|own| own.result.is_some());
    let options: &[_] = if has_result {
        &[(Behaviour::Gives, "gives", "As its result"), (Behaviour::Nothing, "gives 0", "As the placeholder does")]
    } else {
        &[
            (Behaviour::Subtracts, "takes", "From an attribute of the target"),
            (Behaviour::Adds, "adds", "To an attribute of the target"),
            (Behaviour::Nothing, "does nothing", "As the placeholder does"),
        ]
    };
    form.inline(ui, "", &format!("What {name} does"), &mut stand_in.behaviour, |form, ui, behaviour| {
        form.named(widgets::choice(ui, behaviour, options));
    });
}

/// It takes effect once it is entered, so that the preview does not fail on half a formula.
fn amount(form: &mut Form, ui: &mut Ui, name: &CalculationName, stand_in: &mut StandIn) {
    form.inline(ui, "", &format!("Amount of {name}"), &mut stand_in.amount, |form, ui, amount| {
        let text = amount.to_string();
        let width =
            (widgets::text_width(ui, &text) + ROW).clamp(3.0 * ROW, ui.max_rect().width().clamp(3.0 * ROW, 320.0));
        let formula = |text: &str| widgets::parse_number(text).map_or_else(|| text.into(), Formula::from);
        let flaw = |text: &str| {
            let error = StandIn::amount_error(&form.view.project.bundle, name, &formula(text))?;
            Some(problem_text(&error, None))
        };
        let (field, entered) = widgets::entered_field(ui, ui.id().with("amount"), &text, "A formula", width, flaw);
        form.named(field);
        if let Some(text) = entered {
            *amount = formula(&text);
        }
    });
}

fn write_button(form: &mut Form, ui: &mut Ui, name: &CalculationName, stand_in: &StandIn) {
    let help = format!("Makes this what {name} does in the whole project, and in its exports. Undo takes it back.");
    if stand_in.is_complete()
        && widgets::quiet_button(ui, icon::PENCIL_SIMPLE, "Write it in").on_hover_text(help).clicked()
    {
        let (name, stand_in) = (name.0.clone(), stand_in.clone());
        form.view.edit(format!("fill in {name}"), move |project| {
            project.update(name, |calculation| stand_in.write_into(calculation));
        });
    }
}

/// All of them, at the top of Setup. Says whether there are any.
pub fn fields(form: &mut Form, ui: &mut Ui, setup: &mut Setup) -> bool {
    let view = form.view;
    let subject = view.preview.and_then(|preview| view.project.bundle.assets.get(&preview.subject));
    let effect =
        subject.and_then(Effect::of).map(|effect| view.project.bundle.whole_effect(effect)).unwrap_or_default();
    let has_conditions = effect.modifiers.iter().any(|modifier| is_for_some_readers(&effect, modifier));
    let has_attribute_effects = is_imported(view) || !setup.attribute_effects.is_empty();
    if !has_attribute_effects && !has_conditions && setup.stand_ins.is_empty() {
        return false;
    }
    widgets::strong(ui, "Assumed").on_hover_text(HELP);
    if has_attribute_effects {
        let help = "The effects that give a plain source or target its attributes, in this order.";
        form.field(ui, Field("", "Start from", help), &mut setup.attribute_effects, Form::references);
    }
    if has_conditions {
        form.field(ui, Field("", "Conditions met", CONDITIONS_HELP), &mut setup.meets_conditions, Form::flag);
    }
    for (name, stand_in) in setup.stand_ins.iter_mut() {
        ui.add_space(GAP / 2.0);
        ui.push_id(name.key(), |ui| ui.horizontal_wrapped(|ui| stand_in_line(form, ui, name, stand_in)));
    }
    true
}
