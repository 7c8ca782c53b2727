//! Puts a cell's text into its asset. An error is a reason, and leaves the project as it was.

use gasworks_core::authoring::*;
use strum::VariantArray;

use super::column::{attribute_of, payment};
use super::scale::scaled;
use super::{Column, lengths};
use crate::edit::arena::first_area;
use crate::{Folder, Item, Project};

type Written = Result<(), String>;

pub fn write(project: &mut Project, id: &AssetId, column: &Column, text: &str) -> Written {
    let item = project.item(id).ok_or("it is gone")?;
    let asset = match (&item.asset, column) {
        (_, Column::Folder) => {
            let folder = Folder::parse(text).map_err(|reason| reason.trim_end_matches('.').to_owned())?;
            project.put(Item { folder, ..item });
            return Ok(());
        }
        (Asset::Effect(own), Column::Parent) => {
            let parent = parent::<Effect>(&project.bundle, id, text)?.map(Into::into);
            Effect { parent, ..Effect::clone(own) }.into()
        }
        (Asset::Actor(own), Column::Parent) => {
            let parent = parent::<Actor>(&project.bundle, id, text)?.map(Into::into);
            Actor { parent, ..Actor::clone(own) }.into()
        }
        (Asset::Effect(own), _) => effect(project, own, column, text)?.into(),
        (Asset::Ability(own), _) => ability(project, &item, own, column, text)?.into(),
        (Asset::Actor(own), _) => actor(&project.bundle, own, column, text)?.into(),
        _ => return Err("it has no such column".into()),
    };
    project.set(id, asset);
    Ok(())
}

/// Takes the parent's value again.
pub fn revert(project: &mut Project, id: &AssetId, column: &Column) -> Written {
    let name = id.name.clone();
    let has_parent = match project.bundle.assets.get(id) {
        Some(Asset::Effect(effect)) => effect.parent.is_some(),
        Some(Asset::Actor(actor)) => actor.parent.is_some(),
        _ => false,
    };
    match (column, column.effect_field()) {
        (Column::Attribute(_), _) => return write(project, id, column, ""),
        _ if !has_parent => return Err("it has no parent".into()),
        (Column::Level, _) => project.update(name, |actor: &mut Actor| actor.revert(ActorField::Level)),
        (Column::Team, _) => project.update(name, |actor: &mut Actor| actor.revert(ActorField::Team)),
        (Column::Grows, _) => project.update(name, |actor: &mut Actor| actor.revert(ActorField::Grows)),
        (_, Some(field)) => project.update(name, |effect: &mut Effect| {
            effect.revert(field);
            effect.without.retain(|left_out| *left_out != field);
        }),
        _ => return Err("that is never inherited".into()),
    }
    Ok(())
}

pub(super) fn formula(text: &str) -> Result<Formula, String> {
    match text.parse::<f64>() {
        Ok(value) if value.is_finite() => Ok(value.into()),
        _ if text.is_empty() => Err("it needs a number or a formula".into()),
        _ => parse(text).map(|_| text.into()).map_err(|error| error.to_string()),
    }
}

fn optional(text: &str) -> Result<Option<Formula>, String> {
    (!text.is_empty()).then(|| formula(text)).transpose()
}

fn tags(text: &str) -> Result<Vec<Tag>, String> {
    let mut tags: Vec<Tag> = Vec::new();
    for tag in text.split(',').map(str::trim).filter(|text| !text.is_empty()).map(Tag::from) {
        if let Some(flaw) = tag.flaw() {
            return Err(format!("`{tag}` cannot be a tag: {flaw}"));
        } else if !tags.iter().any(|held| held.matches(&tag)) {
            tags.push(tag);
        }
    }
    Ok(tags)
}

/// The name as it is spelt among `known`.
fn one_of<'a>(noun: &str, text: &str, known: impl Iterator<Item = &'a Name>) -> Result<Name, String> {
    let (wanted, known) = (Name::from(text), known.collect::<Vec<_>>());
    known.iter().find(|name| name.matches(&wanted)).map(|name| Name::clone(name)).ok_or_else(|| {
        match nearest(text, known.iter().map(|name| name.as_str())) {
            _ if text.is_empty() => format!("it needs an {noun}"),
            Some(near) => format!("there is no {noun} `{text}`; did you mean `{near}`?"),
            None => format!("there is no {noun} `{text}`"),
        }
    })
}

fn attribute(bundle: &Bundle, text: &str) -> Result<AttributeName, String> {
    one_of("attribute", text, bundle.attributes().map(|(name, _)| &name.0)).map(Into::into)
}

