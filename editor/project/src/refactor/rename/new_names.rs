//! What things are called now, by the names that the disk still has for them.

use gasworks_core::authoring::{Asset, AssetId, Name, Referent};
use serde::{Deserialize, Serialize};

use super::{Renaming, rewritten};
use crate::Project;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct NewNames {
    #[serde(default, rename = "new_names")]
    assets: Vec<[AssetId; 2]>,
    /// Oldest first, each with its new name.
    #[serde(default, rename = "other_new_names")]
    others: Vec<(OldName, Name)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
enum OldName {
    Tag(Name),
    Attribute(Name),
    Curve(Name),
}

impl OldName {
    fn of(what: &Referent) -> Option<Self> {
        let name = what.name().clone();
        match what {
            Referent::Tag(_) => Some(Self::Tag(name)),
            Referent::Attribute(_) => Some(Self::Attribute(name)),
            Referent::Curve(_) => Some(Self::Curve(name)),
            Referent::Asset(_) => None,
        }
    }

    fn referent(&self) -> Referent {
        match self.clone() {
            Self::Tag(name) => Referent::Tag(name.into()),
            Self::Attribute(name) => Referent::Attribute(name.into()),
            Self::Curve(name) => Referent::Curve(name),
        }
    }
}

impl NewNames {
    pub fn note(&mut self, Renaming { what, to, merges: _, with_own: _ }: &Renaming) {
        let Referent::Asset(old) = what else {
            return self.others.extend(OldName::of(what).map(|old| (old, to.clone())));
        };
        let new = AssetId::new(old.kind, to.clone());
        // Whatever had the new name before has been deleted.
        self.assets.retain(|[_, now]| *now != new || now == old);
        if let Some([_, now]) = self.assets.iter_mut().find(|[_, now]| now == old) {
            *now = new;
        } else if self.assets.iter().all(|[first, _]| first != old) {
            self.assets.push([old.clone(), new]);
        }
        self.assets.retain(|[first, now]| first.name != now.name);
    }

    pub fn note_undone(&mut self, renaming: &Renaming) {
        let noted = OldName::of(&renaming.what).map(|old| (old, renaming.to.clone()));
        if self.others.pop_if(|last| Some(&*last) == noted.as_ref()).is_none()
            && let Some(reversed) = renaming.reversed()
        {
            self.note(&reversed);
        }
    }

    pub fn is_empty(&self) -> bool {
        self.assets.is_empty() && self.others.is_empty()
    }

    /// Each asset that is in the project under another name, with that name.
    pub fn assets_in<'n>(&'n self, project: &Project) -> impl Iterator<Item = (&'n AssetId, &'n AssetId)> {
        self.assets.iter().map(|[old, now]| (old, now)).filter(|(old, now)| old != now && project.contains(now))
    }

    pub fn of(&self, old: &AssetId, project: &Project) -> Option<&AssetId> {
        self.assets_in(project).find(|(first, _)| *first == old).map(|(_, now)| now)
    }

    pub fn retain(&mut self, is_kept: impl Fn(&AssetId) -> bool) {
        self.assets.retain(|[first, _]| is_kept(first));
    }

    /// `None` if it uses no old name. A name that another asset has taken since is left as it is.
    pub fn carry(&self, asset: &Asset, project: &Project) -> Option<Asset> {
        if self.is_empty() {
            return None;
        }
        let others = self.others.iter().map(|(old, to)| Renaming::new(old.referent(), to.clone()));
        let assets = self.assets_in(project).filter(|(old, _)| !project.contains(old));
        let assets = assets.map(|(old, now)| Renaming::new(Referent::Asset(old.clone()), now.name.clone()));
        // A curve may have been renamed before its table was, or after.
        let renamings: Vec<Renaming> = others.clone().chain(assets).collect();
        let late_curves: Vec<Renaming> =
            others.filter(|renaming| matches!(renaming.what, Referent::Curve(_))).collect();
        rewritten(asset, |used| {
            let follow = |name: Referent, renaming: &Renaming| match renaming.new_name(&name) {
                Some(new) => name.called(new),
                None => name,
            };
            let mut name = renamings.iter().fold(used.clone(), follow);
            if name.asset() != used.asset() {
                name = late_curves.iter().fold(name, follow);
            }
            (name.name() != used.name()).then(|| name.name().clone())
        })
    }
}
