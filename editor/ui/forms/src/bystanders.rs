//! The quick preview's actors besides its source and its target.

use egui::Ui;
use gasworks_analysis::preview::{Bystander, Setup, WalkOff};

use crate::form::field_label;
use crate::{Field, Form};

pub fn rows(form: &mut Form, ui: &mut Ui, setup: &mut Setup) {
    let mut distance = setup.distance().round();
    let before = distance;
    let field = Field("", "Distance", "From the source to the target. Anyone can be moved on the stage too.");
    form.field(ui, field, &mut distance, Form::float);
    if distance != before {
        setup.set_distance(distance.clamp(0.0, 1e6));
    }

    let mut names = setup.bystander_names().into_iter();
    let field = Field("", "Bystanders", "More actors like the target, for what heals, bounces or covers an area.");
    let add = |form: &mut Form, ui: &mut Ui, all: &mut Vec<Bystander>| {
        for (noun, is_ally) in [("enemy", false), ("ally", true)] {
            if form.add_button(ui, noun) {
                all.push(Bystander { is_ally, ..Bystander::default() });
            }
        }
    };
    form.listing(ui, field, &mut setup.bystanders, add, |form, ui, all| {
        form.cards(ui, all, "bystander", |form, ui, bystander| {
            let name = names.next().unwrap_or_default();
            let lead = |_: &mut Form, ui: &mut Ui, _: &mut Bystander| {
                field_label(ui, name.as_str(), "It does nothing by itself.")
            };
            let health = |form: &mut Form, ui: &mut Ui, bystander: &mut Bystander| {
                let editor = Form::optional("Full health", 50.0, |form, ui, health| {
                    form.float(ui, health);
                    widgets::subdued(ui, "health");
                });
                form.inline(ui, "", &format!("Health of {name}"), &mut bystander.health, editor);
            };
            form.item(ui, bystander, bystander.walk.is_some(), lead, health, details)
        });
    });
}

fn details(form: &mut Form, ui: &mut Ui, Bystander { is_ally: _, health: _, tags, walk }: &mut Bystander) {
    form.field(ui, Field("", "Has tags", "Tags that it starts with."), tags, Form::references);
    let first = WalkOff { at: Setup::LATER, distance: 300.0 };
    let editor = Form::optional("Never", first, |form, ui, walk: &mut WalkOff| form.float(ui, &mut walk.at));
    form.field(ui, Field("", "Walks off at", "The second at which it starts to walk, towards +y."), walk, editor);
    if let Some(WalkOff { at, distance }) = walk {
        form.field(ui, Field("", "By", "How far it walks, in a second."), distance, Form::float);
        (*at, *distance) = (at.clamp(0.0, 36_000.0), distance.clamp(0.0, 1e6));
    }
}
