//! Health, mana and the like. In Unreal it is code that bounds and fills them, so here only their names tell of them.

use gasworks_core::authoring::*;

use crate::Project;

/// Starts what an import says of them.
pub const NOT_KNOWN: &str = "how code bounds and fills";
/// These have a maximum too, but rise to it.
const PROGRESS: [&str; 4] = ["level", "xp", "experience", "rank"];

/// `MaxHealth`, `MaximumHealth` or `HealthMax`, for `Health` or `CurrentHealth`.
pub fn is_maximum_of(maximum: &Name, pool: &Name) -> bool {
    let [maximum, pool] = [maximum, pool].map(|name| name.key().replace([' ', '_'], ""));
    let pool = pool.strip_prefix("current").unwrap_or(&pool);
    ["max", "maximum"]
        .into_iter()
        .any(|word| [maximum.strip_prefix(word), maximum.strip_suffix(word)].contains(&Some(pool)))
}

/// Those of the set that have no `max` yet, each with the attribute that is named as its maximum.
pub fn unbounded(set: &AttributeSet) -> Vec<(AttributeName, AttributeName)> {
    let maximums: Vec<&Name> = set.attributes.names().filter(|name| name.key().contains("max")).collect();
    let is_progress = |name: &Name| PROGRESS.iter().any(|ending| name.key().ends_with(ending));
    let pools = set.attributes.iter().filter(|(name, own)| own.max.is_none() && !own.meta && !is_progress(name));
    let with_maximum = |(pool, _): &(AttributeName, _)| {
        Some((pool.clone(), (*maximums.iter().find(|maximum| is_maximum_of(maximum, pool))?).clone().into()))
    };
    pools.filter_map(with_maximum).collect()
}

/// Keeps each of the set's pools between 0 and its maximum, and has it start full.
pub fn bound_and_fill(project: &mut Project, set: &Name) {
    project.update(set.clone(), |set: &mut AttributeSet| {
        for (pool, maximum) in unbounded(set) {
            let Some(place) = set.attributes.position(&pool) else { continue };
            let pool = &mut set.attributes[place].1;
            pool.min.get_or_insert_default();
            pool.max = Some(format!("self.{}", quoted(maximum.as_str())).as_str().into());
            pool.starts_full = true;
        }
    });
}