fn parent<T: AssetType + Inherits>(bundle: &Bundle, child: &AssetId, text: &str) -> Result<Option<Name>, String> {
    if text.is_empty() {
        return Ok(None);
    }
    let name = one_of(T::KIND.noun(), text, bundle.names(T::KIND))?;
    let above = bundle.get::<T>(&name).and_then(|parent| bundle.ancestors(parent).ok()).unwrap_or_default();
    if name.matches(&child.name) || above.iter().any(|(ancestor, _)| ancestor.matches(&child.name)) {
        return Err("it would be its own ancestor".into());
    }
    Ok(Some(name))
}

fn effect(project: &Project, own: &Effect, column: &Column, text: &str) -> Result<Effect, String> {
    let bundle = &project.bundle;
    let (mut own, mut whole) = (own.clone(), bundle.whole_effect(own));
    let field = column.effect_field().ok_or("it has no such column")?;
    let needs_time = matches!(
        column,
        Column::Period | Column::StackLimit | Column::GrantedTags | Column::While | Column::Group | Column::AreaEffect
    );
    if needs_time && !text.is_empty() && whole.duration == Duration::Instant {
        return Err("it is instant".into());
    }
    let no_modifier = |index: &usize| format!("it has no modifier {}", index + 1);
    match column {
        Column::Duration => whole.duration = lengths::duration(project, &whole, text)?,
        Column::Period => whole.period = lengths::period(project, &whole, text)?,
        Column::Modified(index) => {
            if *index == whole.modifiers.len() {
                whole.modifiers.push(Modifier::default());
            }
            whole.modifiers.get_mut(*index).ok_or_else(|| no_modifier(&(index - 1)))?.attribute =
                attribute(bundle, text)?;
        }
        Column::Op(index) => {
            let op = Op::VARIANTS.iter().find(|op| <&str>::from(**op).eq_ignore_ascii_case(text));
            let ops =
                || format!("an op is one of {}", Op::VARIANTS.iter().map(<&str>::from).collect::<Vec<_>>().join(", "));
            whole.modifiers.get_mut(*index).ok_or_else(|| no_modifier(index))?.op = *op.ok_or_else(ops)?;
        }
        Column::Magnitude(index) => {
            whole.modifiers.get_mut(*index).ok_or_else(|| no_modifier(index))?.magnitude = formula(text)?
        }
        Column::StackLimit => whole.stacking.get_or_insert_default().limit = optional(text)?,
        Column::Chance => whole.chance = optional(text)?,
        Column::While => whole.r#while = optional(text)?,
        Column::Until => whole.until = optional(text)?,
        Column::Group if text.is_empty() => whole.exclusive = None,
        Column::Group => {
            let first = || Exclusive { strength: "level".into(), ..Exclusive::default() };
            whole.exclusive.get_or_insert_with(first).group = text.into();
        }
        Column::Strength if whole.exclusive.is_none() && text.is_empty() => {}
        Column::Strength => whole.exclusive.as_mut().ok_or("it is in no exclusive group")?.strength = formula(text)?,
        Column::AreaEffect if text.is_empty() => whole.area = None,
        Column::AreaEffect => {
            let gift = one_of("effect", text, bundle.names(Kind::Effect))?;
            whole.area.get_or_insert_with(|| first_area(EffectName::default())).effect = gift.into();
        }
        Column::AreaRadius if whole.area.is_none() && text.is_empty() => {}
        Column::AreaRadius => whole.area.as_mut().ok_or("it has no area")?.radius = formula(text)?,
        Column::AssetTags => return Ok(with_tags(bundle, own, [tags(text)?, whole.granted_tags])),
        Column::GrantedTags => return Ok(with_tags(bundle, own, [whole.asset_tags, tags(text)?])),
        _ => {}
    }
    own.take(field, &whole);
    own.without.retain(|left_out| *left_out != field);
    Ok(own)
}

/// The effect, such that it has just these asset and granted tags once its parent's are added (E11).
fn with_tags(bundle: &Bundle, mut own: Effect, wanted: [Vec<Tag>; 2]) -> Effect {
    let has = |list: &[Tag], tag: &Tag| list.iter().any(|held| held.matches(tag));
    let inherited = |own: &Effect| {
        let whole = bundle.whole_effect(&Effect { asset_tags: Vec::new(), granted_tags: Vec::new(), ..own.clone() });
        [whole.asset_tags, whole.granted_tags]
    };
    for (inherited, wanted) in inherited(&own).into_iter().zip(&wanted) {
        own.removed_tags.extend(inherited.into_iter().filter(|tag| !has(wanted, tag)));
    }
    let lists = inherited(&own).into_iter().zip(wanted).zip([&mut own.asset_tags, &mut own.granted_tags]);
    for ((inherited, mut wanted), list) in lists {
        wanted.retain(|tag| has(list, tag) || !has(&inherited, tag));
        *list = wanted;
    }
    own
}

