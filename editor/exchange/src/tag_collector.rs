//! Gathers the tags of a file, and notes those that cannot be tags.

use gasworks_core::authoring::*;
use indexmap::IndexMap;

use crate::Notes;

/// Both go by the tags' keys.
#[derive(Default)]
pub struct TagCollector {
    tags: IndexMap<String, (Tag, String)>,
    redirects: IndexMap<String, (Tag, Tag)>,
}

fn checked(text: &str, place: &str, notes: &mut Notes) -> Option<Tag> {
    let tag = Tag::from(text.trim());
    match tag.flaw() {
        None => return Some(tag),
        Some(_) if tag.is_empty() => notes.left_out(format!("{place}: an empty tag")),
        Some(flaw) => notes.left_out(format!("{place}: `{tag}`, since {flaw}")),
    }
    None
}

impl TagCollector {
    pub fn declare(&mut self, tag: &str, comment: &str, place: &str, notes: &mut Notes) {
        let Some(tag) = checked(tag, place, notes) else { return };
        let (tag, held) = self.tags.entry(tag.key().to_owned()).or_insert((tag, String::new()));
        if held.is_empty() {
            *held = comment.to_owned();
        } else if !comment.is_empty() && held != comment {
            notes.left_out(format!("{place}: a second comment for `{tag}`"));
        }
    }

    pub fn redirect(&mut self, old: &str, new: &str, place: &str, notes: &mut Notes) {
        let Some((old, new)) = checked(old, place, notes).zip(checked(new, place, notes)) else { return };
        let (old, held) = self.redirects.entry(old.key().to_owned()).or_insert((old, new.clone()));
        if !held.matches(&new) {
            notes.left_out(format!("{place}: a second redirect of `{old}`"));
        }
    }

    pub fn finish(self, notes: &mut Notes) -> Tags {
        let mut file = Tags { redirects: self.redirects.into_values().collect(), ..Tags::default() };
        let mut alone = Bundle::default();
        alone.assets.insert(AssetId::new(Kind::Tags, "Tags"), file.clone().into());
        let redirects = Redirects::of(&alone);
        file.redirects.retain(|(old, _)| {
            let has_end = redirects.resolve(old).is_some();
            if !has_end {
                notes.left_out(format!("the redirect of `{old}`, which leads into a loop"));
            }
            has_end
        });
        Tags { tags: self.tags.into_values().collect(), ..file }
    }
}
