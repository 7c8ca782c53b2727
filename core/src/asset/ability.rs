use std::collections::{HashMap, HashSet};

use super::*;

record! {
    pub struct Ability {
        description: String = unset(),
        allow: Vec<Name> = unset(),
        data: Map<Name, String> = unset(),
        tags: Vec<Tag> = unset(),
        cancel_tags: Vec<Tag> = unset(),
        block_tags: Vec<Tag> = unset(),
        owned_tags: Vec<Tag> = unset(),
        activation: Requirement = unset(),
        target_tags: Requirement = unset(),
        condition: Option<Formula> = None,
        cost: Option<EffectName> = None,
        cooldown: Option<EffectName> = None,
        charges: Formula = Formula::ONE,
        recharge: Recharge = unset() => since 2,
        buffer: Formula = unset() => since 2,
        range: Option<Formula> = None => since 2,
        set_by_caller: Map<Tag, Formula> = unset(),
        triggers: Vec<Trigger> = unset(),
        instancing: Instancing = unset(),
        retrigger: bool = false,
        net_policy: NetPolicy = unset(),
        variables: Map<Name, Number> = unset(),
        start: Pin = unset(),
        nodes: Map<Name, Node> = unset(),
        on_end: Vec<Action> = unset(),
        ui: Ui = unset(),
        layout: Layout = unset(),
        comment_boxes: Vec<CommentBox> = unset() => since 2,
    }
}

impl Ability {
    /// The indices of the nodes that some wire leads to from the start. No other ever runs.
    pub fn reachable(&self) -> HashSet<usize> {
        // Of two nodes with one name, wires lead to the first.
        let indices: HashMap<&str, usize> =
            self.nodes.iter().enumerate().rev().map(|(index, (name, _))| (name.key(), index)).collect();
        let (mut reached, mut pending) = (HashSet::new(), Vec::from_iter(&self.start));
        while let Some(name) = pending.pop() {
            if let Some(&index) = indices.get(name.key())
                && reached.insert(index)
            {
                pending.extend(self.nodes[index].1.pins().into_iter().flatten());
            }
        }
        reached
    }

    /// The [reachable](Self::reachable) nodes, as they are listed.
    pub fn wired_nodes(&self) -> impl Iterator<Item = &(Name, Node)> {
        let reachable = self.reachable();
        self.nodes.iter().enumerate().filter(move |(index, _)| reachable.contains(index)).map(|(_, node)| node)
    }
}

/// The nodes that an output pin runs, in order.
pub type Pin = Vec<Name>;

cases! {
    pub enum Trigger {
        Event(Tag),
        TagAdded(Tag),
        TagPresent(Tag),
        Granted,
    }
}

impl Walk for Trigger {
    fn walk(&self, walker: &mut Walker) {
        match self {
            Self::Event(tag) | Self::TagAdded(tag) | Self::TagPresent(tag) => tag.walk(walker),
            Self::Granted => {}
        }
    }

    fn rewrite(&mut self, rewriter: &mut Rewriter) {
        match self {
            Self::Event(tag) | Self::TagAdded(tag) | Self::TagPresent(tag) => tag.rewrite(rewriter),
            Self::Granted => {}
        }
    }

    fn repeats(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Event(one), Self::Event(other))
            | (Self::TagAdded(one), Self::TagAdded(other))
            | (Self::TagPresent(one), Self::TagPresent(other)) => one.matches(other),
            _ => false,
        }
    }
}

choices! {
    pub enum Instancing { PerActor, PerExecution, NonInstanced }
}

choices! {
    pub enum Recharge { Together, InTurn }
}

choices! {
    pub enum NetPolicy { LocalPredicted, LocalOnly, ServerInitiated, ServerOnly }
}

