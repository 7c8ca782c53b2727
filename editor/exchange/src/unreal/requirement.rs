//! Unreal's tag requirements, tag queries and effect queries.
//!
//! A tag query is a dictionary of tags and a stream of bytes: a version, whether there is an expression, and then the
//! expression as its kind, a count, and that many places in the dictionary or expressions.

use gasworks_core::authoring::*;

use super::linker::Linker;
use super::tree::Value;

const ANY_TAG: u8 = 1;
const ALL_TAGS: u8 = 2;
const NO_TAG: u8 = 3;
const ANY_OF: u8 = 4;
const ALL_OF: u8 = 5;
const NONE_OF: u8 = 6;
const ANY_EXACT_TAG: u8 = 7;
const ALL_EXACT_TAGS: u8 = 8;

enum Test {
    /// An empty list decides by itself, and a query's text has no word for that.
    Always(bool),
    Text {
        text: String,
        is_compound: bool,
    },
}

fn decode(tokens: &mut impl Iterator<Item = u8>, dictionary: &[Tag], depth: usize) -> Option<Test> {
    let (kind, count) = (tokens.next().filter(|_| depth < MAX_CHAIN / 2)?, tokens.next()?);
    let needs_all = matches!(kind, ALL_TAGS | ALL_OF | ALL_EXACT_TAGS);
    let (mut parts, mut is_decided) = (Vec::new(), false);
    for _ in 0..count {
        let mut tag = || Some(quoted(dictionary.get(usize::from(tokens.next()?))?.as_str()));
        match kind {
            ANY_TAG | ALL_TAGS | NO_TAG => parts.push((tag()?, false)),
            ANY_EXACT_TAG | ALL_EXACT_TAGS => parts.push((format!("exact({})", tag()?), false)),
            ANY_OF | ALL_OF | NONE_OF => match decode(tokens, dictionary, depth + 1)? {
                Test::Always(holds) => is_decided |= holds != needs_all,
                Test::Text { text, is_compound } => parts.push((text, is_compound)),
            },
            _ => return None,
        }
    }
    let is_negated = matches!(kind, NO_TAG | NONE_OF);
    if is_decided || parts.is_empty() {
        return Some(Test::Always((is_decided != needs_all) != is_negated));
    }
    let bracketed =
        |(text, is_compound): &(String, bool)| if *is_compound { format!("({text})") } else { text.clone() };
    let whole = match &parts[..] {
        [only] => only.clone(),
        _ => (parts.iter().map(bracketed).collect::<Vec<_>>().join(if needs_all { " && " } else { " || " }), true),
    };
    let (text, is_compound) = if is_negated { (format!("!{}", bracketed(&whole)), false) } else { whole };
    Some(Test::Text { text, is_compound })
}

impl Linker<'_> {
    fn tag_query(&mut self, query: &Value) -> Option<TagQuery> {
        let dictionary = self.tags(query.get("TagDictionary"));
        let mut tokens = query.get("QueryTokenStream").items().iter().map_while(|token| token.text().parse().ok());
        tokens.nth(1).filter(|has_expression| *has_expression != 0)?;
        let is_whole = dictionary.len() == query.get("TagDictionary").items().len();
        match decode(&mut tokens, &dictionary, 0).filter(|_| is_whole) {
            Some(Test::Text { text, .. }) => return Some(TagQuery(text)),
            Some(Test::Always(true)) => {}
            Some(Test::Always(false)) => self.notes.left_out("a tag query that nothing can meet"),
            None => self.notes.left_out("a tag query that cannot be read"),
        }
        None
    }

    /// Changes only the members that are written.
    pub(super) fn update_requirement(&mut self, written: &Value, requirement: &mut Requirement) {
        for (key, tags) in [("RequireTags", &mut requirement.require), ("IgnoreTags", &mut requirement.ignore)] {
            if let Some(container) = written.given(key) {
                *tags = self.tags(container);
            }
        }
        if let Some(query) = written.given("TagQuery") {
            requirement.query = self.tag_query(query);
        }
    }

    pub(super) fn requirement(&mut self, written: &Value) -> Requirement {
        let mut requirement = Requirement::default();
        self.update_requirement(written, &mut requirement);
        requirement
    }

    /// `None` for an empty one, which Unreal passes over.
    pub(super) fn effect_query(&mut self, written: &Value) -> Option<Query> {
        let mut meeting = |keys: &[&str]| {
            let texts: Vec<_> = keys.iter().filter_map(|key| self.tag_query(written.get(key))).collect();
            let query = texts.into_iter().reduce(|first, next| TagQuery(format!("({}) && ({})", first.0, next.0)));
            Requirement { query, ..Requirement::default() }
        };
        let query = Query {
            asset_tags: meeting(&["EffectTagQuery"]),
            owning_tags: meeting(&["OwningTagQuery"]),
            source_tags: meeting(&["SourceTagQuery", "SourceAggregateTagQuery"]),
            effect: written.get("EffectDefinition").object().map(|path| self.effect(&path)),
            modifies: self.attribute(written.get("ModifyingAttribute")),
            from: None,
        };
        if !written.get("EffectSource").is_blank() {
            self.notes.left_out("the `EffectSource` of an effect query");
        }
        Some(query).filter(|query| !query.is_empty())
    }
}

fn encode(test: &TagTest, dictionary: &mut Vec<Tag>, tokens: &mut Vec<usize>) {
    let (kind, parts) = match test {
        TagTest::Has { tag, exact, .. } => {
            tokens.extend([if *exact { ANY_EXACT_TAG } else { ANY_TAG }.into(), 1, dictionary.len()]);
            return dictionary.push(tag.clone());
        }
        TagTest::Not(inner) => (NONE_OF, std::slice::from_ref(&**inner)),
        TagTest::All(parts) => (ALL_OF, &parts[..]),
        TagTest::Any(parts) => (ANY_OF, &parts[..]),
    };
    tokens.extend([kind.into(), parts.len()]);
    parts.iter().for_each(|part| encode(part, dictionary, tokens));
}

/// `None` if its query does not parse, or is too long for Unreal.
pub fn written(Requirement { require, any, ignore, query }: &Requirement) -> Option<Value> {
    let list =
        |tags: &[Tag]| Value::List(tags.iter().map(|tag| Value::of([("TagName", Value::written(tag))])).collect());
    let container =
        |tags: &[Tag]| if tags.is_empty() { Value::Absent } else { Value::of([("GameplayTags", list(tags))]) };
    let any = any.iter().map(|tag| TagTest::Has { tag: tag.clone(), exact: false, span: 0..0 });
    let any = Some(any.collect::<Vec<_>>()).filter(|any| !any.is_empty()).map(TagTest::Any);
    let query = query.as_ref().filter(|query| !query.is_blank()).map(TagQuery::parse).transpose().ok()?;
    let (mut dictionary, mut tokens) = (Vec::new(), vec![0, 1]);
    let test = any.into_iter().chain(query).reduce(|any, query| TagTest::All(vec![any, query]));
    test.iter().for_each(|test| encode(test, &mut dictionary, &mut tokens));
    let tokens = tokens.into_iter().map(|token| u8::try_from(token).ok().map(Value::written)).collect::<Option<_>>()?;
    let query =
        test.map(|_| Value::of([("TagDictionary", list(&dictionary)), ("QueryTokenStream", Value::List(tokens))]));
    Some(Value::of([
        ("RequireTags", container(require)),
        ("IgnoreTags", container(ignore)),
        ("TagQuery", query.unwrap_or_default()),
    ]))
}
