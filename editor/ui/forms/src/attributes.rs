//! The attribute set form.

use egui::Ui;
use gasworks_analysis::report::amount;
use gasworks_core::authoring::*;
use gasworks_project::free_name;
use intents::Intent;
use widgets::theme::ROW;

use crate::{Field, Form, Section, values};

pub fn form(form: &mut Form, ui: &mut Ui, set: &mut AttributeSet) {
    let AttributeSet { description, allow, data, attributes } = set;
    form.plain(ui, Section::new(values::DESCRIPTION), description, Form::paragraph);
    let bundle = &form.view.project.bundle;
    let is_declared = |name: &Name| bundle.attributes().any(|(declared, _)| declared.matches(name));
    let (count, mut removed) = (attributes.len(), None);
    for (index, (name, attribute)) in attributes.iter_mut().enumerate() {
        let (old, help) = (name.0.clone(), attribute.description.clone());
        let field = Field("", old.as_str(), if help.is_empty() { "An attribute." } else { &help });
        let head = |form: &mut Form, ui: &mut Ui, attribute: &mut Attribute, is_open: bool| {
            ui.label(egui::RichText::new("●").color(form.view.palette.attribute(&old)));
            if !attribute.meta && !attribute.starts_full && !is_open {
                form.inline(ui, "default", &format!("Default {old}"), &mut attribute.default, Form::number);
            }
            widgets::summary(ui, summary(attribute));
        };
        let body = |form: &mut Form, ui: &mut Ui, attribute: &mut Attribute| {
            let help = "What formulas and modifiers call it. They follow when it is changed.";
            let is_taken = |new: &Name| !new.matches(&old) && is_declared(new);
            form.field(ui, Field("", "Name", help), name, |form, ui, name| {
                form.key_name(ui, name, 220.0, &is_taken, |name| name.flaw());
                // Of two attributes with one name, either can be given another without its uses.
                let is_unique = || bundle.attributes().filter(|(declared, _)| declared.matches(&old)).count() == 1;
                if name.0 != old && is_unique() && form.renames_uses(Referent::Attribute(old.clone().into()), &name.0) {
                    name.0 = old.clone();
                }
            });
            fields(form, ui, attribute);
        };
        let section = Section::new(field).open_if(false).keyed(index, count).reserving(2.0 * ROW + 4.0);
        let room = form.at("attributes", |form| form.at(&old, |form| form.section(ui, section, attribute, head, body)));
        form.name_menu(ui, room, Referent::Attribute(old.clone().into()));
        removed = removed.or(form.remove_button(ui, room, old.as_str()).then_some(index));
    }
    removed.map(|index| attributes.remove(index));
    if form.add_button(ui, "attribute") {
        let name = free_name("NewAttribute", is_declared);
        form.view.ask(Intent::Reveal(form.asset.clone(), FieldPath::of("attributes").join(&name)));
        attributes.push((name.into(), Attribute::default()));
    }
    form.extras(ui, allow, data);
}

fn summary(attribute: &Attribute) -> String {
    let range = match (&attribute.min, &attribute.max) {
        (Some(min), Some(max)) => Some(format!("from {} to {}", amount(min), amount(max))),
        (Some(min), None) => Some(format!("at least {}", amount(min))),
        (None, Some(max)) => Some(format!("at most {}", amount(max))),
        (None, None) => None,
    };
    let start = if attribute.meta { Some("Meta") } else { attribute.starts_full.then_some("Starts full") };
    let hook = (!attribute.after_execute.is_empty()).then_some("acts when written");
    [start, range.as_deref(), hook].into_iter().flatten().collect::<Vec<_>>().join(", ")
}

fn fields(form: &mut Form, ui: &mut Ui, attribute: &mut Attribute) {
    let Attribute { description, default, min, max, starts_full, on_max_change, clamp_base, meta, after_execute } =
        attribute;
    form.field(
        ui,
        Field("description", "Description", "What it stands for. Pickers show this beside its name."),
        description,
        Form::paragraph,
    );
    form.field(ui, Field("default", "Default", "Its base on an actor that does not set one."), default, Form::number);
    form.placed(Place::Bound, |form| {
        form.field(
            ui,
            Field("min", "Minimum", "It never reads lower than this."),
            min,
            Form::optional("None", 0.0.into(), Form::formula),
        );
        let help = "It never reads higher than this. It may follow another attribute, such as self.MaxHealth.";
        form.field(ui, Field("max", "Maximum", help), max, Form::optional("None", 100.0.into(), Form::formula));
    });
    form.field(
        ui,
        Field("starts_full", "Starts full", "An actor starts at the maximum, once its first effects are applied."),
        starts_full,
        Form::flag,
    );
    form.field(
        ui,
        Field("on_max_change", "If the maximum moves", "What happens to the base when the maximum goes up or down."),
        on_max_change,
        Form::choice,
    );
    form.field(
        ui,
        Field(
            "clamp_base",
            "Bounds hold the base",
            "Off, the base can drift past the bounds while the current value stays within them.",
        ),
        clamp_base,
        Form::flag,
    );
    form.field(
        ui,
        Field("meta", "Meta attribute", "It only passes a number on to its actions, as Damage does, and is always 0."),
        meta,
        Form::flag,
    );
    let help = "Actions that run after each write to its base. “value” is the change.";
    form.placed(Place::Hook, |form| form.actions(ui, Field("after_execute", "After execute", help), after_execute));
}