variants! {
    pub enum Node {
        bare End,
        [Commit] { only: Option<CommitPart> = None, then: Pin = unset(), failed: Pin = unset(), },
        [Do] { actions: Vec<Action>, then: Pin = unset(), },
        [Branch] { condition: Formula, then: Pin = unset(), otherwise: Pin = unset(), },
        [Delay] { seconds: Formula, then: Pin = unset(), },
        [Repeat] { times: Option<Formula> = None, every: Formula, each: Pin = unset(), then: Pin = unset(), },
        [Montage] {
            name: String = unset(),
            seconds: Formula,
            rate: Formula = Formula::ONE,
            notifies: Vec<Notify> = unset(),
            windows: Vec<Window> = unset(),
            then: Pin = unset(),
            interrupted: Pin = unset(),
        },
        [WaitEvent] {
            tag: Tag,
            once: bool = true,
            timeout: Option<Formula> = None,
            then: Pin = unset(),
            timed_out: Pin = unset(),
        },
        [WaitInput] {
            edge: Edge = unset(),
            input: Option<Tag> = None,
            timeout: Option<Formula> = None,
            then: Pin = unset(),
            timed_out: Pin = unset(),
        },
        [WaitUntil] {
            condition: Formula,
            timeout: Option<Formula> = None,
            then: Pin = unset(),
            timed_out: Pin = unset(),
        },
        [WaitAttribute] { attribute: AttributeName, once: bool = true, then: Pin = unset(), },
        [Targets] {
            shape: Shape = unset(),
            side: Side = unset(),
            tags: Requirement = unset(),
            r#where: Option<Formula> = None => since 2,
            order_by: Option<Formula> = None => since 2,
            fresh: bool = false => since 2,
            limit: Option<Formula> = None,
            each: Pin = unset(),
            then: Pin = unset(),
        },
        [Dash] { distance: Formula, seconds: Formula, then: Pin = unset(), },
        [WeaponTrace] {
            reach: Formula,
            radius: Formula = Formula::Constant(5.0),
            from: Number = Number(-60.0),
            until: Number = Number(60.0),
            seconds: Formula,
            substeps: u32 = 4,
            side: Side = unset(),
            tags: Requirement = unset(),
            each: Pin = unset(),
            then: Pin = unset(),
        },
        [Projectile] {
            speed: Formula,
            range: Formula,
            radius: Formula = Formula::Constant(10.0),
            count: Formula = Formula::ONE => since 2,
            spread: Formula = unset() => since 2,
            overlap: bool = true => since 2,
            pierce: Formula = unset() => since 2,
            bounces: Formula = unset() => since 2,
            homing: bool = false => since 2,
            from: LaunchFrom = unset(),
            side: Side = unset(),
            tags: Requirement = unset(),
            actions: Vec<Action>,
            then: Pin = unset(),
        },
    }
}

impl Node {
    fn pins(&self) -> Vec<&Pin> {
        match self {
            Self::End => Vec::new(),
            Self::Do { then, .. }
            | Self::Delay { then, .. }
            | Self::WaitAttribute { then, .. }
            | Self::Dash { then, .. }
            | Self::Projectile { then, .. } => vec![then],
            Self::Commit { then, failed: other, .. }
            | Self::Branch { then, otherwise: other, .. }
            | Self::Repeat { then, each: other, .. }
            | Self::Targets { then, each: other, .. }
            | Self::WeaponTrace { then, each: other, .. }
            | Self::WaitEvent { then, timed_out: other, .. }
            | Self::WaitInput { then, timed_out: other, .. }
            | Self::WaitUntil { then, timed_out: other, .. } => vec![then, other],
            Self::Montage { notifies, then, interrupted, .. } => {
                notifies.iter().map(|notify| &notify.then).chain([then, interrupted]).collect()
            }
        }
    }
}

choices! {
    pub enum CommitPart { Cost, Cooldown }
}

choices! {
    pub enum Edge { Press, Release }
}

variants! {
    pub enum Shape {
        bare Everyone,
        [Circle] { radius: Formula, around: Anchor = unset(), },
        [Sweep] { length: Formula,
            radius: Formula,
        },
        [Cone => since 2] {
            radius: Formula,
            degrees: Formula,
        },
    }
}

#[expect(clippy::derivable_impls, reason = "`variants!` takes no attribute on a bare variant")]
impl Default for Shape {
    fn default() -> Self {
        Self::Everyone
    }
}

choices! {
    /// A place: where an actor stands, or the point (P7).
    pub enum Anchor { Source, Target, Other, Point => since 2 }
}

impl Anchor {
    /// `None` for the point.
    pub fn role(self) -> Option<Role> {
        match self {
            Self::Source => Some(Role::Source),
            Self::Target => Some(Role::Target),
            Self::Other => Some(Role::Other),
            Self::Point => None,
        }
    }
}

choices! {
    pub enum LaunchFrom { Source, Target => since 2 }
}

choices! {
    pub enum Side { Enemies, Allies, All }
}

record! {
    pub struct Notify {
        at: Number,
        tag: Option<Tag> = None,
        then: Pin = unset(),
    }
}

record! {
    pub struct Window {
        from: Number,
        until: Number,
        tag: Tag,
    }
}
