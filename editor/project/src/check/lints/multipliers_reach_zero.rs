//! Additive multipliers whose cuts add up to the whole value: two 50% slows stop the target dead (V2, V3, V5).

use super::*;

/// Ten cuts of 10% fall short of 1 only by rounding.
const WHOLE: f64 = 1.0 - 1e-9;

/// What one modifier takes off its channel's multiplier.
struct Cut<'s> {
    effect: &'s WholeEffect<'s>,
    row: usize,
    modifier: &'s Modifier,
    each_stack: f64,
    /// At the stack limit.
    most: f64,
}

impl<'s> Cut<'s> {
    fn all(survey: &Survey, effect: &'s WholeEffect<'s>) -> Vec<Self> {
        effect.lasting_modifiers().filter_map(|(row, _)| Self::new(survey, effect, row)).collect()
    }

    /// A multiplier of 0 is meant to leave nothing.
    fn new(survey: &Survey, effect: &'s WholeEffect<'s>, row: usize) -> Option<Self> {
        let modifier = &effect.modifiers[row];
        if modifier.op != Op::MultiplyAdditive || is_gated(modifier) {
            return None;
        }
        let each_stack = 1.0 - Estimate::of(survey.bundle, &modifier.magnitude)?.most;
        let stacks = match effect.stacking.as_ref().filter(|stacking| stacking.scale) {
            None => 1.0,
            Some(Stacking { limit: None, .. }) => f64::INFINITY,
            Some(Stacking { limit: Some(limit), .. }) => {
                Estimate::of(survey.bundle, limit).map_or(1.0, |limit| limit.least.round().max(1.0))
            }
        };
        let cut = Self { effect, row, modifier, each_stack, most: each_stack * stacks };
        (each_stack > 0.0 && each_stack < 1.0).then_some(cut)
    }

    fn adds_to(&self, survey: &Survey, other: &Cut) -> bool {
        let groups = self.modifier.group.as_ref().zip(other.modifier.group.as_ref());
        let is_one_entry = self.effect.id == other.effect.id && self.row != other.row;
        self.most + other.most >= WHOLE
            && groups.is_none_or(|(one, other)| !one.matches(other))
            && (is_one_entry || survey.can_overlap(self.effect, other.effect))
    }

    /// An infinite effect is most often applied once, by whatever also takes it off.
    fn can_come_twice(&self) -> bool {
        self.effect.duration.length().is_some()
            && self.effect.stacking.as_ref().is_none_or(|stacking| stacking.by == StackBy::Source)
    }
}

pub const CHECKS: &[Check] = &[Check::HarmfulFields(find)];

/// The deepest cuts in each channel, as an effect and a row. An entry is a row and what it takes at most.
static DEEPEST: Index<(usize, f64), Vec<(Name, usize)>> = Index {
    entries: |survey, subject, cuts| {
        let Some(effect) = &subject.effect else { return };
        for cut in Cut::all(survey, effect) {
            // One that gets there alone has its own warning, and would otherwise give one to all the rest.
            if cut.most < WHOLE && !survey.is_template(effect) {
                cuts.add(&channel_key(cut.modifier), (cut.row, cut.most));
            }
        }
    },
    summary: |cuts| {
        let mut cuts = Vec::from_iter(cuts);
        cuts.sort_by(|(_, (_, one)), (_, (_, other))| other.total_cmp(one));
        cuts.into_iter().take(MOST_RIVALS).map(|(id, (row, _))| (id.name.clone(), *row)).collect()
    },
};

fn find(survey: &Survey, effect: &WholeEffect) -> Vec<Finding> {
    let finding = |cut: Cut| {
        let together = if cut.most >= WHOLE {
            format!("{} stacks of this", number((WHOLE / cut.each_stack).ceil()))
        } else if cut.can_come_twice() && cut.adds_to(survey, &cut) {
            "two of this effect".to_owned()
        } else {
            let deepest = survey.ask(&DEEPEST, &channel_key(cut.modifier))?;
            let rivals = deepest.iter().filter_map(|(name, row)| Cut::new(survey, survey.effect(name)?, *row));
            let mut others = rivals.filter(|other| (other.effect.id, other.row) != (effect.id, cut.row));
            format!("this and `{}`", others.find(|other| cut.adds_to(survey, other))?.effect.id.name)
        };
        let attribute = &cut.modifier.attribute;
        let message = format!("additive multipliers add up, so {together} take all of `{attribute}` away");
        Some((modifier_path(cut.row, "op"), message))
    };
    Cut::all(survey, effect).into_iter().filter_map(finding).collect()
}

pub fn fix(fixes: &Fixes, warning: &Diagnostic) -> Option<Fix> {
    fixes.in_modifier(warning, |modifier| {
        // A group holds only modifiers with the same op (V3).
        let is_safe = modifier.op == Op::MultiplyAdditive && modifier.group.is_none();
        modifier.op = Op::MultiplyCompound;
        is_safe.then(|| "Make it compound".into())
    })
}
