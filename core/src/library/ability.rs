use super::code::{Code, Who};
use super::scope::position;
use super::*;
use crate::asset::*;
use crate::formula::Formula;

#[derive(Debug)]
pub(crate) struct AbilityDef {
    pub site: SiteId,
    pub tags: Vec<TagId>,
    pub cancel_tags: Vec<TagId>,
    pub block_tags: Vec<TagId>,
    pub owned_tags: Vec<TagId>,
    pub activation: RequirementDef,
    pub target_tags: RequirementDef,
    pub condition: Option<Code>,
    pub cost: Option<EffectId>,
    pub cooldown: Option<EffectId>,
    pub charges: Code,
    /// What `charges` follows on the owner, if it reads nothing else. It is set when the library is linked.
    pub charges_follow: Vec<Signal>,
    pub recharges_in_turn: bool,
    /// `None` where attempts never wait.
    pub buffer: Option<BufferDef>,
    pub range: Option<Code>,
    pub set_by_caller: Vec<(TagId, Code)>,
    pub triggers: Vec<TriggerDef>,
    pub is_per_actor: bool,
    pub retrigger: bool,
    pub net_policy: NetPolicy,
    pub variables: Vec<f64>,
    pub start: Wires,
    pub nodes: Vec<NodeDef>,
    pub on_end: Vec<ActionDef>,
    pub placeholders: Vec<Code>,
}

/// How long an attempt that would fail may wait, and what it waits for (L5).
#[derive(Debug)]
pub(crate) struct BufferDef {
    pub seconds: Code,
    /// All after which a check may come out otherwise. This and the next are set when the library is linked.
    pub signals: Vec<(Who, Signal)>,
    /// A check reads something that moves with no signal, such as the time.
    pub is_unsteady: bool,
}

