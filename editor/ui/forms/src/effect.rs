//! The effect form: which components it shows, and how each is added, inherited and removed.

use std::collections::HashSet;

use egui::{Rect, RichText, Ui};
use egui_phosphor::regular as icon;
use gasworks_analysis::report::effect_sentence;
use gasworks_core::authoring::*;
use gasworks_project::edit::arena::first_area;
use intents::{Intent, View};
use widgets::theme::{ROW, palette};

use crate::{Field, Form, Section, conditions, timing, values};

/// The components in the order of the form, in the groups of "Add component".
const GROUPS: [(&str, &[EffectField]); 6] = {
    use EffectField::*;
    [
        ("Inheritance", &[Parent, Without, RemovedTags]),
        ("What it does", &[Duration, Period, Variables, Modifiers, Executions, Stacking, Area]),
        ("Tags", &[AssetTags, GrantedTags, BlockedAbilityTags]),
        ("When it works", &[Application, Ongoing, Removal, Condition, While, Until, Exclusive, Chance]),
        ("Side effects", &[Immunity, Removes, OnApplication, OnExpiry, OnEvent, GrantedAbilities]),
        ("For the game", &[Cues, CuesNeedSuccess, Ui, Description, Data, Allow]),
    ]
};

pub fn texts(field: EffectField) -> Field<'static> {
    let (title, help) = match field {
        EffectField::Description => return values::DESCRIPTION,
        EffectField::Allow => return values::ALLOW,
        EffectField::Data => return values::DATA,
        EffectField::Parent => ("Parent", "The effect from which this one takes whatever it does not set itself."),
        EffectField::Without => ("Leaves out", "Components of the parent that this effect does without."),
        EffectField::Variables => {
            ("Variables", "Numbers worked out at each application, which formulas read by name and actions can change.")
        }
        EffectField::Duration => (
            "Duration",
            "An instant effect changes base values for good. A lasting one holds while it is on the target.",
        ),
        EffectField::Period => (
            "Period",
            "Makes a lasting effect tick: at each tick its modifiers change base values, as an instant effect's do.",
        ),
        EffectField::Modifiers => ("Modifiers", "The changes that it makes to the target's attributes."),
        EffectField::Executions => {
            ("Executions", "Actions that run after the modifiers, at an instant application or at each tick.")
        }
        EffectField::Stacking => ("Stacking", "Makes another application add a stack, instead of a second copy."),
        EffectField::AssetTags => {
            ("Asset tags", "Tags that describe the effect, such as its damage type. The target does not get them.")
        }
        EffectField::GrantedTags => ("Granted tags", "Tags that the target has while the effect is on."),
        EffectField::RemovedTags => ("Dropped tags", "Tags of the parent that this effect does not inherit."),
        EffectField::BlockedAbilityTags => {
            ("Blocked abilities", "The target cannot start abilities with these tags while the effect is on.")
        }
        EffectField::Application => (
            "Lands on a target",
            "The application requirement: the tags that the target needs for the effect to be applied.",
        ),
        EffectField::Ongoing => (
            "Works on a target",
            "The ongoing requirement: the tags that the target needs for the effect to stay on. Without them it is inhibited, and its time runs on.",
        ),
        EffectField::Removal => (
            "Ends on a target",
            "The removal requirement: the tags that take the effect off the target, and keep it from landing.",
        ),
        EffectField::While => (
            "Works while",
            "A formula that must be true for the effect to be on. While it is false the effect is inhibited, and its time runs on.",
        ),
        EffectField::Until => {
            ("Ends when", "A formula that removes the effect as soon as it is true, and keeps it from landing.")
        }
        EffectField::Exclusive => ("Strongest only", "Of a target's effects in one group, only the strongest is on."),
        EffectField::Area => ("Area", "An aura or a zone: actors have another effect while they are in its circle."),
        EffectField::Condition => ("Condition", "A formula that must be true for the effect to land."),
        EffectField::Chance => ("Chance", "How likely it is to land, from 0 to 1."),
        EffectField::Immunity => ("Immunity", "Effects that the target refuses while this one is on."),
        EffectField::Removes => ("Removes", "Effects that it takes off the target when it lands."),
        EffectField::OnApplication => ("On application", "Actions that run each time it lands."),
        EffectField::OnExpiry => ("On expiry", "Actions that run when it has gone."),
        EffectField::OnEvent => ("On event", "Actions that run when the target hears an event, such as taking damage."),
        EffectField::GrantedAbilities => ("Granted abilities", "Abilities that the target has while the effect is on."),
        EffectField::Cues => ("Cues", "The sounds and particle systems that the game plays for it."),
        EffectField::CuesNeedSuccess => {
            ("Cues need a change", "An execution fires its cues only if it wrote to an attribute.")
        }
        EffectField::Ui => ("Shown to players", "Its name, icon and text in the game's interface."),
    };
    Field(field.key(), title, help)
}