fn ability(project: &mut Project, item: &Item, own: &Ability, column: &Column, text: &str) -> Result<Ability, String> {
    let mut own = own.clone();
    match column {
        Column::Cost if text.is_empty() => own.cost = None,
        Column::Cooldown if text.is_empty() => own.cooldown = None,
        Column::Cost | Column::Cooldown if text.parse().is_ok_and(|value: f64| value < 0.0) => {
            return Err("it cannot be below zero".into());
        }
        Column::Cost => {
            let magnitude = scaled(&formula(text)?, -1.0)?.to_string();
            if own.cost.is_none() {
                let name = own.cost.insert(project.companion_name(&item.name, "Cost"));
                project.set_cost(name, &item.folder, 0.0, project.usual_resource());
            }
            write(project, &cost_effect(project, &own)?, &Column::Magnitude(0), &magnitude)?;
        }
        Column::CostAttribute => write(project, &cost_effect(project, &own)?, &Column::Modified(0), text)?,
        Column::Cooldown => {
            let cooldown = own.cooldown.as_ref().and_then(|name| project.bundle.get::<Effect>(name));
            let whole = cooldown.map(|cooldown| project.bundle.whole_effect(cooldown)).unwrap_or_default();
            let duration = lengths::duration(project, &whole, text)?;
            duration.length().ok_or("it needs a number or a formula")?;
            let name = own.cooldown.get_or_insert_with(|| project.companion_name(&item.name, "Cooldown"));
            project.set_cooldown(name, &item.folder, &item.name, duration);
            project.update(name.0.clone(), |effect: &mut Effect| {
                effect.without.retain(|field| *field != EffectField::Duration)
            });
        }
        Column::Charges => own.charges = formula(text)?,
        Column::Range => own.range = optional(text)?,
        Column::Recharge => {
            own.recharge = match fold(text).replace(' ', "").as_str() {
                "" | "together" => Recharge::Together,
                "inturn" => Recharge::InTurn,
                _ => return Err("it is `in turn`, or empty for together".into()),
            }
        }
        Column::Buffer => own.buffer = optional(text)?.unwrap_or_default(),
        Column::Tags => own.tags = tags(text)?,
        Column::OwnedTags => own.owned_tags = tags(text)?,
        Column::BlockTags => own.block_tags = tags(text)?,
        Column::CancelTags => own.cancel_tags = tags(text)?,
        _ => return Err("it has no such column".into()),
    }
    Ok(own)
}

fn cost_effect(project: &Project, ability: &Ability) -> Result<AssetId, String> {
    let name = ability.cost.as_ref().ok_or("it has no cost")?;
    let is_plain = project.bundle.get(name).is_some_and(|cost| payment(&project.bundle.whole_effect(cost)).is_some());
    is_plain.then(|| AssetId::new(Kind::Effect, name.0.clone())).ok_or("its cost is not one plain amount".into())
}

fn actor(bundle: &Bundle, own: &Actor, column: &Column, text: &str) -> Result<Actor, String> {
    let mut own = own.clone();
    match column {
        Column::Level => own.take(ActorField::Level, &Actor { level: formula(text)?, ..Actor::default() }),
        Column::Team => {
            let team = (!text.is_empty()).then(|| text.into());
            own.take(ActorField::Team, &Actor { team, ..Actor::default() });
        }
        Column::Grows => {
            let grows = match fold(text).as_str() {
                "yes" | "true" => true,
                "" | "no" | "false" => false,
                _ => return Err("it is `yes`, or empty for no".into()),
            };
            own.take(ActorField::Grows, &Actor { grows, ..Actor::default() });
        }
        Column::Attribute(name) if text.is_empty() => own.attributes.retain(|(held, _)| !held.matches(name)),
        Column::Attribute(name) => {
            attribute_of(bundle, &bundle.whole_actor(&own), name).ok_or(format!("none of its sets has {name}"))?;
            own.attributes.set(name.clone(), formula(text)?);
        }
        _ => return Err("it has no such column".into()),
    }
    Ok(own)
}
