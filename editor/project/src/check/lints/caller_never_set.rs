//! A `caller(Tag)` with no default, whose value nothing sets, or one of whose appliers leaves it out (T5, X5, A4).

use serde_json::Value;

use super::*;

pub const CHECKS: &[Check] = &[Check::Assets(check_reads), Check::Assets(check_applications)];

static SET_ANYWHERE: Index = Index::set(|survey, subject, set| {
    for (_, tag) in subject.references().iter().filter_map(|reference| setter(survey, reference)) {
        set.insert(tag.key());
    }
});

/// What each effect and calculation is sure to read or call, by [`needs_key`].
static NEEDS: Index<Need, Vec<Need>> =
    Index { entries: needs, summary: |needs| needs.iter().map(|(_, need)| need.clone()).collect() };

#[derive(Clone, PartialEq)]
enum Need {
    Value(Tag),
    /// A calculation that it calls, or the effect that its area gives. Both are handed its values.
    Asset(AssetId),
}

fn check_reads(survey: &Survey, subject: &Surveyed) -> Vec<Warning> {
    if survey.is_partial {
        return Vec::new();
    }
    let mut warnings = Vec::new();
    for (read, tag) in reads_without_default(survey, subject) {
        if !survey.has(&SET_ANYWHERE, tag.key()) {
            let message = format!("nothing sets `{tag}`, so this is always 0; set it where the effect is applied");
            warnings.push(Warning { span: read.span.clone(), ..warning(subject.id, read.path.clone(), message) });
        }
    }
    warnings
}

fn check_applications(survey: &Survey, subject: &Surveyed) -> Vec<Warning> {
    // Only these start from no values. An effect or a hook is handed those of whatever set it off.
    if survey.is_partial || !matches!(subject.id.kind, Kind::Ability | Kind::Actor | Kind::Scenario) {
        return Vec::new();
    }
    let setters: Vec<_> = subject.references().iter().filter_map(|reference| setter(survey, reference)).collect();
    let set_at: HashSet<_> = setters.iter().map(|(holder, tag)| (*holder, tag.key())).collect();
    let mut warnings = Vec::new();
    for reference in subject.references() {
        let Some((effect, action)) = application(reference) else { continue };
        let is_unset = |tag: &Tag| [action, &[]].into_iter().all(|holder| !set_at.contains(&(holder, tag.key())));
        if let Some(tag) = first_needed(survey, effect, 0, &mut HashSet::new(), &is_unset) {
            let message = format!("`{}` reads `{tag}`, which is not set here, and so is 0", effect.name);
            warnings.push(warning(subject.id, reference.path.clone(), message));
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
    within
        .iter()
        .any(|function| matches!(function, Function::If | Function::Pick | Function::ByLevel | Function::Caller))
}

fn reads_without_default<'r>(survey: &Survey, subject: &'r Surveyed) -> Vec<(&'r Reference, Tag)> {
    let written = std::cell::LazyCell::new(|| as_data(subject.asset));
    let read = |reference: &'r Reference| {
        let (Referent::Tag(tag), Some(span), Some(Function::Caller)) =
            (&reference.to, &reference.span, reference.within.last())
        else {
            return None;
        };
        let has_default = text_at(written.as_ref()?, &reference.path.0)?.get(span.end..)?.trim_start().starts_with(',');
        (!has_default).then(|| (reference, survey.tag(tag)))
    };
    subject.references().iter().filter_map(read).collect()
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

fn needs_key(id: &AssetId) -> String {
    format!("{}{}", id.name.key(), id.kind.suffix())
}

fn needs(survey: &Survey, subject: &Surveyed, needs: &mut Entries<Need>) {
    let (id, effect) = (subject.id, subject.effect.as_ref());
    if !matches!(id.kind, Kind::Effect | Kind::Calculation) {
        return;
    }
    let ancestors = effect.iter().flat_map(|effect| &effect.line[1..]);
    let ancestors = ancestors.filter_map(|(name, _)| survey.subject(&AssetId::new(Kind::Effect, (*name).clone())));
    let key = needs_key(id);
    let mut add = |writer: &Surveyed| {
        let counts = |reference: &Reference| match effect.zip(effect_field(&reference.path)) {
            Some((effect, field)) => field != EffectField::Ui && effect.writers(field).contains(&&writer.id.name),
            None => true,
        };
        for (read, tag) in reads_without_default(survey, writer) {
            // One that nothing sets has its own warning.
            if !is_conditional(&read.within[..read.within.len() - 1])
                && counts(read)
                && survey.has(&SET_ANYWHERE, tag.key())
            {
                needs.add(&key, Need::Value(tag));
            }
        }
        for reference in writer.references() {
            if let Referent::Asset(called @ AssetId { kind: Kind::Calculation, .. }) = &reference.to
                && !is_conditional(&reference.within)
                && counts(reference)
            {
                needs.add(&key, Need::Asset(called.clone()));
            }
        }
    };
    add(subject);
    for ancestor in ancestors {
        add(ancestor);
    }
    if let Some(area) = effect.filter(|effect| effect.is_lasting()).and_then(|effect| effect.area.as_ref()) {
        needs.add(&key, Need::Asset(AssetId::new(Kind::Effect, area.effect.0.clone())));
    }
}

/// The first value that an effect or a calculation is sure to read, of those that are unset.
fn first_needed(
    survey: &Survey,
    id: &AssetId,
    depth: usize,
    visited: &mut HashSet<AssetId>,
    is_unset: &dyn Fn(&Tag) -> bool,
) -> Option<Tag> {
    if depth > MAX_CHAIN || !visited.insert(id.clone()) {
        return None;
    }
    survey.ask(&NEEDS, &needs_key(id))?.iter().find_map(|need| match need {
        Need::Value(tag) => is_unset(tag).then(|| tag.clone()),
        Need::Asset(called) => first_needed(survey, called, depth + 1, visited, is_unset),
    })
}