pub fn sentence(view: &View, id: &AssetId, effect: &Effect) -> String {
    let known = |path: &FieldPath| {
        let samples = view.outcome()?.values.get(&(id.clone(), path.clone()))?;
        (samples.least == samples.most).then_some(samples.least)
    };
    effect_sentence(&view.project.bundle, &view.project.bundle.whole_effect(effect), &known)
}

/// The two lists that add to the parent's, instead of replacing it.
fn added_tags(effect: &mut Effect, field: EffectField) -> Option<&mut Vec<Tag>> {
    match field {
        EffectField::AssetTags => Some(&mut effect.asset_tags),
        EffectField::GrantedTags => Some(&mut effect.granted_tags),
        _ => None,
    }
}

fn is_always_shown(field: EffectField) -> bool {
    matches!(field, EffectField::Duration | EffectField::Modifiers | EffectField::Description)
}

pub fn form(form: &mut Form, ui: &mut Ui, own: &mut Effect) {
    let whole = form.view.project.bundle.whole_effect(own);

    // A component that is empty is not in the file, and is shown only if it was asked for or emptied.
    widgets::remembering(ui, ui.id().with("asked for"), |ui, asked_for: &mut HashSet<EffectField>| {
        let mut absent = Vec::new();
        for &field in GROUPS.iter().flat_map(|(_, fields)| *fields) {
            let can_be_empty = !matches!(
                field,
                EffectField::Period
                    | EffectField::Stacking
                    | EffectField::Chance
                    | EffectField::Exclusive
                    | EffectField::Area
                    | EffectField::Without
            );
            if is_always_shown(field)
                || !whole.is_default(field)
                || own.writes(field)
                || (can_be_empty && asked_for.contains(&field))
            {
                component(form, ui, field, own, &whole, asked_for);
            } else if field != EffectField::Without && (field != EffectField::RemovedTags || own.parent.is_some()) {
                absent.push(field);
            }
        }
        if let Some(field) = component_menu(ui, &absent) {
            add_component(form, own, field);
            asked_for.insert(field);
        }
    });
}

fn component(
    form: &mut Form,
    ui: &mut Ui,
    field: EffectField,
    own: &mut Effect,
    whole: &Effect,
    asked_for: &mut HashSet<EffectField>,
) {
    let (title, mut shown) = (texts(field).1, whole.clone());
    let is_replaceable = own.parent.is_some() && !GROUPS[0].1.contains(&field) && added_tags(own, field).is_none();
    let section = Section::new(texts(field)).reserving(ROW + if is_replaceable { form.override_room() } else { 4.0 });
    let room = match added_tags(&mut shown, field) {
        Some(all) => form.plain(ui, section, own, |form, ui, own| tag_chips(form, ui, own, field, all)),
        None => form.effect_part(ui, section, field, &mut shown),
    };
    // Editing an inherited value overrides it.
    if shown != *whole {
        own.take(field, &shown);
        own.without.retain(|left_out| *left_out != field);
        asked_for.insert(field);
        let period = whole.period.as_ref();
        if let Some(period) = period.and_then(|old| timing::following_period(old, &whole.duration, &shown.duration)) {
            own.period = Some(period);
        }
    }
    if is_replaceable {
        form.override_button(ui, room.with_max_x(room.right() - ROW), field, title, own, &shown);
    }
    remove_button(form, ui, room, field, own, asked_for);
}

