//! The actor form.

use egui::{Rect, RichText, Ui};
use gasworks_analysis::report::{amount, listed};
use gasworks_core::authoring::*;

use crate::reference::Refers;
use crate::{Field, Form, Section, values};

/// Of a new crowd, whose actors would otherwise all stand in one place.
const FIRST_SPREAD: f64 = 200.0;

const ORDER: [ActorField; 19] = {
    use ActorField::*;
    [
        Description,
        Parent,
        Count,
        Spread,
        Level,
        Grows,
        Team,
        AttributeSets,
        Tags,
        Effects,
        Abilities,
        Rotation,
        Retarget,
        Movement,
        Attributes,
        Target,
        Position,
        Radius,
        Replication,
    ]
};

/// Beside the stage, what it does in the fight comes first, and what the stage's own bar has comes last.
const ORDER_BESIDE_STAGE: [ActorField; 18] = {
    use ActorField::*;
    [
        Parent,
        Level,
        Rotation,
        Movement,
        Retarget,
        Abilities,
        Effects,
        Tags,
        Attributes,
        Radius,
        Position,
        Grows,
        AttributeSets,
        Replication,
        Team,
        Target,
        Count,
        Spread,
    ]
};

fn texts(field: ActorField) -> Field<'static> {
    let (title, help) = match field {
        ActorField::Description => return values::DESCRIPTION,
        ActorField::Allow => return values::ALLOW,
        ActorField::Data => return values::DATA,
        ActorField::Parent => ("Parent", "The actor from which this one takes whatever it does not set itself."),
        ActorField::Level => ("Level", "The level of its starting effects, and what its formulas read as “level”."),
        ActorField::Grows => (
            "Grows",
            "When its level changes in a fight, its starting values and its abilities' levels follow their formulas.",
        ),
        ActorField::Team => ("Team", "Actors on one team are allies. One with no team is on its own."),
        ActorField::AttributeSets => {
            ("Attribute sets", "The attributes that it has. A starting value brings its set too.")
        }
        ActorField::Attributes => (
            "Starting values",
            "Its bases, where they differ from the defaults. A formula may read “level”, but no attribute.",
        ),
        ActorField::Tags => ("Tags", "Tags that it starts with, besides its parent's."),
        ActorField::Effects => ("Effects", "Effects that it applies to itself at the start, after its parent's."),
        ActorField::Abilities => ("Abilities", "Abilities that it is granted, besides its parent's."),
        ActorField::Rotation => {
            ("Rotation", "What it does on its own in a scenario: the first rule that holds and can activate.")
        }
        ActorField::Retarget => ("Picks a target", "How it chooses whom to aim at, each time that it thinks."),
        ActorField::Movement => ("Walks", "How it goes to its target, or keeps away from it."),
        ActorField::Count => ("Count", "How many actors this stands for. Formulas and the script name the first."),
        ActorField::Spread => ("Spread", "They stand evenly on a circle of this radius round the position."),
        ActorField::Replication => ("Replication", "Which clients are sent its effects, in the network view."),
        ActorField::Radius => ("Radius", "The size of its body, which shapes, blades and projectiles touch."),
        ActorField::Position => ("Position", "Where it starts on the stage. It can be dragged there too."),
        ActorField::Target => ("Target", "The name of the scenario's actor that it aims at."),
    };
    Field(field.key(), title, help)
}

pub fn form(form: &mut Form, ui: &mut Ui, own: &mut Actor) {
    fields(form, ui, own, &ORDER);
    form.extras(ui, &mut own.allow, &mut own.data);
}

pub fn beside_stage(form: &mut Form, ui: &mut Ui, own: &mut Actor) {
    fields(form, ui, own, &ORDER_BESIDE_STAGE);
}

fn fields(form: &mut Form, ui: &mut Ui, own: &mut Actor, order: &[ActorField]) {
    let bundle = &form.view.project.bundle;
    let whole = bundle.whole_actor(own);
    let parent = bundle.whole_actor(&Actor { parent: own.parent.clone(), ..Actor::default() });
    for &field in order {
        let section =
            Section::new(texts(field)).reserving(if own.parent.is_some() { form.override_room() } else { 0.0 });
        let mut shown = whole.clone();
        if let Some(room) = part(form, ui, section, field, own, &mut shown, &parent) {
            if shown != whole {
                own.take(field, &shown);
                grant_new_rules(bundle, own, &whole, &shown.rotation);
            }
            form.override_button(ui, room, field, texts(field).1, own, &shown);
        }
    }
}

