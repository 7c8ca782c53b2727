//! A lasting modifier that follows the value it changes, directly or through others (V4).

use petgraph::algo::kosaraju_scc;
use petgraph::graphmap::DiGraphMap;

use super::*;

pub const CHECKS: &[Check] = &[Check::HarmfulFields(find)];

/// Each entry is an attribute and one that it follows. The summary numbers the groups that follow each other.
static LOOPS: Index<(Name, Name), HashMap<String, usize>> = Index { entries: links, summary: groups };

fn links(survey: &Survey, subject: &Surveyed, links: &mut Entries<(Name, Name)>) {
    let mut add = |changes: &Name, formula| {
        for read in followed(survey, formula) {
            links.add(WHOLE_PROJECT, (changes.clone(), read));
        }
    };
    for (name, attribute) in subject.written::<AttributeSet>().into_iter().flat_map(|set| set.attributes.iter()) {
        for bound in attribute.min.iter().chain(&attribute.max) {
            add(name, bound);
        }
    }
    for (_, modifier) in subject.effect.iter().flat_map(WholeEffect::lasting_modifiers) {
        add(&modifier.attribute, &modifier.magnitude);
    }
}

fn groups(links: &[(AssetId, (Name, Name))]) -> HashMap<String, usize> {
    let graph: DiGraphMap<&str, ()> = links.iter().map(|(_, (changes, read))| (changes.key(), read.key())).collect();
    let groups = kosaraju_scc(&graph).into_iter().filter(|names| names.len() > 1).enumerate();
    groups.flat_map(|(group, names)| names.into_iter().map(move |name| (name.to_owned(), group))).collect()
}

fn find(survey: &Survey, effect: &WholeEffect) -> Vec<Finding> {
    let finding = |(row, Modifier { attribute: changes, magnitude, .. }): (usize, &Modifier)| {
        let group_of = |name: &Name| survey.ask(&LOOPS, WHOLE_PROJECT)?.get(name.key()).copied();
        let is_in_loop =
            |read: &Name| read.matches(changes) || group_of(changes).is_some_and(|group| group_of(read) == Some(group));
        let reads = followed(survey, magnitude).into_iter().find(is_in_loop)?;
        let message = if changes.matches(&reads) {
            format!("this modifier follows `{changes}`, which it changes; read its base or a snapshot")
        } else {
            format!("this modifier on `{changes}` follows `{reads}`, which can follow `{changes}` in turn")
        };
        Some((modifier_path(row, "magnitude"), message))
    };
    effect.lasting_modifiers().filter_map(finding).collect()
}

/// The attributes whose current value a formula follows.
fn followed(survey: &Survey, formula: &Formula) -> Vec<Name> {
    let (mut attributes, mut known) = (Vec::new(), HashSet::new());
    for read in survey.live_reads(formula) {
        if let Referent::Attribute(name) = read.to
            && known.insert(name.key().to_owned())
        {
            attributes.push(name.0);
        }
    }
    attributes
}

/// Only where the formula itself reads the attribute, since a calculation has other callers.
pub fn fix(fixes: &Fixes, warning: &Diagnostic) -> Option<Fix> {
    fixes.in_modifier(warning, |modifier| {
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
