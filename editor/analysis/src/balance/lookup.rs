//! Finds what a question names, as the project spells it, or says why the question is refused.

use gasworks_core::authoring::*;

use super::Stopped;

pub(super) fn scenario<'b>(bundle: &'b Bundle, name: &Name) -> Result<&'b Scenario, Stopped> {
    bundle.get(name).ok_or_else(|| Stopped::Refused(format!("there is no scenario `{name}`")))
}

fn missing<'a>(noun: &str, name: &Name, known: impl Iterator<Item = &'a Name>) -> Stopped {
    if name.is_empty() {
        return Stopped::Refused(format!("no {noun} is chosen"));
    }
    let near = nearest(name.as_str(), known.map(Name::as_str)).map(|near| format!("; did you mean `{near}`?"));
    Stopped::Refused(format!("there is no {noun} `{name}`{}", near.unwrap_or_default()))
}

pub(super) fn key<V>(noun: &str, name: &Name, map: &Map<Name, V>) -> Result<Name, Stopped> {
    map.position(name).map(|place| map[place].0.clone()).ok_or_else(|| missing(noun, name, map.names()))
}

pub(super) fn asset(bundle: &Bundle, kind: Kind, name: &Name) -> Result<Name, Stopped> {
    let found = bundle.assets.get_key_value(&AssetId::new(kind, name.clone()));
    found.map(|(id, _)| id.name.clone()).ok_or_else(|| missing(kind.noun(), name, bundle.names(kind)))
}

/// Its place among the scenario's. With no name it is the first.
pub(super) fn metric(scenario: &Scenario, name: Option<&Name>) -> Result<usize, Stopped> {
    match name {
        None if scenario.metrics.is_empty() => Err(Stopped::Refused("the scenario has no metrics".into())),
        None => Ok(0),
        Some(name) => scenario.metrics.position(name).ok_or_else(|| missing("metric", name, scenario.metrics.names())),
    }
}
