//! The part of a project that a scenario's runs depend on.

use gasworks_core::authoring::*;
use gasworks_project::Project;
use indexmap::IndexSet;

/// The assets that a scenario's runs can come to use, and the project's settings, as they were when it was made.
#[derive(Clone, Debug)]
pub struct Reach {
    assets: Vec<(AssetId, Asset)>,
    rules: Rules,
    vitals: Vitals,
    attribute_sets: Vec<Name>,
    redirects: Vec<Tags>,
}

/// A scenario's saved questions name assets that its own runs never use.
fn without_questions(asset: &Asset) -> Asset {
    let Some(mut scenario) = Scenario::of(asset).cloned() else { return asset.clone() };
    scenario.drop_questions();
    scenario.into()
}

/// These assets and every one that their runs can reach, with all the attribute sets.
pub fn reached(bundle: &Bundle, roots: impl IntoIterator<Item = AssetId>) -> IndexSet<AssetId> {
    let sets = bundle.names(Kind::AttributeSet).map(|name| AssetId::new(Kind::AttributeSet, name.clone()));
    let (mut reached, mut next): (IndexSet<AssetId>, _) = (roots.into_iter().chain(sets).collect(), 0);
    while let Some(id) = reached.get_index(next) {
        let used = bundle.assets.get(id).map(|asset| without_questions(asset).references()).unwrap_or_default();
        reached.extend(used.into_iter().filter_map(|used| used.to.asset()).filter(|id| bundle.assets.contains_key(id)));
        next += 1;
    }
    reached
}

fn reached_with(bundle: &Bundle, scenario: &Name, brought: impl IntoIterator<Item = AssetId>) -> IndexSet<AssetId> {
    reached(bundle, [AssetId::new(Kind::Scenario, scenario.clone())].into_iter().chain(brought))
}

/// Only what the scenario reaches with the assets that a question brings in, which is quick to copy however large
/// the project is.
pub fn pared(bundle: &Bundle, scenario: &Name, brought: impl IntoIterator<Item = AssetId>) -> Bundle {
    let (kept, mut pared) = (reached_with(bundle, scenario, brought), bundle.clone());
    pared
        .assets
        .retain(|id, asset| kept.contains(id) || Tags::of(asset).is_some_and(|file| !file.redirects.is_empty()));
    super::restage(&mut pared, scenario, Scenario::drop_questions);
    pared
}

fn redirects(bundle: &Bundle) -> Vec<Tags> {
    let files = bundle.all::<Tags>().filter(|(_, file)| !file.redirects.is_empty());
    files.map(|(_, file)| Tags { redirects: file.redirects.clone(), ..Tags::default() }).collect()
}

impl Reach {
    pub fn new(bundle: &Bundle, scenario: &Name, brought: impl IntoIterator<Item = AssetId>) -> Self {
        let held = |id: AssetId| Some((id.clone(), without_questions(bundle.assets.get(&id)?)));
        Self {
            assets: reached_with(bundle, scenario, brought).into_iter().filter_map(held).collect(),
            rules: bundle.rules,
            vitals: bundle.vitals.clone(),
            attribute_sets: bundle.names(Kind::AttributeSet).cloned().collect(),
            redirects: redirects(bundle),
        }
    }

    /// Whether the scenario, if it ran then, runs just the same in this version of the project.
    pub fn is_same_in(&self, bundle: &Bundle) -> bool {
        let is_same = |(id, old): &(AssetId, Asset)| {
            bundle.assets.get(id).is_some_and(|new| Project::assets_run_alike((old, &without_questions(new))))
        };
        (self.rules, &self.vitals) == (bundle.rules, &bundle.vitals)
            && self.assets.iter().all(is_same)
            && self.attribute_sets.iter().eq(bundle.names(Kind::AttributeSet))
            && (self.redirects == redirects(bundle) || self.has_same_tags_in(bundle))
    }

    /// Renaming a tag adds a redirect, which is nothing to a scenario that never names it.
    fn has_same_tags_in(&self, bundle: &Bundle) -> bool {
        let file =
            |(index, file): (usize, &Tags)| (AssetId::new(Kind::Tags, index.to_string().as_str()), file.clone().into());
        let earlier = Bundle { assets: self.redirects.iter().enumerate().map(file).collect(), ..Bundle::default() };
        let (earlier, later) = (Redirects::of(&earlier), Redirects::of(bundle));
        let used = self.assets.iter().flat_map(|(_, asset)| asset.references()).chain(self.vitals.references());
        used.into_iter().all(|used| match &used.to {
            Referent::Tag(tag) => earlier.resolve(tag) == later.resolve(tag),
            _ => true,
        })
    }
}
