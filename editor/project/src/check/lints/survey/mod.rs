//! The project as lints see it. All that they ask is logged, so none has to say what it depends on.

mod effects;
mod estimate;
mod granters;
mod index;
mod parts;
mod pools;
mod reads;
mod tag_tests;

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};
use std::iter::successors;
use std::sync::Arc;

use gasworks_core::authoring::*;
use indexmap::IndexSet;

use super::{Warning, warning};
use crate::Project;
use crate::edit::action_sites::actions;
pub use effects::*;
pub use estimate::*;
pub use granters::*;
pub use index::*;
pub use parts::*;
pub use reads::*;
pub use tag_tests::*;

/// Lasts for one check. Its indexes go by the keys of names, and of tags after their redirects.
pub struct Survey<'p> {
    pub bundle: &'p TrackedBundle<'p>,
    /// A file that did not load may hold whatever seems to be missing.
    pub is_partial: bool,
    diff: &'p BundleDiff,
    indexes: Indexes,
    /// By the positions of their assets.
    subjects: Vec<OnceCell<Box<Surveyed<'p>>>>,
}

/// An asset, with what several lints need to know of it.
pub struct Surveyed<'p> {
    pub id: &'p AssetId,
    pub asset: &'p Asset,
    /// `None` too for an effect whose ancestry is broken, which is an error.
    pub effect: Option<WholeEffect<'p>>,
    /// Every action as it is written.
    pub actions: Vec<(FieldPath, &'p Action)>,
    walked: OnceCell<Walker>,
    /// Of finding the effect's ancestors.
    accesses: AccessLog,
}

impl<'p> Surveyed<'p> {
    /// The asset as it is written, if it is of this kind.
    pub fn written<T: AssetType>(&self) -> Option<&'p T> {
        T::of(self.asset)
    }

    pub fn references(&self) -> &[Reference] {
        &self.walked().found
    }

    /// The text of every formula that is not a plain number.
    pub fn formulas(&self) -> &[(FieldPath, Arc<str>)] {
        &self.walked().formulas
    }

    fn walked(&self) -> &Walker {
        self.walked.get_or_init(|| self.asset.walked())
    }
}

impl<'p> Survey<'p> {
    /// `indexes` are those of the version that `diff` starts from.
    pub fn new(project: &Project, bundle: &'p TrackedBundle<'p>, diff: &'p BundleDiff, indexes: Indexes) -> Self {
        let subjects = project.ids().map(|_| OnceCell::new()).collect();
        let survey = Self { bundle, is_partial: project.is_partial(), diff, indexes, subjects };
        survey.update_indexes();
        survey
    }

    pub fn into_indexes(self) -> Indexes {
        self.indexes
    }

    /// See [`AssetMemos::update`].
    pub fn update<T: Default + PartialEq>(
        &self,
        memos: &mut AssetMemos<T>,
        work: impl Fn(&Surveyed<'p>) -> T,
    ) -> Vec<(AssetId, T)> {
        memos.update(self.bundle, self.diff, |position, id, asset| work(self.subject_at(position, id, asset)))
    }

    pub fn subject(&self, id: &AssetId) -> Option<&Surveyed<'p>> {
        let (position, id, asset) = self.bundle.entry(id)?;
        Some(self.subject_at(position, id, asset))
    }

    fn subject_at(&self, position: usize, id: &'p AssetId, asset: &'p Asset) -> &Surveyed<'p> {
        let subject = self.subjects[position].get_or_init(|| {
            let (effect, accesses) = self.bundle.track(|| WholeEffect::new(self.bundle, id, Effect::of(asset)?));
            Box::new(Surveyed { id, asset, effect, actions: actions(asset), walked: OnceCell::new(), accesses })
        });
        self.bundle.replay(&subject.accesses);
        subject
    }

    pub fn effect(&self, name: &Name) -> Option<&WholeEffect<'p>> {
        self.subject(&AssetId::new(Kind::Effect, name.clone()))?.effect.as_ref()
    }

    /// What the tag stands for (G5).
    pub fn tag(&self, tag: &Tag) -> Tag {
        self.bundle.redirects().resolve(tag).unwrap_or_else(|| tag.clone())
    }

    pub fn is_meta(&self, attribute: &AttributeName) -> bool {
        self.bundle.attribute(attribute.key()).is_some_and(|attribute| attribute.meta)
    }
}

/// The keys of a tag and of its ancestors.
pub fn lineage(tag: &Tag) -> impl Iterator<Item = &str> {
    successors(Some(tag.key()), |key| key.rsplit_once('.').map(|(parent, _)| parent)).take(MAX_CHAIN)
}
