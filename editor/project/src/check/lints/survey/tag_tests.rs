//! Requirements (G3), judged without an actor to try them on.

use super::*;

/// Whether the tag is held, exactly or with its descendants. `None` if that is not known.
pub type Knowledge<'k> = &'k dyn Fn(&Tag, bool) -> Option<bool>;

/// Whether the test passes, if what is known decides that.
pub fn verdict(test: &TagTest, known: Knowledge) -> Option<bool> {
    let decided_by = |parts: &[TagTest], decisive: bool| {
        let mut so_far = Some(!decisive);
        for part in parts {
            match verdict(part, known) {
                Some(passes) if passes == decisive => return Some(decisive),
                Some(_) => {}
                None => so_far = None,
            }
        }
        so_far
    };
    match test {
        TagTest::Has { tag, exact, .. } => known(tag, *exact),
        TagTest::Not(inner) => verdict(inner, known).map(|passes| !passes),
        TagTest::All(parts) => decided_by(parts, false),
        TagTest::Any(parts) => decided_by(parts, true),
    }
}

impl Survey<'_> {
    /// With its tags redirected. A query that does not parse is an error, and is left out.
    pub fn test(&self, Requirement { require, any, ignore, query }: &Requirement) -> TagTest {
        let has = |tag: &Tag| TagTest::Has { tag: tag.clone(), exact: false, span: 0..0 };
        let mut parts: Vec<TagTest> = require.iter().map(has).collect();
        parts.extend((!any.is_empty()).then(|| TagTest::Any(any.iter().map(has).collect())));
        parts.extend(ignore.iter().map(|tag| TagTest::Not(has(tag).into())));
        parts.extend(query.as_ref().and_then(|query| query.parse().ok()));
        let mut test = TagTest::All(parts);
        self.redirect(&mut test);
        test
    }

    fn redirect(&self, test: &mut TagTest) {
        match test {
            TagTest::Has { tag, .. } => *tag = self.tag(tag),
            TagTest::Not(inner) => self.redirect(inner),
            TagTest::All(parts) | TagTest::Any(parts) => parts.iter_mut().for_each(|part| self.redirect(part)),
        }
    }

    pub fn holds(&self, held: &[Tag], wanted: &Tag, exact: bool) -> bool {
        held.iter().map(|tag| self.tag(tag)).any(|tag| if exact { tag.matches(wanted) } else { tag.is_under(wanted) })
    }

    /// For an actor with these tags, and perhaps any others.
    pub fn verdict_with(&self, requirement: &Requirement, held: &[Tag]) -> Option<bool> {
        verdict(&self.test(requirement), &|tag, exact| self.holds(held, tag, exact).then_some(true))
    }

    /// For these tags and no others.
    pub fn passes(&self, requirement: &Requirement, held: &[Tag]) -> bool {
        verdict(&self.test(requirement), &|tag, exact| Some(self.holds(held, tag, exact))) == Some(true)
    }
}
