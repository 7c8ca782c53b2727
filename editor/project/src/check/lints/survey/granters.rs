//! Every way in which an actor gets a tag (G2).

use super::*;

#[derive(PartialEq)]
pub enum Granters {
    Only(AssetId),
    Several,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Grant {
    Own,
    /// A loose tag is not the effect's own, even if the effect adds it.
    Loose,
}

/// Each tag that an actor can have, ancestors included.
pub static GRANTERS: Index<Grant, Granters> = Index { entries: grants, summary: granters };

fn grants(survey: &Survey, subject: &Surveyed, entries: &mut Entries<Grant>) {
    let own: Vec<&Tag> = match (subject.asset, &subject.effect) {
        (_, Some(effect)) if !effect.is_lasting() => Vec::new(),
        (_, Some(effect)) => effect.granted_tags.iter().collect(),
        (Asset::Effect(own), None) => own.granted_tags.iter().collect(),
        (Asset::Ability(ability), _) => {
            let windows = ability.nodes.iter().flat_map(|(_, node)| match node {
                Node::Montage { windows, .. } => &windows[..],
                _ => &[],
            });
            ability.owned_tags.iter().chain(windows.map(|window| &window.tag)).collect()
        }
        (Asset::Actor(actor), _) => actor.tags.iter().collect(),
        (Asset::Scenario(scenario), _) => scenario.actors.iter().flat_map(|(_, actor)| &actor.tags).collect(),
        _ => Vec::new(),
    };
    let mut add = |tag: &Tag, grant| {
        for key in lineage(&survey.tag(tag)) {
            entries.add(key, grant);
        }
    };
    for tag in own {
        add(tag, Grant::Own);
    }
    for (_, action) in &subject.actions {
        if let Action::AddTag { tag, .. } = action {
            add(tag, Grant::Loose);
        }
    }
}

fn granters(grants: &[(AssetId, Grant)]) -> Granters {
    let (first, _) = &grants[0];
    let is_only = grants.iter().all(|(id, grant)| id == first && *grant == Grant::Own);
    if is_only { Granters::Only(first.clone()) } else { Granters::Several }
}
