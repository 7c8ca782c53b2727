//! How an actor chooses its target, and how it walks (P9, P10).

use super::code::Code;
use super::*;
use crate::asset::{Movement, Retarget, Side};

#[derive(Debug)]
pub(crate) struct RetargetDef {
    pub site: SiteId,
    pub side: Side,
    pub tags: RequirementDef,
    pub order_by: Option<Code>,
    pub is_always: bool,
}

#[derive(Debug)]
pub(crate) struct MovementDef {
    pub speed: Code,
    pub approach: Option<Code>,
    pub retreat: Code,
}

impl Compiler<'_> {
    pub(super) fn retarget(&mut self, Retarget { side, tags, order_by, always }: &Retarget) -> RetargetDef {
        RetargetDef {
            site: self.site(None),
            side: *side,
            tags: self.requirement("tags", tags),
            order_by: self.optional("order_by", order_by),
            is_always: *always,
        }
    }

    pub(super) fn movement(&mut self, Movement { speed, approach, retreat }: &Movement) -> MovementDef {
        MovementDef {
            speed: self.live_formula("speed", speed, "a walker's speed"),
            approach: self.optional("approach", approach),
            retreat: self.formula("retreat", retreat),
        }
    }
}