pub(crate) type Wires = Vec<Wire>;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Wire {
    /// Among its ability's nodes.
    pub to: u32,
    pub site: SiteId,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum TriggerDef {
    Event(TagId),
    TagAdded(TagId),
    TagPresent(TagId),
    Granted,
}

#[derive(Debug)]
pub(crate) struct NodeDef {
    pub site: SiteId,
    pub task: Task,
    pub then: Wires,
    /// The node's other pin: `failed`, `otherwise`, `each`, `interrupted` or `timed_out`.
    pub other: Wires,
    pub timeout: Option<Code>,
    /// The signals after which its wait is looked at again: those of its condition, or of its live lengths. Set when
    /// the library is linked.
    pub follows: Vec<(Who, Signal)>,
}

#[derive(Debug, strum::IntoStaticStr)]
#[repr(u8)]
pub(crate) enum Task {
    End,
    Commit(Option<CommitPart>),
    Do(Vec<ActionDef>),
    Branch(Code),
    Delay(Code),
    Repeat {
        times: Option<Code>,
        every: Code,
    },
    Montage {
        name: Arc<str>,
        seconds: Code,
        rate: Code,
        marks: Vec<(f64, Mark)>,
    },
    WaitEvent {
        tag: TagId,
        once: bool,
    },
    WaitInput {
        edge: Edge,
        input: Option<TagId>,
    },
    WaitUntil(Code),
    WaitAttribute {
        attribute: AttributeId,
        once: bool,
    },
    Targets(Box<TargetsDef>),
    Dash {
        distance: Code,
        seconds: Code,
    },
    WeaponTrace {
        reach: Code,
        radius: Code,
        from: f64,
        until: f64,
        seconds: Code,
        substeps: u32,
        side: Side,
        tags: RequirementDef,
    },
    Projectile(Box<ProjectileDef>),
}

#[derive(Debug)]
pub(crate) struct TargetsDef {
    pub shape: ShapeDef,
    pub side: Side,
    pub tags: RequirementDef,
    pub r#where: Option<Code>,
    pub order_by: Option<Code>,
    pub is_fresh: bool,
    pub limit: Option<Code>,
}

#[derive(Debug)]
pub(crate) struct ProjectileDef {
    pub speed: Code,
    pub range: Code,
    pub radius: Code,
    /// `None` for a single one.
    pub fan: Option<FanDef>,
    /// Its `pierce` and its `bounces`, unless it is a plain shot as format 1 has them. That keeps its flow's `index` (P13).
    pub further_hits: Option<(Code, Code)>,
    pub is_homing: bool,
    pub starts_at_target: bool,
    pub side: Side,
    pub tags: RequirementDef,
    pub actions: Vec<ActionDef>,
}

#[derive(Debug)]
pub(crate) struct FanDef {
    pub count: Code,
    pub spread: Code,
    pub overlaps: bool,
}

impl Task {
    /// The formulas that are kept up to date while a flow waits here.
    pub(super) fn live_formulas(&self) -> impl Iterator<Item = &Code> {
        let formulas = match self {
            Self::WaitUntil(condition) => [Some(condition), None],
            Self::Delay(length) | Self::Repeat { every: length, .. } => [length.is_live.then_some(length), None],
            Self::Montage { seconds, rate, .. } => [seconds, rate].map(|length| length.is_live.then_some(length)),
            _ => [None, None],
        };
        formulas.into_iter().flatten()
    }
}

#[derive(Debug)]
pub(crate) enum ShapeDef {
    Everyone,
    /// With no actor to be round, it is round the point.
    Circle {
        radius: Code,
        around: Option<Who>,
    },
    Cone {
        radius: Code,
        degrees: Code,
    },
    Sweep {
        length: Code,
        radius: Code,
    },
}

/// Something that happens partway through a montage.
#[derive(Debug, strum::IntoStaticStr)]
pub(crate) enum Mark {
    Close(TagId),
    Open(TagId),
    Notify(Option<TagId>, Wires),
}

impl Mark {
    pub fn is_notify(&self, tag: Option<TagId>) -> bool {
        tag.is_some() && matches!(self, Self::Notify(own, _) if *own == tag)
    }
}

/// What is wrong in the nodes that no wire leads to. None of it stops anything, so [`errors`] leaves it out.
pub fn unreachable_errors(bundle: &TrackedBundle, id: &AssetId, ability: &Ability) -> Vec<Diagnostic> {
    let mut compiler = Compiler::new(bundle);
    compiler.within(id.clone(), |this| this.ability_def(ability));
    compiler.unreachable_errors
}

impl Compiler<'_> {
    pub(super) fn ability_def(&mut self, ability: &Ability) -> AbilityDef {
        let Ability {
            description: _,
            allow: _,
            data: _,
            net_policy,
            layout: _,
            comment_boxes: _,
            tags,
            cancel_tags,
            block_tags,
            owned_tags,
            activation,
            target_tags,
            condition,
            cost,
            cooldown,
            charges,
            recharge,
            buffer,
            range,
            set_by_caller,
            triggers,
            instancing,
            retrigger,
            variables,
            start,
            nodes,
            on_end,
            ui,
        } = ability;
        self.frame.scope.place = Place::Ability;
        self.frame.scope.names = variables.names().cloned().collect();
        if *instancing == Instancing::NonInstanced && !variables.is_empty() {
            let message = "an ability that is not instanced cannot have variables".into();
            self.at("variables", |this| this.error(DiagnosticCode::VariablesNotInstanced, message));
        }
        let placeholders = self.ui(ui);
        let names: NameList = nodes.names().cloned().collect();
        let (reachable, mut index) = (ability.reachable(), 0);
        AbilityDef {
            site: self.site(None),
            tags: self.tags("tags", tags),
            cancel_tags: self.tags("cancel_tags", cancel_tags),
            block_tags: self.tags("block_tags", block_tags),
            owned_tags: self.tags("owned_tags", owned_tags),
            activation: self.requirement("activation", activation),
            target_tags: self.requirement("target_tags", target_tags),
            condition: self.optional("condition", condition),
            cost: cost.as_ref().map(|cost| self.at("cost", |this| this.effect(cost))),
            cooldown: cooldown.as_ref().map(|cooldown| self.at("cooldown", |this| this.effect(cooldown))),
            charges: self.formula("charges", charges),
            charges_follow: Vec::new(),
            recharges_in_turn: *recharge == Recharge::InTurn,
            buffer: (*buffer != Formula::default()).then(|| BufferDef {
                seconds: self.formula("buffer", buffer),
                signals: Vec::new(),
                is_unsteady: false,
            }),
            range: self.optional("range", range),
            set_by_caller: self.set_by_caller(set_by_caller),
            triggers: self.list("triggers", triggers, |this, trigger| match trigger {
                Trigger::Event(tag) => TriggerDef::Event(this.tag(tag)),
                Trigger::TagAdded(tag) => TriggerDef::TagAdded(this.tag(tag)),
                Trigger::TagPresent(tag) => TriggerDef::TagPresent(this.tag(tag)),
                Trigger::Granted => TriggerDef::Granted,
            }),
            is_per_actor: *instancing == Instancing::PerActor,
            retrigger: *retrigger,
            net_policy: *net_policy,
            variables: self.map("variables", variables, |this, name, value| {
                this.check_formula_name(name);
                value.0
            }),
            start: self.wires("start", start, &names),
            nodes: self.map("nodes", nodes, |this, name, node| {
                let is_reachable = reachable.contains(&index);
                index += 1;
                if is_reachable { this.node(name, node, &names) } else { this.unreachable_node(name, node, &names) }
            }),
            on_end: self.actions("on_end", on_end),
            placeholders,
        }
    }

    fn wires(&mut self, field: &'static str, pin: &[Name], nodes: &NameList) -> Wires {
        self.list(field, pin, |this, name| {
            let to = position(nodes, name).unwrap_or_else(|| {
                this.missing_among(DiagnosticCode::MissingNode, "node", name, nodes);
                0
            });
            Wire { to, site: this.site(None) }
        })
    }

    /// A node that never runs keeps its index, and cannot stop its ability: if it has errors, an `End` stands in.
    fn unreachable_node(&mut self, name: &Name, node: &Node, nodes: &NameList) -> NodeDef {
        // A game's library still gets a sound one, since a save may be waiting in it or count on its tags' ids.
        if !self.library.is_for_one_scenario {
            let earlier = self.errors.len();
            let compiled = self.node(name, node, nodes);
            // An error in a calculation that it calls is that calculation's.
            let own: Vec<_> = self.errors.extract_if(earlier.., |error| error.asset == self.frame.asset).collect();
            if own.is_empty() {
                return compiled;
            }
            self.unreachable_errors.extend(own);
        }
        let (then, other, timeout, follows) = Default::default();
        NodeDef { site: self.site(None), task: Task::End, then, other, timeout, follows }
    }

    fn node(&mut self, name: &Name, node: &Node, nodes: &NameList) -> NodeDef {
        self.check_name(name);
        let (no_pin, no_timeout): (&Pin, &Option<Formula>) = (&Pin::new(), &None);
        let (task, then, (other_field, other), timeout) = match node {
            Node::End => (Task::End, no_pin, ("", no_pin), no_timeout),
            Node::Commit { only, then, failed } => (Task::Commit(*only), then, ("failed", failed), no_timeout),
            Node::Do { actions, then } => (Task::Do(self.actions("actions", actions)), then, ("", no_pin), no_timeout),
            Node::Branch { condition, then, otherwise } => {
                (Task::Branch(self.formula("condition", condition)), then, ("otherwise", otherwise), no_timeout)
            }
            Node::Delay { seconds, then } => {
                (Task::Delay(self.length("seconds", seconds)), then, ("", no_pin), no_timeout)
            }
            Node::Repeat { times, every, each, then } => {
                let task = Task::Repeat { times: self.optional("times", times), every: self.length("every", every) };
                (task, then, ("each", each), no_timeout)
            }
            Node::Montage { name, seconds, rate, notifies, windows, then, interrupted } => {
                let (seconds, rate) = (self.length("seconds", seconds), self.length("rate", rate));
                let marks = self.marks(notifies, windows, nodes);
                (
                    Task::Montage { name: name.as_str().into(), seconds, rate, marks },
                    then,
                    ("interrupted", interrupted),
                    no_timeout,
                )
            }
            Node::WaitEvent { tag, once, timeout, then, timed_out } => {
                (Task::WaitEvent { tag: self.tag_at("tag", tag), once: *once }, then, ("timed_out", timed_out), timeout)
            }
            Node::WaitInput { edge, input, timeout, then, timed_out } => {
                let input = input.as_ref().map(|input| self.tag_at("input", input));
                (Task::WaitInput { edge: *edge, input }, then, ("timed_out", timed_out), timeout)
            }
            Node::WaitUntil { condition, timeout, then, timed_out } => (
                Task::WaitUntil(self.live_formula("condition", condition, "WaitUntil")),
                then,
                ("timed_out", timed_out),
                timeout,
            ),
            Node::WaitAttribute { attribute, once, then } => {
                let attribute = self.attribute_at("attribute", attribute);
                (Task::WaitAttribute { attribute, once: *once }, then, ("", no_pin), no_timeout)
            }
            Node::Targets { shape, side, tags, r#where, order_by, fresh, limit, each, then } => {
                self.library.uses.fresh_targets |= fresh;
                let targets = TargetsDef {
                    shape: self.at("shape", |this| this.shape(shape)),
                    side: *side,
                    tags: self.requirement("tags", tags),
                    r#where: self.optional("where", r#where),
                    order_by: self.optional("order_by", order_by),
                    is_fresh: *fresh,
                    limit: self.optional("limit", limit),
                };
                (Task::Targets(targets.into()), then, ("each", each), no_timeout)
            }
            Node::Dash { distance, seconds, then } => {
                let task = Task::Dash {
                    distance: self.formula("distance", distance),
                    seconds: self.formula("seconds", seconds),
                };
                (task, then, ("", no_pin), no_timeout)
            }
            Node::WeaponTrace { reach, radius, from, until, seconds, substeps, side, tags, each, then } => {
                let task = Task::WeaponTrace {
                    reach: self.formula("reach", reach),
                    radius: self.formula("radius", radius),
                    from: from.0,
                    until: until.0,
                    seconds: self.formula("seconds", seconds),
                    substeps: *substeps,
                    side: *side,
                    tags: self.requirement("tags", tags),
                };
                (task, then, ("each", each), no_timeout)
            }
            Node::Projectile {
                speed,
                range,
                radius,
                count,
                spread,
                overlap,
                pierce,
                bounces,
                homing,
                from,
                side,
                tags,
                actions,
                then,
            } => {
                let is_fan = *count != Formula::ONE || *spread != Formula::default();
                let projectile = ProjectileDef {
                    speed: self.formula("speed", speed),
                    range: self.formula("range", range),
                    radius: self.formula("radius", radius),
                    side: *side,
                    tags: self.requirement("tags", tags),
                    actions: self.actions("actions", actions),
                    fan: is_fan.then(|| FanDef {
                        count: self.formula("count", count),
                        spread: self.formula("spread", spread),
                        overlaps: *overlap,
                    }),
                    further_hits: (*pierce != Formula::default()
                        || *bounces != Formula::default()
                        || is_fan
                        || *homing
                        || *from == LaunchFrom::Target)
                        .then(|| (self.formula("pierce", pierce), self.formula("bounces", bounces))),
                    is_homing: *homing,
                    starts_at_target: *from == LaunchFrom::Target,
                };
                (Task::Projectile(projectile.into()), then, ("", no_pin), no_timeout)
            }
        };
        NodeDef {
            site: self.site(None),
            task,
            then: self.wires("then", then, nodes),
            other: self.wires(other_field, other, nodes),
            timeout: self.optional("timeout", timeout),
            follows: Vec::new(),
        }
    }

    fn shape(&mut self, shape: &Shape) -> ShapeDef {
        match shape {
            Shape::Everyone => ShapeDef::Everyone,
            Shape::Circle { radius, around } => {
                ShapeDef::Circle { radius: self.formula("radius", radius), around: self.anchor("around", *around) }
            }
            Shape::Cone { radius, degrees } => {
                ShapeDef::Cone { radius: self.formula("radius", radius), degrees: self.formula("degrees", degrees) }
            }
            Shape::Sweep { length, radius } => {
                ShapeDef::Sweep { length: self.formula("length", length), radius: self.formula("radius", radius) }
            }
        }
    }

    /// In order of time. At one time, windows close, then windows open, then notifies fire.
    fn marks(&mut self, notifies: &[Notify], windows: &[Window], nodes: &NameList) -> Vec<(f64, Mark)> {
        let mut spans = self.list("windows", windows, |this, Window { from, until, tag }| {
            if until < from {
                this.error(DiagnosticCode::BackwardWindow, "this window ends before it starts".into());
            }
            (from.0.max(0.0), until.0, this.tag_at("tag", tag))
        });
        spans.retain(|(from, until, _)| from < until);
        let mut marks: Vec<_> = spans.iter().map(|&(_, until, tag)| (until, Mark::Close(tag))).collect();
        marks.extend(spans.iter().map(|&(from, _, tag)| (from, Mark::Open(tag))));
        marks.extend(self.list("notifies", notifies, |this, Notify { at, tag, then }| {
            (
                at.0.max(0.0),
                Mark::Notify(tag.as_ref().map(|tag| this.tag_at("tag", tag)), this.wires("then", then, nodes)),
            )
        }));
        marks.sort_by(|one, other| one.0.total_cmp(&other.0));
        marks
    }
}
