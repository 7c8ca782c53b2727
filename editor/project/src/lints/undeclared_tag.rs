//! A tag that no tag file declares, which is most often a typing slip.

use std::iter::successors;

use indexmap::IndexMap;

use super::*;

/// Each suggestion reads every declared tag, and so many undeclared ones are no slips.
const MOST_SUGGESTIONS: usize = 200;

pub fn check(survey: &Survey) -> Vec<Warning> {
    let with_ancestors =
        survey.project.declared_tags().flat_map(|(tag, ..)| successors(Some(tag.clone()), Tag::parent).take(MAX_CHAIN));
    let declared: IndexMap<String, Tag> = with_ancestors.map(|tag| (tag.key().to_owned(), tag)).collect();
    let mut suggestions = HashMap::new();
    let mut warnings = Vec::new();
    for (id, Reference { path, to, span, .. }) in survey.all_references().filter(|(id, _)| id.kind != Kind::Tags) {
        let Referent::Tag(tag) = to else { continue };
        let Some(tag) =
            survey.redirects.resolve(tag).filter(|tag| !declared.contains_key(tag.key()) && tag.flaw().is_none())
        else {
            continue;
        };
        let candidates = declared.values().take(if suggestions.len() < MOST_SUGGESTIONS { usize::MAX } else { 0 });
        let near =
            suggestions.entry(tag.clone()).or_insert_with(|| nearest(tag.as_str(), candidates.map(|tag| tag.as_str())));
        let found = warning(id, path.clone(), format!("no tag file declares `{tag}`"));
        warnings.push(Warning { span: span.clone(), suggestion: near.map(str::to_owned), ..found });
    }
    warnings
}

pub fn fix(_: &Project, warning: &Diagnostic) -> Option<Fix> {
    let warning = warning.clone();
    Some(Fix::new("Declare the tag", move |project| {
        if let Some(tag) = fix::tag_at(project, &warning) {
            project.declare_tag(&tag);
        }
    }))
}
