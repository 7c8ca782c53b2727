//! A saved sweep names its number by a path in text, such as `attributes["Health"]`, which the walk does not enter.

use gasworks_core::authoring::*;

use super::{Change, Renamed, Renaming, table_and_row};
use crate::edit::script::split_at_key;

pub fn rename_in_fields(renaming: &Renaming, Renamed { project, changes, .. }: &mut Renamed) {
    for (name, scenario) in project.bundle.clone().all::<Scenario>() {
        let id = AssetId::new(Kind::Scenario, name.clone());
        let mut sweeps = scenario.sweeps.clone();
        for (key, sweep) in sweeps.iter_mut() {
            for (index, vary) in sweep.vary.iter_mut().enumerate() {
                let Vary::Field { asset, field, values: _ } = vary else { continue };
                let Some(new) = renamed_field(renaming, asset, field) else { continue };
                let path = FieldPath::of("sweeps").join(&*key).join("vary").join(index).join("field");
                let place =
                    changes.iter().rposition(|change| change.asset == id).map_or(changes.len(), |last| last + 1);
                let old = std::mem::replace(field, new.clone());
                changes.insert(place, Change { asset: id.clone(), path, old, new });
            }
        }
        if sweeps != scenario.sweeps {
            project.set(&id, Scenario { sweeps, ..scenario.clone() }.into());
        }
    }
}

fn renamed_field(renaming: &Renaming, asset: &AssetId, field: &str) -> Option<String> {
    let map = match renaming.what {
        Referent::Attribute(_) => "attributes[",
        Referent::Tag(_) => "set_by_caller[",
        Referent::Curve(_) => "curves[",
        Referent::Asset(_) => return None,
    };
    let (before, key, after) = split_at_key(field, map)?;
    let new = match renaming.what {
        Referent::Curve(_) => {
            table_and_row(&renaming.new_name(&Referent::Curve(format!("{}.{key}", asset.name).as_str().into()))?).1
        }
        _ => renaming.new_name(&renaming.what.called(key.into()))?,
    };
    (new.as_str() != key).then(|| format!("{before}\"{new}\"]{after}"))
}
