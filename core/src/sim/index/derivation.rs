//! A derived attribute: one whose only modifier adds simple arithmetic on other attributes.

use super::Modifier;
use crate::library::code::{Binary, Body, Operand, ShortForm, Who};
use crate::library::{AttributeId, Library, SiteId};
use crate::sim::ids::SlotId;

/// The modifier's [`ShortForm`], with what it reads already looked up.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Derivation {
    pub first: SlotId,
    pub second: Option<(Binary, SlotId)>,
    pub then: Option<(Binary, f64)>,
    pub site: SiteId,
}

impl Derivation {
    /// For a modifier that its entry's stacks do not scale.
    #[inline]
    pub fn of(library: &Library, modifier: &Modifier, slot: impl Fn(Who, AttributeId) -> SlotId) -> Option<Self> {
        if !modifier.is_live || !modifier.is_plain_addition() {
            return None;
        }
        let magnitude = &modifier.definition(library).magnitude;
        let Body::Program(program) = &magnitude.body else { return None };
        let ShortForm { first, second, then } = program.short_form?;
        let find = |operand| match operand {
            Operand::Attribute(who, attribute) => Some(slot(who, attribute)),
            Operand::Local(_) | Operand::Value | Operand::Level | Operand::Reply => None,
        };
        let second = match second {
            Some((binary, operand)) => Some((binary, find(operand)?)),
            None => None,
        };
        Some(Self { first: find(first)?, second, then, site: magnitude.site })
    }
}
