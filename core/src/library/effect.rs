use super::code::{Capture, Code, Who};
use super::reads::remove_repeats;
use super::*;
use crate::asset::*;
use crate::formula::{Formula, placeholders};

#[derive(Debug)]
pub(crate) struct EffectDef {
    pub site: SiteId,
    pub variables: Vec<Code>,
    pub is_instant: bool,
    /// In seconds, unless it counts events.
    pub duration: Option<Code>,
    pub counted_event: Option<TagId>,
    pub period: Option<PeriodDef>,
    pub modifiers: Vec<ModifierDef>,
    pub executions: Vec<ActionDef>,
    pub stacking: Option<StackingDef>,
    pub asset_tags: Vec<TagId>,
    pub granted_tags: Vec<TagId>,
    pub blocked_ability_tags: Vec<TagId>,
    pub application: RequirementDef,
    pub ongoing: RequirementDef,
    pub removal: RequirementDef,
    pub r#while: Option<Code>,
    pub until: Option<Code>,
    pub exclusive: Option<ExclusiveDef>,
    pub area: Option<AreaDef>,
    pub condition: Option<Code>,
    pub chance: Option<Code>,
    pub immunity: Vec<QueryDef>,
    pub removes: Vec<QueryDef>,
    pub on_application: Vec<ActionDef>,
    pub on_routine_expiry: Vec<ActionDef>,
    pub on_premature_expiry: Vec<ActionDef>,
    pub on_any_expiry: Vec<ActionDef>,
    pub on_event: Vec<HandlerDef>,
    pub granted_abilities: Vec<GrantDef>,
    pub cues: Vec<CueDef>,
    pub cues_need_success: bool,
    pub placeholders: Vec<Code>,
    pub captures: Vec<Capture>,
    /// An execution is one constant write, with no condition, hook, action or cue. This and the rest are set when the
    /// library is linked.
    pub is_constant_write: bool,
    /// The signals after which its requirements or its [live formulas](Self::live_formulas) may come out otherwise.
    pub follows: Vec<(Who, Signal)>,
    /// It follows some signal, or has extras.
    pub is_watchful: bool,
    /// It is the cooldown of an ability whose charges come back in turn (L4).
    pub may_recharge_in_turn: bool,
    /// It uses something that most effects do not, so that one test spares those from looking for each such thing.
    pub has_extras: bool,
}

impl EffectDef {
    /// The modifiers that make current values, as opposed to those that write bases (V1).
    pub fn lasting_modifiers(&self) -> &[ModifierDef] {
        if self.is_instant || self.period.is_some() { &[] } else { &self.modifiers }
    }

    /// False for a lasting effect that only lasts, as most cooldowns and buffs do.
    #[inline]
    pub fn acts_on_application(&self) -> bool {
        // Every field is named, so that a new one has to be placed on one side or the other.
        #[rustfmt::skip]
        let Self {
            period, executions, removes, on_application, placeholders, exclusive,
            variables: _, is_instant: _, duration: _, modifiers: _, stacking: _, asset_tags: _, granted_tags: _,
            blocked_ability_tags: _, application: _, ongoing: _, removal: _, condition: _, chance: _, immunity: _,
            on_routine_expiry: _, on_premature_expiry: _, on_any_expiry: _, on_event: _, granted_abilities: _,
            site: _, cues: _, cues_need_success: _, captures: _, is_constant_write: _,
            counted_event: _, r#while: _, until: _, follows: _, may_recharge_in_turn: _, has_extras: _,
            is_watchful: _, area: _,
        } = self;
        period.is_some()
            || exclusive.is_some()
            || !(executions.is_empty() && removes.is_empty() && on_application.is_empty() && placeholders.is_empty())
    }

    pub(super) fn needs_extras(&self) -> bool {
        self.live_formulas().next().is_some()
            || self.counted_events().next().is_some()
            || self.exclusive.is_some()
            || self.has_separate_ends()
            || self.period.as_ref().is_some_and(|period| period.is_partial)
    }

    /// Those of an entry that are kept up to date, other than its magnitudes (L1, E12, P11).
    pub fn live_formulas(&self) -> impl Iterator<Item = &Code> {
        let radius = self.area.as_ref().map(|area| &area.radius);
        self.r#while.iter().chain(&self.until).chain(self.live_duration()).chain(self.live_period()).chain(radius)
    }

    pub fn live_duration(&self) -> Option<&Code> {
        self.duration.as_ref().filter(|duration| duration.is_live)
    }

