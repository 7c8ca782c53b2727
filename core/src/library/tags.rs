//! Tags as indices, and redirects.

use std::collections::HashMap;

use indexmap::IndexMap;

use super::*;
use crate::asset::*;

/// Every redirect of a project (G5).
#[derive(Clone, Debug, Default)]
pub struct Redirects(HashMap<Box<str>, Tag>);

impl Redirects {
    pub fn of(bundle: &Bundle) -> Self {
        let redirects = bundle.all::<Tags>().flat_map(|(_, file)| file.redirects.iter());
        Self(redirects.map(|(from, to)| (from.key().into(), to.clone())).collect())
    }

    /// What `tag` stands for; `None` if its redirects loop or chain more than 64 times.
    pub fn resolve(&self, tag: &Tag) -> Option<Tag> {
        let mut tag = tag.clone();
        for _ in 0..=MAX_CHAIN {
            match self.follow(&tag) {
                Some(next) => tag = next,
                None => return Some(tag),
            }
        }
        None
    }

    fn follow(&self, tag: &Tag) -> Option<Tag> {
        let mut prefixes = std::iter::successors(Some(tag.key()), |key| key.rsplit_once('.').map(|(parent, _)| parent));
        let (from, to) = prefixes.find_map(|prefix| Some((prefix, self.0.get(prefix)?)))?;
        let rest = tag.as_str().split('.').skip(from.split('.').count());
        (!tag.is_under(to))
            .then(|| std::iter::once(to.as_str()).chain(rest).collect::<Vec<_>>().join(".").as_str().into())
    }
}

/// A tag's ancestors always have lower ids than it has.
#[derive(Debug, Default)]
pub(crate) struct TagTable {
    redirects: Redirects,
    names: IndexMap<Box<str>, Tag>,
    parents: Ids<TagId, Option<TagId>>,
    /// Every tag that some `source_tags` mentions.
    pub(super) asked_of_sources: Vec<TagId>,
    /// The `defeated` tag, and every tag that some area asks for.
    pub(super) deciding_presence: Vec<TagId>,
    /// These two are made by [`Self::link`].
    layouts: Ids<TagId, TagLayout>,
    by_bit: Vec<TagId>,
}

/// A tag's place in a set of bits in which each tag is followed by its descendants, so that
/// "this or one under it" is one range, and most often one mask.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct TagLayout {
    pub bit: u32,
    /// After its last descendant.
    pub end: u32,
    /// Its range within the word of its own bit.
    pub mask: u64,
    /// Its range goes on into the next word.
    pub spills: bool,
    /// A spec has to keep it among its source tags. It needs no others (E1).
    pub is_asked_of_sources: bool,
    /// Having it or not may decide whether an actor stands, or is in an area (P6, P11).
    pub decides_presence: bool,
}

impl TagTable {
    pub(super) fn new(redirects: Redirects) -> Self {
        Self { redirects, ..Self::default() }
    }

    fn intern(&mut self, tag: &Tag) -> TagId {
        if let Some(index) = self.names.get_index_of(tag.key()) {
            return TagId::at(index);
        }
        let parent = tag.parent().map(|parent| self.intern(&parent));
        self.names.insert(tag.key().into(), tag.clone());
        self.parents.push(parent)
    }

    pub(super) fn link(&mut self) {
        let mut sizes = vec![1; self.parents.len()];
        for (tag, parent) in self.parents.iter().enumerate().rev() {
            if let Some(parent) = parent {
                sizes[parent.index()] += sizes[tag];
            }
        }
        self.layouts = self.parents.iter().map(|_| TagLayout::default()).collect();
        for &tag in &self.asked_of_sources {
            self.layouts[tag].is_asked_of_sources = true;
        }
        for &tag in &self.deciding_presence {
            self.layouts[tag].decides_presence = true;
        }
        self.by_bit = self.parents.ids().collect();
        // For each tag, the bit of its next child.
        let (mut next_root, mut next_child) = (0, vec![0; sizes.len()]);
        for (tag, size) in self.parents.ids().zip(sizes) {
            let parent = self.parents[tag];
            let next = parent.map_or(&mut next_root, |parent| &mut next_child[parent.index()]);
            let bit: u32 = std::mem::replace(next, *next + size);
            next_child[tag.index()] = bit + 1;
            self.by_bit[bit as usize] = tag;
            let is_asked = [tag].iter().chain(&parent).any(|&tag| self.layouts[tag].is_asked_of_sources);
            let decides_presence = [tag].iter().chain(&parent).any(|&tag| self.layouts[tag].decides_presence);
            self.layouts[tag] = TagLayout {
                bit,
                end: bit + size,
                mask: u64::MAX >> (64 - size.min(64)) << (bit % 64),
                spills: bit % 64 + size > 64,
                is_asked_of_sources: is_asked,
                decides_presence,
            };
        }
    }

