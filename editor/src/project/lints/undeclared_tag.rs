//! A tag that no tag file declares, which is most often a typing slip.

use std::collections::HashMap;
use std::iter::successors;

use indexmap::IndexMap;

use super::*;

pub fn check(project: &Project) -> Vec<Diagnostic> {
    let with_ancestors =
        project.declared_tags().flat_map(|(tag, ..)| successors(Some(tag.clone()), Tag::parent).take(MAX_CHAIN));
    let declared: IndexMap<String, Tag> = with_ancestors.map(|tag| (tag.key().to_owned(), tag)).collect();
    let redirects = Redirects::of(&project.bundle);
    let mut suggestions = HashMap::new();
    let mut warnings = Vec::new();
    for (id, asset) in project.bundle.assets.iter().filter(|(id, _)| id.kind != Kind::Tags) {
        for Reference { path, to, span, within: _ } in asset.references() {
            let Referent::Tag(tag) = to else { continue };
            let Some(tag) =
                redirects.resolve(&tag).filter(|tag| tag.flaw().is_none() && !declared.contains_key(tag.key()))
            else {
                continue;
            };
            let near = suggestions
                .entry(tag.clone())
                .or_insert_with(|| nearest(tag.as_str(), declared.values().map(|tag| tag.as_str())));
            let found = warning(DiagnosticCode::UndeclaredTag, id, path, format!("no tag file declares `{tag}`"));
            warnings.push(Diagnostic { span, suggestion: near.map(str::to_owned), ..found });
        }
    }
    warnings
}
