//! Declares tags and attributes in the files where they belong.

use gasworks_core::authoring::*;

use crate::{Item, Project};

impl Project {
    pub fn attribute(&self, name: &Name) -> Option<&Attribute> {
        self.bundle.attributes().find(|(declared, _)| declared.matches(name)).map(|(_, attribute)| attribute)
    }

    /// Also declares the tags that it uses.
    pub fn put_with_tags(&mut self, item: Item) {
        for reference in item.asset.references() {
            if let Referent::Tag(tag) = reference.to {
                self.declare_tag(&tag);
            }
        }
        self.put(item);
    }

    /// Every tag that a tag file declares, with its comment and that file.
    pub fn declared_tags(&self) -> impl Iterator<Item = (&Tag, &str, &Name)> {
        let files = self.bundle.all::<Tags>();
        files.flat_map(|(file, tags)| tags.tags.iter().map(move |(tag, comment)| (tag, comment.as_str(), file)))
    }

    /// The file that declares a tag, or else that of its nearest relatives.
    pub fn home_for_tag(&self, tag: &Tag) -> Name {
        let shared = |other: &Tag| other.key().split('.').zip(tag.key().split('.')).take_while(|(a, b)| a == b).count();
        let home =
            self.declared_tags().max_by_key(|(other, ..)| (other.matches(tag), shared(other))).map(|(.., file)| file);
        let home = home.or_else(|| self.bundle.names(Kind::Tags).next()).cloned();
        home.unwrap_or_else(|| self.free_name(Kind::Tags, "Tags"))
    }

    /// Sets a tag's comment, and declares it if need be.
    pub fn describe_tag(&mut self, tag: &Tag, comment: &str) {
        self.update(self.home_for_tag(tag), |tags: &mut Tags| tags.tags.set(tag.clone(), comment.to_owned()));
    }

    /// What a tag stands for, after its redirects.
    pub fn meant_tag(&self, tag: &Tag) -> Tag {
        Redirects::of(&self.bundle).resolve(tag).unwrap_or_else(|| tag.clone())
    }

    /// Whether what the tag stands for is declared, or a descendant is.
    pub fn declares_tag(&self, tag: &Tag) -> bool {
        let meant = self.meant_tag(tag);
        self.declared_tags().any(|(declared, ..)| declared.is_under(&meant))
    }

    /// Declares what a tag stands for, unless that or a descendant is declared.
    pub fn declare_tag(&mut self, tag: &Tag) {
        if !self.declares_tag(tag) {
            self.describe_tag(&self.meant_tag(tag), "");
        }
    }

    /// Adds an attribute to the first set, unless some set has it.
    pub fn declare_attribute(&mut self, name: &AttributeName, attribute: Attribute) {
        if self.attribute(name).is_none() {
            let first = self.bundle.names(Kind::AttributeSet).next().cloned();
            let set = first.unwrap_or_else(|| self.free_name(Kind::AttributeSet, "Attributes"));
            self.update(set, |set: &mut AttributeSet| set.attributes.set(name.clone(), attribute));
        }
    }
}
