//! A calculation as formula text, and the details of one node of its graph.

use egui::Ui;
use gasworks_analysis::report::{counted, listed};
use gasworks_core::authoring::*;
use gasworks_project::edit::calculation_parts::{Part, parts, rename};

use crate::graphs::canvas_id;
use crate::{Field, Form, Section, values};

const INPUT: Field = Field("", "Default", "Its value when the caller gives none.");
const RESULT: Field = Field("result", "Result", "What calc(…) gives to a formula that calls this calculation.");

fn flaw(name: &Name) -> Option<&'static str> {
    name.flaw().or(is_reserved(name).then_some("formulas already use it"))
}

pub fn form(form: &mut Form, ui: &mut Ui, calculation: &mut Calculation) {
    fields(form, ui, calculation, true);
}

fn fields(form: &mut Form, ui: &mut Ui, calculation: &mut Calculation, has_formulas: bool) {
    let before = form.variables.clone();
    let flaw = |name: &Name| flaw(name).or(before.iter().any(|held| held.matches(name)).then_some("it is taken"));
    let Calculation {
        description,
        allow,
        data,
        inputs,
        steps,
        result,
        actions,
        placeholder,
        layout: _,
        comment_boxes: _,
    } = calculation;
    let section = Section::new(Field("inputs", "Inputs", "Numbers that its caller gives, each with its default."));
    let add = |form: &mut Form, ui: &mut Ui, inputs: &mut _| form.add_named(ui, inputs, "input");
    form.list_part(ui, section, &listed(inputs.names(), "and"), inputs, add, |form, ui, inputs| {
        form.widened(ui, |form, ui| form.named_rows(ui, inputs, "input", flaw, Form::number))
    });
    if has_formulas {
        let section = Section::new(Field("steps", "Steps", "Named formulas, which may use the inputs and each other."));
        let add = |form: &mut Form, ui: &mut Ui, steps: &mut _| form.add_named(ui, steps, "step");
        form.list_part(ui, section, &listed(steps.names(), "and"), steps, add, |form, ui, steps| {
            form.named_rows(ui, steps, "step", flaw, Form::formula)
        });
        form.plain(ui, Section::new(RESULT), result, Form::optional("None", Formula::default(), Form::formula));
        let section = Section::new(Field(
            "actions",
            "Actions",
            "What it does when a Calculate action runs it, after all its steps.",
        ));
        form.list_part(ui, section, &counted(actions.len(), "action"), actions, Form::add_action, Form::action_cards);
    }
    form.plain(ui, Section::new(values::DESCRIPTION), description, Form::paragraph);
    form.plain(
        ui,
        Section::new(Field(
            "placeholder",
            "Placeholder",
            "It stands in for code and is still to be filled in, so it carries a warning.",
        )),
        placeholder,
        Form::flag,
    );
    form.extras(ui, allow, data);

    // A row's new name is carried into the formulas that use it.
    let after: Vec<Name> = inputs.names().chain(steps.names()).cloned().collect();
    for (old, new) in before.iter().zip(&after).filter(|(old, new)| before.len() == after.len() && old != new) {
        rename(calculation, old, new);
    }
}

/// Under its label, to have the panel's whole width.
fn wide_formula(form: &mut Form, ui: &mut Ui, field: Field, formula: &mut Formula) {
    form.listing(
        ui,
        field,
        formula,
        |_, _, _| {},
        |form, ui, formula| _ = ui.horizontal_wrapped(|ui| form.formula(ui, formula)),
    );
}

pub fn details(form: &mut Form, ui: &mut Ui, calculation: &mut Calculation) {
    let canvas = canvas_id(&form.asset);
    let selected = canvas::selected(ui.ctx(), canvas);
    let Some(part) = parts(calculation).into_iter().find(|part| Some(part.key()) == selected) else {
        form.keep_problems_under(Some(&FieldPath::of("inputs")));
        ui.weak("Select a node to rename it, or to edit its formula as text.");
        return fields(form, ui, calculation, false);
    };
    form.keep_problems_under(part.path().as_ref());
    if let Part::Input(old) | Part::Step(old) = &part {
        let (mut name, others) = (old.clone(), form.variables.clone());
        let is_taken = |name: &Name| !name.matches(old) && others.iter().any(|held| held.matches(name));
        form.field(ui, Field("", "Name", "What formulas call it."), &mut name, |form, ui, name| {
            form.key_name(ui, name, ui.available_width(), &is_taken, flaw)
        });
        if name != *old {
            canvas::select(ui.ctx(), canvas, [name.to_string()]);
            return rename(calculation, old, &name);
        }
    }
    let formula = Field("", "Formula", "The node and this text are the same thing: each operand is a pin.");
    match part {
        Part::Input(name) => {
            let default = calculation.inputs.iter_mut().find(|(input, _)| *input == name);
            if let Some((_, default)) = default {
                form.at("inputs", |form| form.at(&name, |form| form.field(ui, INPUT, default, Form::number)))
            }
        }
        Part::Step(name) => {
            let step = calculation.steps.iter_mut().find(|(step, _)| *step == name);
            if let Some((_, step)) = step {
                form.at("steps", |form| form.at(&name, |form| wide_formula(form, ui, formula, step)))
            }
        }
        Part::Result => calculation.result.iter_mut().for_each(|result| wide_formula(form, ui, RESULT, result)),
        Part::Action(index) => {
            form.at("actions", |form| form.at(index, |form| form.action_rows(ui, &mut calculation.actions[index])))
        }
        Part::Read(text) => {
            widgets::strong(ui, &text);
            ui.weak("It is read from outside the calculation. To read something else, add that from the node menu and wire it in.");
        }
    }
}