/// A rule never fires without its ability, so that comes with it, unless it is one that effects grant.
fn grant_new_rules(bundle: &Bundle, own: &mut Actor, before: &Actor, rules: &[RotationRule]) {
    for RotationRule { ability, .. } in rules {
        let lent = bundle.all::<Effect>().flat_map(|(_, effect)| &effect.granted_abilities).map(|grant| &grant.ability);
        let mut known = (before.abilities.iter().map(|grant| &grant.ability))
            .chain(before.rotation.iter().map(|rule| &rule.ability))
            .chain(lent);
        if !known.any(|known| known.matches(ability)) {
            own.abilities.push(ActorAbility { ability: ability.clone(), ..ActorAbility::default() });
        }
    }
}

/// A field that adds to the parent's edits `own`. One that replaces it edits `shown`, and returns
/// the room for its override button.
fn part(
    form: &mut Form,
    ui: &mut Ui,
    section: Section,
    field: ActorField,
    own: &mut Actor,
    shown: &mut Actor,
    parent: &Actor,
) -> Option<Rect> {
    let room = match field {
        ActorField::Allow | ActorField::Data => return None,
        ActorField::Parent => form.plain(ui, section, &mut own.parent, Form::optional_reference("None")),
        ActorField::Tags => {
            form.plain(ui, section, &mut own.tags, |form, ui, tags| added(form, ui, tags, &parent.tags))
        }
        ActorField::Effects => {
            form.plain(ui, section, &mut own.effects, |form, ui, effects| added(form, ui, effects, &parent.effects))
        }
        ActorField::Abilities => abilities(form, ui, section, &mut own.abilities, shown),
        ActorField::Attributes => {
            let summary =
                listed(shown.attributes.iter().map(|(name, value)| format!("{name} {}", amount(value))), "and");
            let summary = if summary.is_empty() { "All at their defaults" } else { &summary };
            form.folded(ui, section.open_if(true), summary, &mut own.attributes, |form, ui, bases| {
                starting_values(form, ui, bases, shown, parent)
            })
        }
        ActorField::Description => form.plain(ui, section, &mut shown.description, Form::paragraph),
        ActorField::Level => form.plain(ui, section, &mut shown.level, |form, ui, level| {
            form.placed(Place::ActorLevel, |form| form.amount(ui, level))
        }),
        ActorField::Grows => form.plain(ui, section, &mut shown.grows, Form::flag),
        ActorField::Team => form.plain(ui, section, &mut shown.team, Form::team("None")),
        ActorField::Target if form.cast.is_empty() => form.plain(ui, section, &mut shown.target, Form::optional_name),
        ActorField::Target => form.plain(ui, section, &mut shown.target, Form::cast_member("Itself")),
        ActorField::Replication => form.plain(ui, section, &mut shown.replication, Form::choice),
        ActorField::Radius => form.plain(ui, section, &mut shown.radius, Form::number),
        ActorField::AttributeSets => form.plain(ui, section, &mut shown.attribute_sets, attribute_sets),
        ActorField::Rotation => rotation(form, ui, section, &mut shown.rotation),
        ActorField::Retarget => form.retarget(ui, section, &mut shown.retarget),
        ActorField::Movement => form.movement(ui, section, shown),
        ActorField::Position => form.plain(ui, section, &mut shown.position, Form::vector),
        ActorField::Count | ActorField::Spread => {
            crowd(form, ui, section, field, own);
            return None;
        }
    };
    let adds = matches!(
        field,
        ActorField::Parent | ActorField::Tags | ActorField::Effects | ActorField::Abilities | ActorField::Attributes
    );
    (!adds).then_some(room)
}

/// `count` or `spread`, which only a scenario's actor has (R7). An asset shows one that it has by mistake.
fn crowd(form: &mut Form, ui: &mut Ui, section: Section, field: ActorField, own: &mut Actor) {
    let (is_count, was_alone) = (field == ActorField::Count, own.count == Formula::ONE);
    let matters = form.asset.kind == Kind::Scenario && (is_count || !was_alone);
    if !matters && !own.writes(field) {
        return;
    }
    let value = if is_count { &mut own.count } else { &mut own.spread };
    let before = value.clone();
    form.placed(Place::ActorLevel, |form| _ = form.plain(ui, section, value, Form::amount));
    if *value != before && own.is_default(field) {
        own.revert(field);
    }
    if was_alone && own.count != Formula::ONE && own.spread == Formula::default() {
        own.spread = FIRST_SPREAD.into();
    }
}

