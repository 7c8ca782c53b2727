//! A `caller(Tag)` with no default, whose value nothing sets, or one of whose appliers leaves it out (T5, X5, A4).

use serde_json::Value;

use super::*;

pub fn check(survey: &Survey) -> Vec<Warning> {
    if survey.is_partial() {
        return Vec::new();
    }
    let setters: Vec<_> = survey.all_references().filter_map(|(id, to)| Some((id, setter(survey, to)?))).collect();
    let set_anywhere: HashSet<&str> = setters.iter().map(|(_, (_, tag))| tag.key()).collect();
    let set_at: HashSet<_> = setters.iter().map(|(id, (holder, tag))| (*id, *holder, tag.key())).collect();

    let mut warnings = Vec::new();
    let mut needs = Needs { survey, reads: HashMap::new(), known: HashMap::new() };
    for (&id, references) in &survey.references {
        for (read, tag) in reads_without_default(survey, id, references) {
            if !set_anywhere.contains(tag.key()) {
                let message = format!("nothing sets `{tag}`, so this is always 0; set it where the effect is applied");
                warnings.push(Warning { span: read.span.clone(), ..warning(id, read.path.clone(), message) });
            } else if !is_conditional(&read.within[..read.within.len() - 1]) {
                needs.reads.entry(id).or_default().push((read, tag));
            }
        }
    }
    // Only these start from no values. An effect or a hook is handed those of whatever set it off.
    let starts_afresh = |id: &AssetId| matches!(id.kind, Kind::Ability | Kind::Actor | Kind::Scenario);
    for (id, reference) in survey.all_references().filter(|(id, _)| starts_afresh(id)) {
        let Some((effect, action)) = application(reference) else { continue };
        let is_set = |tag: &Tag| [action, &[]].into_iter().any(|holder| set_at.contains(&(id, holder, tag.key())));
        if let Some(tag) = needs.of(effect, 0).iter().find(|tag| !is_set(tag)) {
            let message = format!("`{}` reads `{tag}`, which is not set here, and so is 0", effect.name);
            warnings.push(warning(id, reference.path.clone(), message));
        }
    }
    warnings
}

/// A key of a `set_by_caller`, after the path of the action or ability that has it.
fn setter<'r>(survey: &Survey, reference: &'r Reference) -> Option<(&'r [Segment], Tag)> {
    match (&reference.to, &reference.span, &reference.path.0[..]) {
        (Referent::Tag(tag), None, [holder @ .., Segment::Field("set_by_caller"), _]) => {
            Some((holder, survey.tag(tag)))
        }
        _ => None,
    }
}

/// The effect that a reference applies, and the path of the action that does, if it is one.
fn application(reference: &Reference) -> Option<(&AssetId, &[Segment])> {
    let (Referent::Asset(effect), None) = (&reference.to, &reference.span) else { return None };
    match &reference.path.0[..] {
        [Segment::Field("cost" | "cooldown")] | [.., Segment::Field("effects"), Segment::Index(_)] => {
            Some((effect, &[]))
        }
        path @ [.., Segment::Index(_), Segment::Field("effect")] => Some((effect, &path[..path.len() - 1])),
        _ => None,
    }
}

fn is_conditional(within: &[Function]) -> bool {
    within.iter().any(|function| matches!(function, Function::If | Function::Pick | Function::Caller))
}

fn reads_without_default<'r>(survey: &Survey, id: &AssetId, references: &'r [Reference]) -> Vec<(&'r Reference, Tag)> {
    let written = std::cell::LazyCell::new(|| as_data(&survey.bundle.assets[id]));
    let read = |reference: &'r Reference| {
        let (Referent::Tag(tag), Some(span), Some(Function::Caller)) =
            (&reference.to, &reference.span, reference.within.last())
        else {
            return None;
        };
        let has_default = text_at(written.as_ref()?, &reference.path.0)?.get(span.end..)?.trim_start().starts_with(',');
        (!has_default).then(|| (reference, survey.tag(tag)))
    };
    references.iter().filter_map(read).collect()
}

fn as_data(asset: &Asset) -> Option<Value> {
    match asset {
        Asset::Effect(effect) => serde_json::to_value(&**effect).ok(),
        Asset::Ability(ability) => serde_json::to_value(&**ability).ok(),
        Asset::Calculation(calculation) => serde_json::to_value(&**calculation).ok(),
        Asset::AttributeSet(set) => serde_json::to_value(&**set).ok(),
        _ => None,
    }
}

fn text_at<'v>(value: &'v Value, path: &[Segment]) -> Option<&'v str> {
    let inner = match path.first() {
        None if value.is_string() => return value.as_str(),
        None => None,
        Some(Segment::Field(field)) => value.get(field),
        Some(Segment::Index(index)) => value.get(index),
        Some(Segment::Key(key)) => value.get(key.as_str()),
    };
    match inner {
        Some(inner) => text_at(inner, &path[1..]),
        // A variant is a map from its name to its contents.
        None => text_at(value.as_object()?.values().next()?, path),
    }
}

/// The values that an effect or a calculation is sure to read.
struct Needs<'s, 'p> {
    survey: &'s Survey<'p>,
    reads: HashMap<&'p AssetId, Vec<(&'s Reference, Tag)>>,
    known: HashMap<AssetId, Vec<Tag>>,
}

impl Needs<'_, '_> {
    fn of(&mut self, id: &AssetId, depth: usize) -> Vec<Tag> {
        if self.reads.is_empty() || depth > MAX_CHAIN {
            return Vec::new();
        } else if let Some(known) = self.known.get(id) {
            return known.clone();
        }
        self.known.insert(id.clone(), Vec::new());
        let survey = self.survey;
        let effect = survey.effects.get(id.name.key()).filter(|_| id.kind == Kind::Effect);
        let line = effect.map_or_else(|| vec![&id.name], |effect| effect.line.iter().map(|(name, _)| *name).collect());
        let mut needed = indexmap::IndexSet::new();
        for name in line {
            let writer = AssetId::new(id.kind, name.clone());
            let counts = |reference: &Reference| match effect.zip(effect_field(&reference.path)) {
                Some((effect, field)) => field != EffectField::Ui && effect.writers(field).contains(&name),
                None => true,
            };
            let reads = self.reads.get(&writer).into_iter().flatten();
            needed.extend(reads.filter(|(read, _)| counts(read)).map(|(_, tag)| tag.clone()));
            for reference in survey.references.get(&writer).into_iter().flatten() {
                if let Referent::Asset(called @ AssetId { kind: Kind::Calculation, .. }) = &reference.to
                    && !is_conditional(&reference.within)
                    && counts(reference)
                {
                    needed.extend(self.of(called, depth + 1));
                }
            }
        }
        self.known.entry(id.clone()).insert_entry(needed.into_iter().collect()).get().clone()
    }
}