fn remove_button(
    form: &mut Form,
    ui: &mut Ui,
    room: Rect,
    field: EffectField,
    own: &mut Effect,
    asked_for: &mut HashSet<EffectField>,
) {
    if !is_always_shown(field) && form.remove_button(ui, room, texts(field).1) {
        asked_for.remove(&field);
        own.revert(field);
        if !form.view.project.bundle.whole_effect(own).is_default(field) {
            own.without.push(field);
        }
    }
}

/// Removing an inherited tag drops it from this effect alone.
fn tag_chips(form: &mut Form, ui: &mut Ui, own: &mut Effect, field: EffectField, all: &[Tag]) {
    let own_count = added_tags(own, field).map_or(0, |tags| tags.len());
    for inherited in all.iter().skip(own_count) {
        let chip = widgets::chip(ui, inherited.as_str(), palette(ui).label);
        chip.response.on_hover_text("Inherited. Removing it drops it from this effect alone.");
        own.removed_tags.extend(chip.is_removed.then(|| inherited.clone()));
    }
    if let Some(tags) = added_tags(own, field) {
        form.references(ui, tags);
    }
}

fn component_menu(ui: &mut Ui, absent: &[EffectField]) -> Option<EffectField> {
    let mut chosen = None;
    let mut group = |ui: &mut Ui, (heading, fields): (&str, &[EffectField])| {
        for (index, &field) in fields.iter().filter(|field| absent.contains(field)).enumerate() {
            if index == 0 {
                ui.add_space(6.0);
                ui.label(RichText::new(format!("  {heading}")).small().weak());
                ui.add_space(2.0);
            }
            let Field(_, title, help) = texts(field);
            chosen = chosen.or(ui.button(title).on_hover_text(help).clicked().then_some(field));
        }
    };
    widgets::menu(&widgets::quiet_button(ui, icon::PLUS, "Add component"), |ui| {
        ui.horizontal_top(|ui| {
            for column in [[1, 2], [3, 0], [4, 5]] {
                let layout = egui::Layout::top_down_justified(egui::Align::Min);
                ui.allocate_ui_with_layout(egui::vec2(150.0, 0.0), layout, |ui| {
                    column.into_iter().for_each(|index| group(ui, GROUPS[index]))
                });
            }
        });
    });
    chosen
}

/// Starts the component with something that works, where there is such a thing.
fn add_component(form: &mut Form, own: &mut Effect, field: EffectField) {
    let Field(key, title, _) = texts(field);
    form.did(format!("add {title}"));
    form.view.ask(Intent::Reveal(form.asset.clone(), FieldPath::of(key)));
    let bundle = &form.view.project.bundle;
    let duration = bundle.whole_effect(own).duration;
    // These mean nothing to an instant effect.
    let lasting = match field {
        EffectField::While | EffectField::Until | EffectField::Area => Some(Duration::Infinite),
        EffectField::Exclusive => Some(Duration::Seconds(5.0.into())),
        _ => None,
    };
    if let Some(lasting) = lasting.filter(|_| duration == Duration::Instant) {
        own.take(EffectField::Duration, &Effect { duration: lasting, ..Effect::default() });
        own.without.retain(|left_out| *left_out != EffectField::Duration);
    }
    match field {
        _ if own.without.contains(&field) => own.without.retain(|left_out| *left_out != field),
        EffectField::Period => own.period = Some(timing::first_period(&duration)),
        EffectField::While => own.r#while = conditions::first_while(bundle),
        EffectField::Until => own.until = conditions::first_until(bundle),
        EffectField::Exclusive => {
            let group = form.asset.name.clone();
            own.exclusive = Some(Exclusive { group, strength: "level".into(), weaker: Weaker::Wait });
        }
        EffectField::Area => own.area = Some(first_area(EffectName::default())),
        EffectField::Stacking => own.stacking = Some(Stacking { limit: Some(3.0.into()), ..Stacking::default() }),
        EffectField::Chance => own.chance = Some(0.5.into()),
        EffectField::Variables => own.variables.push(("variable".into(), Formula::default())),
        EffectField::Immunity => own.immunity.push(Query::default()),
        EffectField::Removes => own.removes.push(Query::default()),
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_form_has_a_place_for_every_field() {
        let placed: HashSet<_> = GROUPS.iter().flat_map(|(_, fields)| *fields).collect();
        assert_eq!(placed, EffectField::ALL.iter().collect());
    }
}
