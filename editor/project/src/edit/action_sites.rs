//! Where an asset's actions stand.

use gasworks_core::authoring::*;

fn effect_actions(effect: &Effect) -> Vec<(FieldPath, &Action)> {
    let OnExpiry { routine, premature, always } = &effect.on_expiry;
    let mut lists = vec![
        (FieldPath::of("executions"), &effect.executions),
        (FieldPath::of("on_application"), &effect.on_application),
    ];
    let ends = [("routine", routine), ("premature", premature), ("always", always)];
    lists.extend(ends.map(|(field, list)| (FieldPath::of("on_expiry").join(field), list)));
    if let Some(stacking) = &effect.stacking {
        let path = FieldPath::of("stacking");
        lists.push((path.join("on_change"), &stacking.on_change));
        lists.push((path.join("overflow").join("actions"), &stacking.overflow.actions));
    }
    let handlers = effect.on_event.iter().enumerate();
    lists.extend(handlers.map(|(index, on)| (FieldPath::of("on_event").join(index).join("actions"), &on.actions)));
    numbered(lists)
}

pub fn actions(asset: &Asset) -> Vec<(FieldPath, &Action)> {
    match asset {
        Asset::Effect(effect) => effect_actions(effect),
        Asset::Ability(ability) => {
            let nodes = ability.nodes.iter().filter_map(|(name, node)| match node {
                Node::Do { actions, .. } | Node::Projectile { actions, .. } => {
                    Some((FieldPath::of("nodes").join(name).join("actions"), actions))
                }
                _ => None,
            });
            numbered(nodes.chain([(FieldPath::of("on_end"), &ability.on_end)]))
        }
        Asset::Calculation(calculation) => numbered([(FieldPath::of("actions"), &calculation.actions)]),
        Asset::AttributeSet(set) => numbered(set.attributes.iter().map(|(name, attribute)| {
            (FieldPath::of("attributes").join(&name.0).join("after_execute"), &attribute.after_execute)
        })),
        Asset::Scenario(scenario) => {
            let steps = scenario.script.iter().enumerate();
            numbered(steps.map(|(index, step)| (FieldPath::of("script").join(index).join("do"), &step.r#do)))
        }
        Asset::Tags(_) | Asset::CurveTable(_) | Asset::Cue(_) | Asset::Actor(_) => Vec::new(),
    }
}

fn numbered<'a>(lists: impl IntoIterator<Item = (FieldPath, &'a Vec<Action>)>) -> Vec<(FieldPath, &'a Action)> {
    let each = |(path, list): (FieldPath, &'a Vec<Action>)| {
        list.iter().enumerate().map(move |(index, action)| (path.join(index), action))
    };
    lists.into_iter().flat_map(each).collect()
}