    pub fn live_period(&self) -> Option<&Code> {
        self.period.as_ref()?.seconds.as_ref().filter(|seconds| seconds.is_live)
    }

    /// The tags of the events that count it down or make it tick (L3).
    pub fn counted_events(&self) -> impl Iterator<Item = TagId> {
        self.counted_event.into_iter().chain(self.period.as_ref().and_then(|period| period.on))
    }

    pub fn has_separate_ends(&self) -> bool {
        self.stacking.as_ref().is_some_and(|stacking| stacking.duration == StackDuration::Separate)
    }

    /// Whether an execution plays its cues.
    #[inline]
    pub fn plays_execution_cues(&self, has_written: bool) -> bool {
        has_written || !self.cues_need_success || (self.modifiers.is_empty() && self.executions.is_empty())
    }

    /// As a cooldown, the tags that mean "on cooldown"; `None` where its stacks are counted instead (A5).
    #[inline]
    pub fn cooldown_tags(&self, charges: u32) -> Option<&[TagId]> {
        (!self.granted_tags.is_empty() && charges == 1).then_some(&self.granted_tags)
    }

    pub fn scales(&self) -> bool {
        self.stacking.as_ref().is_some_and(|stacking| stacking.scale)
    }
}

#[derive(Debug)]
pub(crate) struct ExclusiveDef {
    pub group: u32,
    pub strength: Code,
    pub refuses_weaker: bool,
}

#[derive(Debug)]
pub(crate) struct AreaDef {
    pub gift: EffectId,
    pub radius: Code,
    pub is_at_point: bool,
    pub side: Side,
    pub tags: RequirementDef,
}

/// It has one of `seconds` and `on`.
#[derive(Debug)]
pub(crate) struct PeriodDef {
    pub seconds: Option<Code>,
    pub on: Option<TagId>,
    pub is_partial: bool,
    pub execute_on_application: bool,
    pub on_uninhibit: OnUninhibit,
}

#[derive(Debug)]
pub(crate) struct ModifierDef {
    pub attribute: AttributeId,
    pub op: Op,
    pub magnitude: Code,
    pub channel: u32,
    pub group: Option<u32>,
    pub source_tags: RequirementDef,
    pub target_tags: RequirementDef,
    /// What can change its magnitude while its entry stays as it is (V4).
    pub follows: Vec<Dependency>,
}

impl ModifierDef {
    /// Whether it is part of the plain current value, which has no reader (V7).
    #[inline]
    pub fn counts_without_reader(&self, table: &TagTable) -> bool {
        let no_tags = Listed(table, &[]);
        self.source_tags.passes(&no_tags) && self.target_tags.passes(&no_tags)
    }

    pub fn is_gated(&self) -> bool {
        !(self.source_tags.is_empty() && self.target_tags.is_empty())
    }
}

#[derive(Debug)]
pub(crate) struct StackingDef {
    pub by: StackBy,
    pub limit: Option<Code>,
    pub limit_reads_variables: bool,
    pub duration: StackDuration,
    pub max_duration: Option<Code>,
    pub period: StackPeriod,
    pub expiration: StackExpiration,
    pub scale: bool,
    pub suppress_cues: bool,
    pub on_change: Vec<ActionDef>,
    pub on_overflow: Vec<ActionDef>,
    pub deny: bool,
    pub clear: bool,
}

#[derive(Debug)]
pub(crate) struct HandlerDef {
    pub tag: TagId,
    pub priority: i32,
    pub actions: Vec<ActionDef>,
}

/// An ability that an effect or an actor grants.
#[derive(Debug)]
pub(crate) struct GrantDef {
    pub ability: AbilityId,
    pub level: Code,
    pub input: Option<TagId>,
    pub removal: AbilityRemoval,
}

#[derive(Debug)]
pub(crate) struct CueDef {
    pub tag: TagId,
    pub min_level: f64,
    pub max_level: f64,
    pub attribute: Option<AttributeId>,
}

