//! A lasting modifier that follows the value it changes, directly or through others (V4).

use std::collections::{HashMap, HashSet};

use petgraph::algo::kosaraju_scc;
use petgraph::graphmap::DiGraphMap;

use super::*;

/// A lasting modifier on one attribute follows the current value of another.
struct Link {
    changes: Name,
    reads: Name,
    /// `None` for a bound, whose own loops are errors.
    place: Option<(AssetId, FieldPath)>,
}

pub fn check(project: &Project) -> Vec<Diagnostic> {
    let links = links(&project.bundle);
    let graph: DiGraphMap<&str, ()> = links.iter().map(|link| (link.changes.key(), link.reads.key())).collect();
    let groups = kosaraju_scc(&graph).into_iter().enumerate();
    let group_of: HashMap<&str, usize> =
        groups.flat_map(|(group, names)| names.into_iter().map(move |name| (name, group))).collect();
    let warn = |Link { changes, reads, place }: &Link| {
        let (asset, path) = place.as_ref().filter(|_| group_of[changes.key()] == group_of[reads.key()])?;
        let message = if changes.matches(reads) {
            format!("this modifier follows `{changes}`, which it changes; read its base or a snapshot")
        } else {
            format!("this modifier on `{changes}` follows `{reads}`, which can follow `{changes}` in turn")
        };
        Some(warning(DiagnosticCode::LiveLoop, asset, path.clone(), message))
    };
    links.iter().filter_map(warn).collect()
}

fn links(bundle: &Bundle) -> Vec<Link> {
    let mut links = Vec::new();
    for (name, attribute) in bundle.attributes() {
        let reads = attribute.min.iter().chain(&attribute.max).flat_map(|bound| followed(bundle, bound));
        links.extend(reads.map(|reads| Link { changes: name.0.clone(), reads, place: None }));
    }
    for (name, own) in bundle.all::<Effect>() {
        let effect = bundle.whole_effect(own);
        if effect.duration == Duration::Instant || effect.period.is_some() {
            continue;
        }
        for (row, modifier) in effect.modifiers.iter().enumerate() {
            let place = Some((
                AssetId::new(Kind::Effect, name.clone()),
                FieldPath::of("modifiers").join(row).join("magnitude"),
            ));
            let link = |reads| Link { changes: modifier.attribute.0.clone(), reads, place: place.clone() };
            links.extend(followed(bundle, &modifier.magnitude).into_iter().map(link));
        }
    }
    links
}

/// The attributes whose current value a formula follows, in the calculations that it calls too.
fn followed(bundle: &Bundle, formula: &Formula) -> Vec<Name> {
    let (mut pending, mut called, mut attributes) = (formula.references(), HashSet::new(), Vec::<Name>::new());
    while let Some(Reference { to, within, .. }) = pending.pop() {
        let is_frozen = within.iter().any(|function| matches!(function, Function::Base | Function::Snapshot));
        match to {
            Referent::Attribute(name) if !is_frozen && !attributes.iter().any(|known| known.matches(&name)) => {
                attributes.push(name.0)
            }
            Referent::Asset(id) if called.insert(id.clone()) => {
                if let Some(calculation) = bundle.assets.get(&id).and_then(Calculation::of) {
                    pending.extend(calculation.steps.references().into_iter().chain(calculation.result.references()));
                }
            }
            _ => {}
        }
    }
    attributes
}
