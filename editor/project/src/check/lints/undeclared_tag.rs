//! A tag that no tag file declares, which is most often a typing slip.

use std::iter::successors;

use indexmap::IndexMap;

use super::*;

/// So many undeclared tags are no slips.
const MOST_SUGGESTIONS: usize = 200;

pub const CHECKS: &[Check] = &[Check::Project(check)];

/// With their ancestors.
static DECLARED: Index = Index::set(|_, subject, declared| {
    for (tag, _) in subject.written::<Tags>().into_iter().flat_map(|file| file.tags.iter()) {
        for key in lineage(tag) {
            declared.insert(key);
        }
    }
});

/// Each use of an undeclared tag, with a warning that has no suggestion yet.
static USES: Index<(Tag, Warning), Vec<(Tag, Warning)>> =
    Index { entries: uses, summary: |uses| uses.iter().map(|(_, found)| found.clone()).collect() };

fn uses(survey: &Survey, subject: &Surveyed, uses: &mut Entries<(Tag, Warning)>) {
    if subject.id.kind == Kind::Tags {
        return;
    }
    for Reference { path, to, span, .. } in subject.references() {
        if let Referent::Tag(tag) = to
            && let Some(tag) = survey.bundle.redirects().resolve(tag)
            && !survey.has(&DECLARED, tag.key())
            && tag.flaw().is_none()
        {
            let found = warning(subject.id, path.clone(), format!("no tag file declares `{tag}`"));
            uses.add(WHOLE_PROJECT, (tag, Warning { span: span.clone(), ..found }));
        }
    }
}

fn check(survey: &Survey) -> Vec<Warning> {
    let Some(uses) = survey.ask(&USES, WHOLE_PROJECT) else { return Vec::new() };
    let declared = declared_names(survey);
    let (mut warnings, mut suggestions) = (Vec::new(), HashMap::new());
    for (tag, warning) in uses.iter() {
        if suggestions.len() < MOST_SUGGESTIONS {
            suggestions.entry(tag).or_insert_with(|| declared.nearest(tag));
        }
        let suggestion = suggestions.get(tag).copied().flatten().map(str::to_owned);
        warnings.push(Warning { suggestion, ..warning.clone() });
    }
    warnings
}

/// Each declared tag and ancestor once, as it is last spelt.
fn declared_names(survey: &Survey) -> NameList {
    let mut spellings = IndexMap::new();
    for (tag, _) in survey.bundle.all::<Tags>().flat_map(|(_, file)| file.tags.iter()) {
        let ancestors = successors(Some(tag.as_str()), |text| text.rsplit_once('.').map(|(parent, _)| parent));
        spellings.extend(lineage(tag).zip(ancestors));
    }
    spellings.into_values().map(Name::from).collect()
}

pub fn fix(_: &Fixes, warning: &Diagnostic) -> Option<Fix> {
    let warning = warning.clone();
    Some(Fix::new("Declare the tag", move |project| {
        if let Some(tag) = fix::tag_at(project, &warning) {
            project.declare_tag(&tag);
        }
    }))
}
