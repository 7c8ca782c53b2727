//! What assets are called now, by the names that their files still have.

use gasworks_core::authoring::AssetId;

use crate::project::Project;

#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct NewNames(Vec<[AssetId; 2]>);

impl NewNames {
    pub fn note(&mut self, [old, new]: &[AssetId; 2]) {
        self.0.iter_mut().filter(|[_, now]| now == old).for_each(|[_, now]| now.clone_from(new));
        if self.0.iter().all(|[first, now]| first != old && now != new) {
            self.0.push([old.clone(), new.clone()]);
        }
    }

    /// `None` unless the asset is in the project under another name.
    pub fn of(&self, old: &AssetId, project: &Project) -> Option<&AssetId> {
        let [_, now] = self.0.iter().find(|[first, _]| first == old)?;
        (project.contains(now) && !project.contains(old)).then_some(now)
    }

    pub fn retain(&mut self, is_kept: impl Fn(&AssetId) -> bool) {
        self.0.retain(|[first, _]| is_kept(first));
    }
}