    pub fn find(&self, tag: &Tag) -> Option<TagId> {
        self.names.get_index_of(self.redirects.resolve(tag)?.key()).map(TagId::at)
    }

    pub fn names(&self) -> impl ExactSizeIterator<Item = &Tag> {
        self.names.values()
    }

    /// Each name that is redirected to one of its tags, with that tag.
    pub(super) fn former_names(&self) -> Vec<(Tag, &Tag)> {
        /// Merges at several depths of one tag multiply its names.
        const MOST_FOR_A_TAG: usize = 256;
        let (mut sources, mut former) = (HashMap::<&str, Vec<&str>>::new(), Vec::new());
        for (from, to) in &self.redirects.0 {
            sources.entry(to.key()).or_default().push(from);
        }
        for list in sources.values_mut() {
            list.sort_unstable();
        }
        for tag in self.names().take_while(|_| !sources.is_empty()) {
            let (mut names, mut next) = (indexmap::IndexSet::from([tag.key().to_owned()]), 0);
            while let Some(name) = names.get_index(next).cloned()
                && names.len() < MOST_FOR_A_TAG
            {
                next += 1;
                for end in name.match_indices('.').map(|(end, _)| end).chain([name.len()]) {
                    for from in sources.get(&name[..end]).into_iter().flatten() {
                        let old = format!("{from}{}", &name[end..]);
                        if self.redirects.resolve(&old.as_str().into()).is_some_and(|now| now.key() == tag.key()) {
                            names.insert(old);
                        }
                    }
                }
            }
            former.extend(names.iter().skip(1).map(|old| (old.as_str().into(), tag)));
        }
        former
    }

    pub fn name(&self, tag: TagId) -> &Tag {
        &self.names[tag.index()]
    }

    /// The tag, its parent, and so on.
    #[inline]
    pub fn lineage(&self, tag: TagId) -> impl Iterator<Item = TagId> {
        std::iter::successors(Some(tag), |&tag| self.parents[tag])
    }

    #[inline]
    pub fn layout(&self, tag: TagId) -> &TagLayout {
        &self.layouts[tag]
    }

    pub fn at_bit(&self, bit: usize) -> TagId {
        self.by_bit[bit]
    }

    #[inline]
    pub fn is_any_asked_of_sources(&self) -> bool {
        !self.asked_of_sources.is_empty()
    }

    /// Whether one of the tags is `ancestor` or one of its descendants (G1).
    #[inline]
    pub fn any_under<'a>(&self, tags: impl IntoIterator<Item = &'a TagId>, ancestor: TagId) -> bool {
        let TagLayout { bit, end, .. } = self.layouts[ancestor];
        tags.into_iter().any(|&tag| (bit..end).contains(&self.layouts[tag].bit))
    }

    /// The same for any of `ancestors`.
    #[inline]
    pub fn any_under_any(&self, tags: &[TagId], ancestors: &[TagId]) -> bool {
        ancestors.iter().any(|&ancestor| self.any_under(tags, ancestor))
    }
}

impl Compiler<'_> {
    pub(super) fn tag(&mut self, tag: &Tag) -> TagId {
        let resolved = self.library.tags.redirects.resolve(tag);
        if tag.is_empty() {
            self.error(DiagnosticCode::InvalidName, "no tag is chosen".into());
        } else if let Some(flaw) = tag.flaw() {
            self.error(DiagnosticCode::InvalidName, format!("`{tag}` cannot be a tag: {flaw}"));
        } else if let Some(resolved) = resolved {
            let Some(flaw) = resolved.flaw() else { return self.library.tags.intern(&resolved) };
            let message = format!("`{tag}` is redirected to `{resolved}`, which cannot be a tag: {flaw}");
            self.error(DiagnosticCode::InvalidName, message);
        } else {
            self.error(DiagnosticCode::Loop, format!("the redirects of `{tag}` form a loop, or a chain over 64"));
        }
        TagId::at(0)
    }

    pub(super) fn tag_at(&mut self, field: &'static str, tag: &Tag) -> TagId {
        self.at(field, |this| this.tag(tag))
    }

    pub(super) fn tags(&mut self, field: &'static str, tags: &[Tag]) -> Vec<TagId> {
        self.list(field, tags, Self::tag)
    }

    pub(super) fn tag_file(&mut self, file: &Tags) {
        let Tags { description: _, allow: _, data: _, tags, redirects } = file;
        self.map("tags", tags, |this, tag, _| this.tag(tag));
        self.map("redirects", redirects, |this, from, _| this.tag(from));
    }
}
