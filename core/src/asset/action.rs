//! The one vocabulary for "then do this".

use super::*;

variants! {
    pub enum Action {
        [ApplyEffect] {
            effect: EffectName,
            by: Role = Role::Source,
            level: Option<Formula> = None,
            set_by_caller: Map<Tag, Formula> = unset(),
            stacks: Formula = Formula::ONE,
            delay: Formula = unset(),
            linked: bool = false => since 2,
            to: Role = Role::Target,
            when: Option<Formula> = None,
        },
        [RemoveEffects] {
            matching: Query,
            stacks: Option<Formula> = None,
            limit: Option<Formula> = None,
            order: RemovalOrder = unset(),
            to: Role = Role::Target,
            when: Option<Formula> = None,
        },
        [AdjustDuration] {
            matching: Query,
            seconds: Formula,
            to: Role = Role::Target,
            when: Option<Formula> = None,
        },
        [Modify] {
            attribute: AttributeName,
            op: Op = unset(),
            magnitude: Formula,
            to: Role = Role::Target,
            when: Option<Formula> = None,
        },
        [SendEvent] { tag: Tag, value: Formula = unset(), to: Role = Role::Target, when: Option<Formula> = None, },
        [PlayCue] { tag: Tag, value: Formula = unset(), to: Role = Role::Target, when: Option<Formula> = None, },
        [AddTag] { tag: Tag, to: Role = Role::Target, when: Option<Formula> = None, },
        [RemoveTag] { tag: Tag, to: Role = Role::Target, when: Option<Formula> = None, },
        [SetLevel] {
            level: Formula,
            ability: Option<AbilityName> = None,
            to: Role = Role::Target,
            when: Option<Formula> = None,
        },
        [Push => since 2] { distance: Formula, seconds: Formula, to: Role = Role::Target, when: Option<Formula> = None, },
        [Activate] {
            ability: Option<AbilityName> = None,
            tag: Option<Tag> = None,
            to: Role = Role::Source,
            when: Option<Formula> = None,
        },
        [Cancel] { tags: Vec<Tag>, to: Role = Role::Source, when: Option<Formula> = None, },
        [Press] { input: Tag, to: Role = Role::Source, when: Option<Formula> = None, },
        [Release] { input: Tag, to: Role = Role::Source, when: Option<Formula> = None, },
        [Despawn => since 2] { to: Role = Role::Source, when: Option<Formula> = None, },
        [SetTarget => since 2] { when: Option<Formula> = None, },
        [Spawn => since 2] {
            actor: ActorName,
            at: Anchor = unset(),
            count: Formula = Formula::ONE,
            spread: Formula = unset(),
            seconds: Option<Formula> = None,
            level: Option<Formula> = None,
            team: Option<Name> = None,
            linked: bool = false,
            when: Option<Formula> = None,
        },
        [Calculate] {
            calculation: CalculationName,
            inputs: Map<Name, Formula> = unset(),
            scoped_modifiers: Vec<ScopedModifier> = unset(),
            when: Option<Formula> = None,
        },
        [Set] { variable: Name, value: Formula, when: Option<Formula> = None, },
        [Reply] { value: Formula, when: Option<Formula> = None, },
        [RemoveSelf] { when: Option<Formula> = None, },
    }
}

choices! {
    pub enum RemovalOrder { Oldest, Newest, Soonest }
}

record! {
    /// Changes what one calculation reads, and nothing else (X4).
    pub struct ScopedModifier {
        of: Role = Role::Source,
        attribute: AttributeName,
        op: Op = unset(),
        magnitude: Formula,
        source_tags: Requirement = unset() => since 2,
        target_tags: Requirement = unset() => since 2,
    }
}

macro_rules! common_fields {
    ($action:expr) => {
        match $action {
            Action::ApplyEffect { to, when, .. }
            | Action::RemoveEffects { to, when, .. }
            | Action::AdjustDuration { to, when, .. }
            | Action::Modify { to, when, .. }
            | Action::SendEvent { to, when, .. }
            | Action::PlayCue { to, when, .. }
            | Action::AddTag { to, when, .. }
            | Action::RemoveTag { to, when, .. }
            | Action::SetLevel { to, when, .. }
            | Action::Push { to, when, .. }
            | Action::Despawn { to, when }
            | Action::Activate { to, when, .. }
            | Action::Cancel { to, when, .. }
            | Action::Press { to, when, .. }
            | Action::Release { to, when, .. } => (Some(to), when),
            Action::Calculate { when, .. }
            | Action::SetTarget { when }
            | Action::Spawn { when, .. }
            | Action::Set { when, .. }
            | Action::Reply { when, .. }
            | Action::RemoveSelf { when } => (None, when),
        }
    };
}

impl Action {
    /// Whom it goes to, if it goes to anyone, and its condition.
    pub fn to_and_when(&self) -> (Option<&Role>, &Option<Formula>) {
        common_fields!(self)
    }

    pub fn to_and_when_mut(&mut self) -> (Option<&mut Role>, &mut Option<Formula>) {
        common_fields!(self)
    }

    /// Applies `effect` to the target, with every other field at its default.
    pub fn apply(effect: EffectName, level: Option<Formula>, set_by_caller: Map<Tag, Formula>) -> Self {
        let (stacks, delay) = (Formula::ONE, unset());
        Self::ApplyEffect {
            effect,
            by: Role::Source,
            level,
            set_by_caller,
            stacks,
            delay,
            linked: false,
            to: Role::Target,
            when: None,
        }
    }
}
