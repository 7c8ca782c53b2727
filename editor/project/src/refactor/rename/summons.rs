//! A script step may aim at a summon by a name such as `Wolf#1`, which the walk does not enter (P12).

use gasworks_core::authoring::*;

use super::{Change, Renamed, Renaming};
use crate::edit::script::renumbered;

pub fn rename_in_targets(renaming: &Renaming, Renamed { project, changes, .. }: &mut Renamed) {
    let Referent::Asset(AssetId { kind: Kind::Actor, name: old }) = &renaming.what else { return };
    for (name, scenario) in project.bundle.clone().all::<Scenario>() {
        // There the numbers are those of its crowd.
        if scenario.actors.find(old).is_some() {
            continue;
        }
        let (id, mut script) = (AssetId::new(Kind::Scenario, name.clone()), scenario.script.clone());
        let mut own = Vec::new();
        for (row, step) in script.iter_mut().enumerate() {
            let Some(target) = step.target.as_mut().filter(|target| scenario.actors.find(target).is_none()) else {
                continue;
            };
            if let Some(new) = renumbered(target, old, &renaming.to).filter(|new| new != target) {
                let path = FieldPath::of("script").join(row).join("target");
                own.push(Change { asset: id.clone(), path, old: target.to_string(), new: new.to_string() });
                *target = new;
            }
        }
        if !own.is_empty() {
            let place = changes.iter().rposition(|change| change.asset == id).map_or(changes.len(), |last| last + 1);
            changes.splice(place..place, own);
            project.set(&id, Scenario { script, ..scenario.clone() }.into());
        }
    }
}