impl Compiler<'_> {
    pub(super) fn effect_def(&mut self, own: &Effect) -> EffectDef {
        let (ancestors, known_errors) = (self.ancestors(own), self.errors.len());
        let definition = self.whole_effect_def(&self.bundle.whole_effect(own));
        // An error may be inherited, and then it belongs where it was written.
        if let Some((parent, _)) = ancestors.first().filter(|_| self.errors.len() > known_errors) {
            self.effect(parent);
        }
        definition
    }

    fn whole_effect_def(&mut self, effect: &Effect) -> EffectDef {
        let Effect {
            description: _,
            allow: _,
            data: _,
            parent: _,
            without: _,
            overrides: _,
            variables,
            duration,
            period,
            modifiers,
            executions,
            stacking,
            asset_tags,
            granted_tags,
            removed_tags,
            blocked_ability_tags,
            application,
            ongoing,
            removal,
            r#while,
            until,
            exclusive,
            area,
            condition,
            chance,
            immunity,
            removes,
            on_application,
            on_expiry,
            on_event,
            granted_abilities,
            cues,
            cues_need_success,
            ui,
        } = effect;
        let OnExpiry { routine, premature, always } = on_expiry;
        let is_instant = *duration == Duration::Instant;
        self.frame.scope.names = variables.names().cloned().collect();
        self.tags("removed_tags", removed_tags);
        let mut granted_tags_once = self.tags("granted_tags", granted_tags);
        remove_repeats(&mut granted_tags_once);
        EffectDef {
            site: self.site(None),
            variables: self.map("variables", variables, |this, name, value| {
                this.check_formula_name(name);
                this.formula_here(value)
            }),
            is_instant,
            is_constant_write: false,
            follows: Vec::new(),
            may_recharge_in_turn: false,
            has_extras: false,
            is_watchful: false,
            counted_event: match duration {
                Duration::Events { tag, count: _ } => Some(self.at("duration", |this| this.tag_at("tag", tag))),
                Duration::Instant | Duration::Infinite | Duration::Seconds(_) => None,
            },
            duration: match duration {
                Duration::Seconds(seconds) => Some(self.length("duration", seconds)),
                Duration::Events { tag: _, count } => Some(self.at("duration", |this| this.formula("count", count))),
                Duration::Instant | Duration::Infinite => None,
            },
            period: period.as_ref().map(|period| self.at("period", |this| this.period(period))),
            modifiers: self.list("modifiers", modifiers, |this, modifier| {
                this.modifier(modifier, !is_instant && period.is_none())
            }),
            executions: self.actions("executions", executions),
            stacking: stacking
                .as_ref()
                .map(|stacking| self.at("stacking", |this| this.stacking(stacking)))
                .filter(|_| !is_instant),
            asset_tags: self.tags("asset_tags", asset_tags),
            granted_tags: granted_tags_once,
            blocked_ability_tags: self.tags("blocked_ability_tags", blocked_ability_tags),
            application: self.requirement("application", application),
            ongoing: self.requirement("ongoing", ongoing),
            removal: self.requirement("removal", removal),
            r#while: r#while.as_ref().map(|condition| self.live_formula("while", condition, "`while`")),
            until: until.as_ref().map(|condition| self.live_formula("until", condition, "`until`")),
            exclusive: exclusive
                .as_ref()
                .map(|exclusive| self.at("exclusive", |this| this.exclusive(exclusive)))
                .filter(|_| !is_instant),
            area: area.as_ref().map(|area| self.at("area", |this| this.area(area))).filter(|_| !is_instant),
            condition: self.optional("condition", condition),
            chance: self.optional("chance", chance),
            immunity: self.list("immunity", immunity, Self::query),
            removes: self.list("removes", removes, Self::query),
            on_application: self.actions("on_application", on_application),
            on_routine_expiry: self.at("on_expiry", |this| this.actions("routine", routine)),
            on_premature_expiry: self.at("on_expiry", |this| this.actions("premature", premature)),
            on_any_expiry: self.at("on_expiry", |this| this.actions("always", always)),
            on_event: self.list("on_event", on_event, |this, EventHandler { tag, priority, actions }| HandlerDef {
                tag: this.tag_at("tag", tag),
                priority: *priority,
                actions: this.placed(Place::Handler, |this| this.actions("actions", actions)),
            }),
            granted_abilities: self.list("granted_abilities", granted_abilities, |this, granted| {
                let GrantedAbility { ability, level, input, removal } = granted;
                this.grant(ability, level, input.as_ref(), *removal)
            }),
            cues: self.list("cues", cues, |this, EffectCue { tag, min_level, max_level, attribute }| CueDef {
                tag: this.tag_at("tag", tag),
                min_level: min_level.0,
                max_level: max_level.0,
                attribute: attribute.as_ref().map(|attribute| this.attribute_at("attribute", attribute)),
            }),
            cues_need_success: *cues_need_success,
            placeholders: self.ui(ui),
            captures: self.take_captures(),
        }
    }

    fn period(&mut self, period: &Period) -> PeriodDef {
        let Period { seconds, on, partial, execute_on_application, on_uninhibit } = period;
        if seconds.is_some() == on.is_some() {
            let message = if on.is_some() {
                "a period has `seconds` or `on`, not both"
            } else {
                "a period needs `seconds` or `on`"
            };
            self.error(DiagnosticCode::BadPeriod, message.into());
        }
        PeriodDef {
            seconds: seconds.as_ref().map(|seconds| self.length("seconds", seconds)),
            on: on.as_ref().map(|tag| self.tag_at("on", tag)),
            is_partial: *partial,
            execute_on_application: *execute_on_application,
            on_uninhibit: *on_uninhibit,
        }
    }

    fn exclusive(&mut self, Exclusive { group, strength, weaker }: &Exclusive) -> ExclusiveDef {
        if group.is_empty() {
            self.at("group", |this| this.error(DiagnosticCode::InvalidName, "the group has no name".into()));
        }
        ExclusiveDef {
            group: self.group(group),
            strength: self.formula("strength", strength),
            refuses_weaker: *weaker == Weaker::Refuse,
        }
    }

    fn area(&mut self, EffectArea { effect, radius, at, side, tags }: &EffectArea) -> AreaDef {
        let (is_at_point, tags) = (*at == AreaCentre::Point, self.requirement("tags", tags));
        self.library.uses.areas = true;
        self.library.uses.points |= is_at_point;
        self.library.tags.deciding_presence.extend(&tags.mentions);
        AreaDef {
            gift: self.at("effect", |this| this.effect(effect)),
            radius: self.live_formula("radius", radius, "an area's radius"),
            is_at_point,
            side: *side,
            tags,
        }
    }

    fn group(&mut self, name: &Name) -> u32 {
        self.groups.insert_full(name.key().into()).0 as u32
    }

    pub(super) fn grant(
        &mut self,
        ability: &Name,
        level: &Formula,
        input: Option<&Tag>,
        removal: AbilityRemoval,
    ) -> GrantDef {
        GrantDef {
            ability: self.at("ability", |this| this.ability(ability)),
            level: self.formula("level", level),
            input: input.map(|input| self.tag_at("input", input)),
            removal,
        }
    }

    /// The placeholders of a `ui` text, whose sites are `ui.text[0]` and so on.
    pub(super) fn ui(&mut self, ui: &Ui) -> Vec<Code> {
        let Ui { name: _, icon: _, text: UiText(text) } = ui;
        let formulas: Vec<Formula> = placeholders(text).into_iter().map(|span| text[span].into()).collect();
        self.at("ui", |this| this.list("text", &formulas, |this, formula| this.formula_here(formula)))
    }

    fn modifier(&mut self, modifier: &Modifier, is_lasting: bool) -> ModifierDef {
        let Modifier { attribute, op, magnitude, channel, group, source_tags, target_tags } = modifier;
        let attribute = self.attribute_at("attribute", attribute);
        let magnitude = if is_lasting {
            self.live_formula("magnitude", magnitude, "a lasting modifier with no period")
        } else {
            self.formula("magnitude", magnitude)
        };
        let modifier = ModifierDef {
            attribute,
            op: *op,
            follows: magnitude.reads().live.clone(),
            magnitude,
            channel: *channel,
            group: group.as_ref().map(|group| self.group(group)),
            source_tags: self.source_requirement(source_tags),
            target_tags: self.requirement("target_tags", target_tags),
        };
        if is_lasting && modifier.is_gated() {
            self.reaggregate(attribute);
        }
        modifier
    }

    fn stacking(&mut self, stacking: &Stacking) -> StackingDef {
        let Stacking {
            by,
            limit,
            duration,
            max_duration,
            period,
            expiration,
            scale,
            suppress_cues,
            on_change,
            overflow,
        } = stacking;
        let Overflow { actions, deny, clear } = overflow;
        let limit = self.optional("limit", limit);
        StackingDef {
            by: *by,
            limit_reads_variables: limit.as_ref().is_some_and(|limit| limit.reads().variables),
            limit,
            duration: *duration,
            max_duration: self.optional("max_duration", max_duration),
            period: *period,
            expiration: *expiration,
            scale: *scale,
            suppress_cues: *suppress_cues,
            on_change: self.placed(Place::StackChange, |this| this.actions("on_change", on_change)),
            on_overflow: self.at("overflow", |this| this.actions("actions", actions)),
            deny: *deny,
            clear: *clear && (*deny || self.bundle.rules == Rules::Standard),
        }
    }
}