/// Unset means all, and stays unset until it is edited.
fn attribute_sets(form: &mut Form, ui: &mut Ui, sets: &mut Option<Vec<AttributeSetName>>) {
    let shown = sets.clone().unwrap_or_else(|| form.view.project.attribute_sets());
    let mut edited = shown.clone();
    form.references(ui, &mut edited);
    if edited != shown {
        *sets = Some(edited);
    }
}

fn rotation(form: &mut Form, ui: &mut Ui, section: Section, rules: &mut Vec<RotationRule>) -> Rect {
    let add = Form::adding("rule", |ability| RotationRule { ability, when: None });
    form.list_part(
        ui,
        section,
        &listed(rules.iter().map(|rule| &rule.ability), "then"),
        rules,
        add,
        |form, ui, rules| {
            form.cards(ui, rules, "rule", |form, ui, RotationRule { ability, when }| {
                let lead = |form: &mut Form, ui: &mut Ui| {
                    form.inline(ui, "ability", "Ability", ability, Form::leading_reference)
                };
                let mut condition = |form: &mut Form, ui: &mut Ui| {
                    widgets::subdued(ui, "when");
                    form.inline(ui, "when", "When", when, Form::condition);
                };
                if !form.is_narrow() {
                    return form.short_item(ui, lead, condition);
                }
                // Side by side, neither the name nor the formula would have room.
                let room = form.widened(ui, |form, ui| form.short_item(ui, lead, |_, _| {}));
                ui.horizontal_wrapped(|ui| condition(form, ui));
                room
            });
        },
    )
}

/// A list that adds to the parent's.
fn added<T: Refers>(form: &mut Form, ui: &mut Ui, own: &mut Vec<T>, inherited: &[T]) {
    for name in inherited {
        widgets::subdued(ui, format!("{},", name.name())).on_hover_text("Inherited");
    }
    form.references(ui, own);
}

fn abilities(form: &mut Form, ui: &mut Ui, section: Section, own: &mut Vec<ActorAbility>, whole: &Actor) -> Rect {
    let add = |form: &mut Form, ui: &mut Ui, own: &mut Vec<ActorAbility>| {
        for inherited in whole.abilities.iter().filter(|held| !own.contains(held)) {
            widgets::subdued(ui, format!("{},", inherited.ability))
                .on_hover_text("Inherited. Add it here to give it another level or input.");
        }
        Form::adding("ability", |ability| ActorAbility { ability, ..ActorAbility::default() })(form, ui, own);
    };
    form.list_part(
        ui,
        section,
        &listed(whole.abilities.iter().map(|grant| &grant.ability), "and"),
        own,
        add,
        |form, ui, own| {
            form.cards(ui, own, "ability", |form, ui, ActorAbility { ability, level, input }| {
                form.grant(ui, ability, level, input)
            });
        },
    )
}

/// A row for each attribute that it has, showing the value that it would otherwise start with.
fn starting_values(form: &mut Form, ui: &mut Ui, own: &mut Map<AttributeName, Formula>, whole: &Actor, parent: &Actor) {
    let sets = form.view.project.bundle.sets_of(whole).into_iter();
    let mut rows: Map<AttributeName, Attribute> =
        sets.flat_map(|(_, set)| set.attributes.iter().filter(|(_, attribute)| !attribute.meta).cloned()).collect();
    let stray = Attribute {
        description: "It is a meta attribute, or no set declares it, so the value is not used.".into(),
        ..Attribute::default()
    };
    for (name, _) in own.iter() {
        rows.set(name.clone(), rows.find(name).unwrap_or(&stray).clone());
    }
    for (name, attribute) in rows.iter() {
        let (inherited, help) = (
            parent.attributes.find(name),
            if attribute.description.is_empty() { "Its starting base." } else { &attribute.description },
        );
        form.map_entry(ui, own, name, help, |form, ui, value| match (&*value, inherited) {
            (_, None) if attribute.starts_full => {
                Form::optional("Full", Formula::Constant(100.0), Form::formula)(form, ui, value)
            }
            (Some(_), _) => Form::optional(
                if inherited.is_some() { "The parent's" } else { "The default" },
                Formula::default(),
                Form::formula,
            )(form, ui, value),
            (None, _) => {
                let shown = inherited.cloned().unwrap_or(Formula::Constant(attribute.default.0));
                let mut edited = shown.clone();
                form.reserving(30.0, |form| form.formula(ui, &mut edited));
                ui.add(
                    egui::Label::new(
                        RichText::new(if inherited.is_some() { "inherited" } else { "default" }).small().weak(),
                    )
                    .extend(),
                );
                *value = (edited != shown).then_some(edited);
            }
        });
    }
}
