//! Tags as the rows of a tree, for the Tags panel and for the picker.

use std::collections::{HashMap, HashSet};
use std::iter::successors;
use std::sync::Arc;

use gasworks_core::authoring::{Asset, Kind, MAX_CHAIN, Tag, fold};
use gasworks_project::Project;
use gasworks_project::refactor::tag_uses::TagUses;
use intents::View;
use widgets::{Row, Same};

#[derive(Clone)]
pub struct TagRow {
    pub tag: Tag,
    pub comment: Arc<str>,
    pub depth: usize,
    /// `None` for a tag with nothing under it.
    pub is_open: Option<bool>,
    /// False for one that is listed only because something under it matches the search.
    pub matches: bool,
}

impl TagRow {
    pub fn row(&self) -> Row<'_> {
        Row {
            depth: self.depth,
            is_open: self.is_open,
            detail: &self.comment,
            name: Some(self.tag.as_str()),
            is_dim: !self.matches,
            ..Row::new(self.tag.leaf())
        }
    }
}

/// The tags in order, with their comments, kept from frame to frame.
pub struct TagTree(Vec<(Tag, Arc<str>)>);

impl TagTree {
    pub fn of(ctx: &egui::Context, project: &Project) -> Arc<Self> {
        widgets::memoised(ctx, egui::Id::new("tag tree"), tag_files(project), || Self::new(project, &[]))
    }

    fn new(project: &Project, undeclared: &[Tag]) -> Self {
        Self(in_order(project, undeclared).into_iter().map(|(tag, comment)| (tag, comment.into())).collect())
    }

    /// Each just before those under it.
    pub fn tags(&self) -> impl Iterator<Item = &Tag> {
        self.0.iter().map(|(tag, _)| tag)
    }

    /// The tag as the tree spells it.
    pub fn find(&self, wanted: &Tag) -> Option<&Tag> {
        self.tags().find(|tag| tag.matches(wanted))
    }

    /// `closed` holds the keys of the tags whose children are hidden. A search shows all its matches.
    pub fn rows(&self, search: &str, closed: &HashSet<String>) -> Vec<TagRow> {
        let search = fold(search.trim());
        // Backwards, so that what is under a tag is known by the time it is reached.
        let mut rows: Vec<TagRow> = Vec::new();
        for (tag, comment) in self.0.iter().rev() {
            let (matches, has_children) =
                (tag.key().contains(&search), rows.last().is_some_and(|next| next.tag.is_under(tag)));
            let is_open = has_children.then(|| !search.is_empty() || !closed.contains(tag.key()));
            while is_open == Some(false) && rows.pop_if(|next| next.tag.is_under(tag)).is_some() {}
            if matches || has_children {
                let depth = tag.key().bytes().filter(|byte| *byte == b'.').count();
                rows.push(TagRow { tag: tag.clone(), comment: comment.clone(), depth, is_open, matches });
            }
        }
        rows.reverse();
        rows
    }
}

fn tag_files(project: &Project) -> Vec<Asset> {
    project.bundle.assets.values().filter(|asset| asset.kind() == Kind::Tags).cloned().collect()
}

/// Every tag that is declared or used, with its uses.
pub struct AllTags {
    pub tree: TagTree,
    pub uses: Arc<TagUses>,
    /// In order.
    pub undeclared: Vec<Tag>,
}

/// A project, as far as its uses of tags go. Dragging a number does not change that.
#[derive(Clone)]
struct Using(Arc<Project>);

impl PartialEq for Using {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || TagUses::are_alike(&self.0, &other.0)
    }
}

impl AllTags {
    pub fn of(ctx: &egui::Context, view: &View) -> Arc<Self> {
        let project = view.document.project();
        let all = || Self::after_edit(ctx, project);
        Arc::clone(&widgets::memoised(ctx, egui::Id::new("tags of the project"), Same(project.clone()), all))
    }

    /// The same one as before, unless the edit was about tags.
    fn after_edit(ctx: &egui::Context, project: &Arc<Project>) -> Arc<Self> {
        let uses = widgets::memoised(ctx, egui::Id::new("tag uses"), Using(project.clone()), || TagUses::of(project));
        widgets::memoised(ctx, egui::Id::new("all tags"), (Same(uses.clone()), tag_files(project)), || {
            let undeclared = uses.undeclared(project);
            Self { tree: TagTree::new(project, &undeclared), uses, undeclared }
        })
    }

    pub fn is_undeclared(&self, tag: &Tag) -> bool {
        self.undeclared.binary_search_by(|other| other.key().cmp(tag.key())).is_ok()
    }
}

/// The declared tags, `others` and their ancestors, each just before those under it.
pub fn in_order<'a>(project: &'a Project, others: &[Tag]) -> Vec<(Tag, &'a str)> {
    let mut found: HashMap<String, (Tag, &str)> = HashMap::new();
    let declared = project.declared_tags().map(|(tag, comment, _)| (tag, comment));
    for (tag, comment) in declared.chain(others.iter().map(|tag| (tag, ""))) {
        found.insert(tag.key().to_owned(), (tag.clone(), comment));
        for ancestor in successors(tag.parent(), Tag::parent).take(MAX_CHAIN - 1) {
            if found.contains_key(ancestor.key()) {
                break;
            }
            found.insert(ancestor.key().to_owned(), (ancestor, ""));
        }
    }
    let mut tags: Vec<_> = found.into_values().collect();
    // The end of a segment sorts before any letter.
    tags.sort_by_cached_key(|(tag, _)| tag.key().replace('.', "\0"));
    tags
}

#[cfg(test)]
mod tests {
    use gasworks_core::authoring::Bundle;

    use super::*;

    /// Each row's tag, then `+` if it is closed and `?` if it does not match.
    fn listed(search: &str, closed: &[&str]) -> String {
        let bundle = r#"Bundle(format: 1, tags: {"T": (tags: {"a.b.Stun": "", "A-z": "", "a.c": "", "A": ""})})"#;
        let project = Project::from(Bundle::from_ron(bundle).unwrap());
        let rows = TagTree::new(&project, &[]).rows(search, &closed.iter().map(|key| key.to_string()).collect());
        let text = |row: &TagRow| {
            format!(
                "{}{}{}",
                row.tag,
                if row.is_open == Some(false) { "+" } else { "" },
                if row.matches { "" } else { "?" }
            )
        };
        rows.iter().map(text).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn a_tag_stands_just_before_those_under_it_unless_it_is_closed() {
        assert_eq!(listed("", &[]), "A a.b a.b.Stun a.c A-z");
        assert_eq!(listed("", &["a.b"]), "A a.b+ a.c A-z");
        assert_eq!(listed("", &["a", "a.b", "a-z"]), "A+ A-z");
    }

    #[test]
    fn a_search_shows_its_matches_with_their_ancestors_even_if_closed() {
        assert_eq!(listed("stun", &["a"]), "A? a.b? a.b.Stun");
    }
}
