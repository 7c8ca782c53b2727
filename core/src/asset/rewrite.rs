//! The writing half of the walk: gives the names that it finds new spellings, and its numbers new values.

use super::*;
use crate::formula::{TokenKind, quoted, tokens};

/// One field's text, before and after.
#[derive(Clone, Debug, PartialEq)]
pub struct Rewritten {
    /// As it was before.
    pub path: FieldPath,
    pub old: String,
    pub new: String,
}

/// Why a field cannot take a new name.
#[derive(Clone, Debug, PartialEq)]
pub enum Clash {
    /// Two keys of a map would become this one, and their values differ.
    Values(Name),
    /// A formula would not parse any more.
    Syntax,
}

pub enum Numeric<'v> {
    Plain(&'v mut f64),
    Formula(&'v mut Formula),
}

type NumberVisit<'a> = &'a mut dyn FnMut(&FieldPath, Numeric);

/// Visits every number and formula, those at their defaults too.
pub fn visit_numbers(value: &mut impl Walk, visit: NumberVisit) {
    value.rewrite(&mut Rewriter { on_number: Some(visit), ..Rewriter::new(&|_| None) });
}

pub struct Rewriter<'a> {
    new_name: &'a dyn Fn(&Referent) -> Option<Name>,
    on_number: Option<NumberVisit<'a>>,
    path: FieldPath,
    pub rewritten: Vec<Rewritten>,
    pub clashes: Vec<(FieldPath, Clash)>,
}

impl<'a> Rewriter<'a> {
    /// `new_name` gives `None` for a name that stays.
    pub fn new(new_name: &'a dyn Fn(&Referent) -> Option<Name>) -> Self {
        Self { new_name, on_number: None, path: FieldPath::default(), rewritten: Vec::new(), clashes: Vec::new() }
    }

    #[inline(never)]
    pub(super) fn field(&mut self, segment: impl Into<Segment>, value: &mut impl Walk) {
        self.path.0.push(segment.into());
        value.rewrite(self);
        self.path.0.pop();
    }

    pub(super) fn number(&mut self, number: Numeric) {
        if let Some(visit) = &mut self.on_number {
            visit(&self.path, number);
        }
    }

    fn respelling(&self, referent: &Referent) -> Option<Name> {
        (self.new_name)(referent).filter(|new| new != referent.name())
    }

    fn note(&mut self, old: &str, new: &str) {
        self.rewritten.push(Rewritten { path: self.path.clone(), old: old.to_owned(), new: new.to_owned() });
    }

    pub(super) fn name(&mut self, referent: &Referent, name: &mut Name) {
        if let Some(new) = self.respelling(referent) {
            self.note(name.as_str(), new.as_str());
            *name = new;
        }
    }

    /// A formula or a query with only its names replaced, if any is. `read` makes the field's value of a text.
    pub(super) fn text<T: Walk>(&mut self, old: &str, read: impl Fn(&str) -> T) -> Option<T> {
        let mut references = read(old).references();
        references.sort_by_key(|reference| reference.span.as_ref().map(|span| span.start));
        let mut new = old.to_owned();
        for Reference { to, span, .. } in references.iter().rev() {
            let (Some(name), Some(span)) = (self.respelling(to), span.clone()) else { continue };
            let name = quoted(name.as_str());
            if let Referent::Attribute(_) = to {
                // The span of a read takes in its `who`, and any brackets round it.
                let (word, who) = tokens(&old[span.clone()]).find_map(|token| match token.kind {
                    TokenKind::Word(word) => Some((token.span, quoted(word.split_once('.')?.0))),
                    _ => None,
                })?;
                new.replace_range(span.start + word.start..span.start + word.end, &format!("{who}.{name}"));
            } else {
                new.replace_range(span, &name);
            }
        }
        let value = (new != old).then(|| read(&new))?;
        if value.references().len() != references.len() {
            self.clashes.push((self.path.clone(), Clash::Syntax));
        }
        self.note(old, &new);
        Some(value)
    }

    /// Leaves out the items that have come to repeat another. What was listed twice before stays so.
    pub(super) fn list<T: Walk + Clone>(&mut self, items: &mut Vec<T>) {
        let (before, noted) = (items.clone(), self.rewritten.len());
        items.iter_mut().enumerate().for_each(|(index, item)| self.field(index, item));
        if self.rewritten.len() > noted {
            for later in (0..items.len()).rev() {
                if (0..later).any(|first| items[first].repeats(&items[later]) && !before[first].repeats(&before[later]))
                {
                    items.remove(later);
                }
            }
        }
    }

    /// An entry whose key has become another's gives way to that one.
    pub(super) fn map<K: Named + Walk, V: Walk + PartialEq>(&mut self, map: &mut Map<K, V>) {
        let mut renamed = Vec::new();
        for (index, (key, value)) in map.iter_mut().enumerate() {
            let old = key.name().clone();
            self.field(&old, key);
            self.field(&old, value);
            renamed.extend((*key.name() != old).then_some((index, old)));
        }
        for (index, old) in renamed.into_iter().rev() {
            let key = map[index].0.name().clone();
            let is_rival = |other: &usize| {
                let held = map[*other].0.name();
                // Keys that differed only in case were one name already, but may not be written alike.
                *other != index && (*held == key || (held.matches(&key) && !old.matches(&key)))
            };
            let Some(other) = (0..map.len()).find(is_rival) else { continue };
            let (_, value) = map.remove(index);
            let kept = &mut map[other - usize::from(other > index)].1;
            if *kept != value && !kept.absorb(&value) {
                self.clashes.push((self.path.clone(), Clash::Values(key)));
            }
        }
    }
}
