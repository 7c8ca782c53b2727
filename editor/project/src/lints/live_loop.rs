//! A lasting modifier that follows the value it changes, directly or through others (V4).

use petgraph::algo::kosaraju_scc;
use petgraph::graphmap::DiGraphMap;

use super::*;

pub fn check(survey: &Survey) -> Vec<Warning> {
    let bounds = survey
        .bundle
        .attributes()
        .flat_map(|(name, attribute)| attribute.min.iter().chain(&attribute.max).map(move |bound| (name, bound)));
    let modifiers = survey.effects.values().flat_map(|effect| effect.lasting_modifiers());
    let formulas = bounds.chain(modifiers.map(|(_, modifier)| (&modifier.attribute, &modifier.magnitude)));
    let links: Vec<_> = formulas.map(|(changes, formula)| (changes, followed(survey, formula))).collect();
    let graph: DiGraphMap<&str, ()> =
        links.iter().flat_map(|(changes, reads)| reads.iter().map(|read| (changes.key(), read.key()))).collect();
    let groups = kosaraju_scc(&graph).into_iter().enumerate();
    let group_of: HashMap<&str, usize> =
        groups.flat_map(|(group, names)| names.into_iter().map(move |name| (name, group))).collect();
    let finding = |(row, Modifier { attribute: changes, magnitude, .. }): (usize, &Modifier)| {
        let group = group_of.get(changes.key())?;
        let reads = followed(survey, magnitude).into_iter().find(|read| group_of.get(read.key()) == Some(group))?;
        let message = if changes.matches(&reads) {
            format!("this modifier follows `{changes}`, which it changes; read its base or a snapshot")
        } else {
            format!("this modifier on `{changes}` follows `{reads}`, which can follow `{changes}` in turn")
        };
        Some((modifier_path(row, "magnitude"), message))
    };
    survey.harmful_fields(|effect| effect.lasting_modifiers().filter_map(finding).collect())
}

fn is_frozen(read: &Reference) -> bool {
    read.within.iter().any(|function| matches!(function, Function::Base | Function::Snapshot))
}

/// The attributes whose current value a formula follows, in the calculations that it calls too.
fn followed(survey: &Survey, formula: &Formula) -> Vec<Name> {
    let own = formula.references();
    let (mut pending, mut called, mut attributes) = (Vec::from_iter(&own), HashSet::new(), Vec::<Name>::new());
    while let Some(reference) = pending.pop() {
        match &reference.to {
            Referent::Attribute(name)
                if !is_frozen(reference) && !attributes.iter().any(|known| known.matches(name)) =>
            {
                attributes.push(name.0.clone())
            }
            Referent::Asset(id) if id.kind == Kind::Calculation && called.insert(id) => {
                let is_value = |inner: &&Reference| inner.path.0.first() != Some(&Segment::Field("actions"));
                pending.extend(survey.references.get(id).into_iter().flatten().filter(is_value));
            }
            _ => {}
        }
    }
    attributes
}

/// Only where the formula itself reads the attribute, since a calculation has other callers.
pub fn fix(project: &Project, warning: &Diagnostic) -> Option<Fix> {
    Fix::in_modifier(project, warning, |modifier| {
        let mut reads = modifier.magnitude.references();
        reads.retain(|read| {
            matches!(&read.to, Referent::Attribute(name) if name.matches(&modifier.attribute)) && !is_frozen(read)
        });
        let needs_current = |read: &Reference| matches!(read.within.last(), Some(Function::Bonus | Function::UpTo));
        if reads.is_empty() || reads.iter().any(needs_current) {
            return None;
        }
        let mut text = modifier.magnitude.to_string();
        for span in reads.into_iter().rev().filter_map(|read| read.span) {
            text.replace_range(span.clone(), &format!("base({})", &text[span]));
        }
        modifier.magnitude = text.as_str().into();
        Some("Read the base value".into())
    })
}
