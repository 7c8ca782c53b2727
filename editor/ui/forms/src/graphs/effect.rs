//! An effect's graph: what it applies, spawns, grants, removes and is immune to.

use canvas::{Contents, Gesture, Graph, Loose, Offer, Wire};
use egui::Ui;
use egui_phosphor::regular as icon;
use gasworks_analysis::report::{capitalised, effect_sentence, query_phrase};
use gasworks_core::authoring::*;
use gasworks_project::edit::arena::{first_area, first_spawn};
use intents::Intent;
use strum::VariantArray;

use super::{NODE_WIDTH, canvas_id};
use crate::Form;
use crate::area::area_reach;
use crate::reference::Sort;
use crate::timing::duration_summary;

/// The effect's output pins.
#[derive(Clone, Copy, PartialEq, VariantArray)]
enum Link {
    Application,
    Tick,
    Overflow,
    Expiry,
    /// What it applies on application, and takes off again when it ends (E13).
    Linked,
    /// What its area gives (P11).
    Area,
    Grants,
    Removes,
    Immunity,
}

#[derive(Clone)]
enum Other {
    Effect(Name),
    Ability(Name),
    /// One that it spawns.
    Actor(Name),
    Tag(Name),
    /// One that is more than the name of an effect.
    Query(Box<Query>),
}

impl Other {
    fn key(&self) -> String {
        match self {
            Self::Effect(name) => format!("effect {}", name.key()),
            Self::Ability(name) => format!("ability {}", name.key()),
            Self::Actor(name) => format!("actor {}", name.key()),
            Self::Tag(name) => format!("tag {}", name.key()),
            Self::Query(query) => query_phrase(query),
        }
    }

    fn of_query(query: &Query) -> Self {
        match &query.effect {
            Some(effect) if *query == (Query { effect: Some(effect.clone()), ..Query::default() }) => {
                Self::Effect(effect.0.clone())
            }
            _ => Self::Query(query.clone().into()),
        }
    }

    fn asset(&self) -> Option<AssetId> {
        match self {
            Self::Effect(name) => Some(AssetId::new(Kind::Effect, name.clone())),
            Self::Ability(name) => Some(AssetId::new(Kind::Ability, name.clone())),
            Self::Actor(name) => Some(AssetId::new(Kind::Actor, name.clone())),
            Self::Tag(_) | Self::Query(_) => None,
        }
    }
}

impl Link {
    fn label(self) -> &'static str {
        match self {
            Self::Application => "On application",
            Self::Tick => "On tick",
            Self::Overflow => "On overflow",
            Self::Expiry => "On expiry",
            Self::Linked => "While it lasts",
            Self::Area => "In its area",
            Self::Grants => "Grants",
            Self::Removes => "Removes",
            Self::Immunity => "Immune to",
        }
    }

    /// The action lists behind the pin. A new wire goes into the first.
    fn actions(self, effect: &mut Effect) -> Vec<&mut Vec<Action>> {
        let OnExpiry { routine, premature, always } = &mut effect.on_expiry;
        match self {
            Self::Application | Self::Linked => vec![&mut effect.on_application],
            Self::Tick => vec![&mut effect.executions],
            Self::Overflow => effect.stacking.iter_mut().map(|stacking| &mut stacking.overflow.actions).collect(),
            Self::Expiry => vec![routine, premature, always],
            Self::Area | Self::Grants | Self::Removes | Self::Immunity => Vec::new(),
        }
    }

    /// Keeps what is wired to this pin if `is_kept` says so.
    fn retain(self, effect: &mut Effect, mut is_kept: impl FnMut(Other) -> bool) {
        for actions in self.actions(effect) {
            actions.retain(|action| match (self, action) {
                (Self::Application, Action::ApplyEffect { linked: true, .. } | Action::Spawn { linked: true, .. })
                | (Self::Linked, Action::ApplyEffect { linked: false, .. } | Action::Spawn { linked: false, .. }) => {
                    true
                }
                (_, Action::Spawn { actor, .. }) => is_kept(Other::Actor(actor.0.clone())),
                (_, Action::ApplyEffect { effect, .. }) => is_kept(Other::Effect(effect.0.clone())),
                _ => true,
            });
        }
        match self {
            Self::Grants => {
                effect.granted_tags.retain(|tag| is_kept(Other::Tag(tag.0.clone())));
                effect.granted_abilities.retain(|grant| is_kept(Other::Ability(grant.ability.0.clone())));
            }
            Self::Area => _ = effect.area.take_if(|area| !is_kept(Other::Effect(area.effect.0.clone()))),
            Self::Removes => effect.removes.retain(|query| is_kept(Other::of_query(query))),
            Self::Immunity => effect.immunity.retain(|query| is_kept(Other::of_query(query))),
            _ => {}
        }
    }

    fn connect(self, effect: &mut Effect, other: &Other) -> Result<(), &'static str> {
        let is_instant = effect.duration == Duration::Instant;
        let query = match other {
            Other::Effect(name) => Some(Query { effect: Some(name.clone().into()), ..Query::default() }),
            Other::Tag(tag) => Some(Query {
                owning_tags: Requirement { any: vec![tag.clone().into()], ..Requirement::default() },
                ..Query::default()
            }),
            Other::Query(query) => Some(Query::clone(query)),
            Other::Ability(_) | Other::Actor(_) => None,
        };
        match (self, other, query) {
            _ if is_instant && !matches!(self, Self::Application | Self::Removes) => {
                return Err("An instant effect never gets there. Give it a duration first.");
            }
            (Self::Tick, ..) if effect.period.is_none() => return Err("It never ticks. Give it a period first."),
            (Self::Overflow, ..) if effect.stacking.as_ref().is_none_or(|stacking| stacking.limit.is_none()) => {
                return Err("It never overflows. Give it a stack limit first.");
            }
            (Self::Grants, Other::Tag(tag), _) => effect.granted_tags.push(tag.clone().into()),
            (Self::Grants, Other::Ability(name), _) => effect
                .granted_abilities
                .push(GrantedAbility { ability: name.clone().into(), ..GrantedAbility::default() }),
            (Self::Grants, ..) => return Err("Only tags and abilities are granted."),
            (Self::Removes, _, Some(query)) => effect.removes.push(query),
            (Self::Immunity, _, Some(query)) => effect.immunity.push(query),
            (Self::Area, Other::Effect(name), _) => {
                effect.area.get_or_insert_with(|| first_area(EffectName::default())).effect = name.clone().into();
            }
            (_, Other::Actor(name), _) => {
                let actions = self.actions(effect).into_iter().next().ok_or("That pin spawns nothing.")?;
                actions.push(first_spawn(name.clone().into(), self == Self::Linked));
            }
            (_, Other::Effect(name), _) => {
                let mut action = Action::apply(name.clone().into(), None, Map::default());
                if let Action::ApplyEffect { linked, .. } = &mut action {
                    *linked = self == Self::Linked;
                }
                if let Some(actions) = self.actions(effect).into_iter().next() {
                    actions.push(action);
                }
            }
            _ => return Err("That pin takes an effect."),
        }
        Ok(())
    }
}

#[derive(Clone, Default)]
struct Memory {
    /// Nodes that have been added and not wired.
    loose: Vec<Other>,
}

pub fn show(form: &mut Form, ui: &mut Ui, own: &mut Effect) {
    let id = canvas_id(&form.asset);
    let whole = form.view.project.bundle.whole_effect(own);
    widgets::remembering(ui, id.with("effect"), |ui, memory: &mut Memory| {
        let (graph, others) = graph(form, &whole, memory);
        let shown = canvas::show(ui, id, &graph, &mut Others { form, others: &others, lines: own_lines(&whole) });
        let Some(gesture) = shown.gesture else { return };
        let (mut edited, mut result) = (whole.clone(), Ok(()));
        let mut unwire =
            |link: Link, node: usize| link.retain(&mut edited, |other| other.key() != others[node - 1].key());
        match gesture {
            Gesture::Connect(wire) if graph.wires.contains(&wire) => {}
            Gesture::Connect(Wire { from, to }) => {
                result = Link::VARIANTS[from.1].connect(&mut edited, &others[to.0 - 1])
            }
            Gesture::Disconnect(wires) => wires.into_iter().for_each(|Wire { from, to }| {
                unwire(Link::VARIANTS[from.1], to.0);
                memory.loose.push(others[to.0 - 1].clone());
            }),
            Gesture::Delete(nodes) | Gesture::Cut(nodes) => nodes.into_iter().for_each(|node| {
                Link::VARIANTS.iter().for_each(|link| unwire(*link, node));
                memory.loose.retain(|other| other.key() != others[node - 1].key());
            }),
            Gesture::Rewire(wires) => {
                for (old, _) in &wires {
                    unwire(Link::VARIANTS[old.from.1], old.to.0);
                    memory.loose.push(others[old.to.0 - 1].clone());
                }
                let mut added = wires.iter().filter(|(_, new)| !graph.wires.contains(new));
                result = added
                    .try_for_each(|(_, new)| Link::VARIANTS[new.from.1].connect(&mut edited, &others[new.to.0 - 1]));
            }
            Gesture::Add { value, at, loose, .. } => {
                let mut places = canvas::places(ui.ctx(), id);
                places.entry(value.key()).or_insert(at.into());
                canvas::restore_places(ui.ctx(), id, places);
                match loose {
                    Some(Loose::Output((_, link))) => result = Link::VARIANTS[link].connect(&mut edited, &value),
                    _ => memory.loose.push(value),
                }
            }
            Gesture::Open(node) => node
                .checked_sub(1)
                .and_then(|other| others[other].asset())
                .into_iter()
                .for_each(|asset| form.view.ask(Intent::Open(asset))),
            Gesture::Duplicate(_) | Gesture::Copy(_) | Gesture::Paste { .. } => {
                result = Err("Each node here stands for one asset or tag, so there is nothing to copy.")
            }
            Gesture::Move | Gesture::Align | Gesture::Arrange | Gesture::Insert { .. } | Gesture::Comment(_) => {}
        }
        match result {
            Ok(()) => write_back(form, own, &whole, &edited),
            Err(reason) => canvas::refuse(ui.ctx(), id, reason.into()),
        }
        ui.ctx().request_repaint();
    });
}

/// Overrides just the fields that changed. Granted tags add to the parent's, so they go one by one.
fn write_back(form: &mut Form, own: &mut Effect, whole: &Effect, edited: &Effect) {
    for &field in EffectField::ALL.iter().filter(|field| **field != EffectField::GrantedTags) {
        let (mut before, mut after) = (Effect::default(), Effect::default());
        before.take(field, whole);
        after.take(field, edited);
        if before != after {
            own.take(field, edited);
        }
    }
    let dropped =
        whole.granted_tags.iter().filter(|tag| !edited.granted_tags.contains(tag) && !own.granted_tags.contains(tag));
    own.removed_tags.extend(dropped.cloned().collect::<Vec<_>>());
    own.granted_tags.retain(|tag| edited.granted_tags.contains(tag));
    own.granted_tags.extend(edited.granted_tags.iter().filter(|tag| !whole.granted_tags.contains(tag)).cloned());
    form.did("change the wires");
}

/// Node 0 is the effect, and the others follow.
fn graph(form: &Form, whole: &Effect, memory: &Memory) -> (Graph, Vec<Other>) {
    let (palette, mut others, mut wires) = (form.view.palette, Vec::<Other>::new(), Vec::new());
    let mut node_of = |other: Other| {
        1 + others.iter().position(|known| known.key() == other.key()).unwrap_or_else(|| {
            others.push(other);
            others.len() - 1
        })
    };
    let mut copy = whole.clone();
    for (pin, link) in Link::VARIANTS.iter().enumerate() {
        link.retain(&mut copy, |other| {
            wires.push(Wire { from: (0, pin), to: (node_of(other), 0) });
            true
        });
    }
    memory.loose.iter().for_each(|other| _ = node_of(other.clone()));

    let node = |key: String, title: String, (icon, color), width| canvas::Node {
        key,
        title,
        icon,
        color,
        width,
        ..Default::default()
    };
    let outputs = Link::VARIANTS.iter().map(|link| link.label().into()).collect();
    let own = canvas::Node {
        outputs,
        is_fixed: true,
        has_fields: true,
        ..node(".effect".into(), form.asset.name.to_string(), palette.kind(Kind::Effect), NODE_WIDTH)
    };
    let nodes = others.iter().map(|other| {
        let (title, look) = match other {
            Other::Effect(name) => (name.to_string(), palette.kind(Kind::Effect)),
            Other::Ability(name) => (name.to_string(), palette.kind(Kind::Ability)),
            Other::Actor(name) => (name.to_string(), palette.kind(Kind::Actor)),
            Other::Tag(name) => (name.to_string(), palette.kind(Kind::Tags)),
            Other::Query(_) => ("Matching effects".to_owned(), (icon::FUNNEL, palette.hues[6])),
        };
        let alarm =
            other.asset().filter(|asset| !form.view.project.contains(asset)).map(|_| palette.severity(Severity::Error));
        canvas::Node { inputs: vec![String::new()], alarm, ..node(other.key(), title, look, NODE_WIDTH + 66.0) }
    });
    (Graph { nodes: [own].into_iter().chain(nodes).collect(), wires, ..Graph::default() }, others)
}

/// What the effect's own node says: how long it lasts, and when it is on.
fn own_lines(effect: &Effect) -> Vec<String> {
    let mut lines = vec![match effect.duration {
        Duration::Instant | Duration::Infinite => capitalised(&duration_summary(&effect.duration)),
        _ => format!("For {}", duration_summary(&effect.duration)),
    }];
    if let Some(Period { seconds, on, .. }) = &effect.period {
        lines.extend(
            seconds.clone().map(|seconds| format!("Ticks every {}", duration_summary(&Duration::Seconds(seconds)))),
        );
        lines.extend(on.as_ref().map(|tag| format!("Ticks at {tag}")));
    }
    lines.extend(effect.area.as_ref().map(|area| format!("Gives {} {}", area.effect, area_reach(area))));
    lines.extend(effect.r#while.as_ref().map(|condition| format!("Works while {condition}")));
    lines.extend(effect.until.as_ref().map(|condition| format!("Ends when {condition}")));
    lines.extend(effect.exclusive.as_ref().map(|exclusive| format!("Strongest only, in {}", exclusive.group)));
    lines
}

struct Others<'f, 'a> {
    form: &'f Form<'a>,
    others: &'f [Other],
    lines: Vec<String>,
}

impl Contents for Others<'_, '_> {
    type Offered = Other;

    fn input(&mut self, ui: &mut Ui, (node, _): canvas::Pin, _: &str) {
        let project = self.form.view.project;
        let said = match &self.others[node - 1] {
            Other::Effect(name) => project
                .bundle
                .get(name)
                .map(|effect| effect_sentence(&project.bundle, &project.bundle.whole_effect(effect), &|_| None)),
            Other::Ability(name) => project.bundle.get::<Ability>(name).map(|ability| ability.description.clone()),
            Other::Actor(name) => {
                project.bundle.get::<Actor>(name).map(|actor| format!("Is spawned. {}", actor.description))
            }
            Other::Tag(name) => Some(
                project
                    .declared_tags()
                    .find(|(tag, ..)| tag.matches(name))
                    .map(|(_, comment, _)| comment.to_owned())
                    .unwrap_or_default(),
            ),
            Other::Query(query) => Some(capitalised(&query_phrase(query))),
        };
        let said = said.unwrap_or_else(|| "It does not exist.".into());
        ui.add(egui::Label::new(egui::RichText::new(widgets::shortened(&said, 42)).small().weak()).extend())
            .on_hover_text(said);
    }

    fn fields(&mut self, ui: &mut Ui, _: usize) {
        for line in &self.lines {
            ui.add(egui::Label::new(egui::RichText::new(line).small().weak()).wrap());
        }
    }

    fn offers(&self, loose: Option<Loose>) -> Vec<Offer<Other>> {
        let link = if let Some(Loose::Output((_, link))) = loose { Some(Link::VARIANTS[link]) } else { None };
        let kinds = [
            (Kind::Effect, Sort::Asset(Kind::Effect), Other::Effect as fn(Name) -> Other, link != Some(Link::Grants)),
            (
                Kind::Tags,
                Sort::Tag,
                Other::Tag,
                matches!(link, None | Some(Link::Grants | Link::Removes | Link::Immunity)),
            ),
            (Kind::Ability, Sort::Asset(Kind::Ability), Other::Ability, matches!(link, None | Some(Link::Grants))),
            (
                Kind::Actor,
                Sort::Asset(Kind::Actor),
                Other::Actor,
                !matches!(link, Some(Link::Area | Link::Grants | Link::Removes | Link::Immunity)),
            ),
        ];
        let view = self.form.view;
        let offered = kinds.into_iter().filter(|(.., fits)| *fits).flat_map(|(kind, sort, other, _)| {
            sort.known(view.project).into_iter().map(move |(name, detail)| Offer {
                title: name.to_string(),
                detail: detail.into(),
                icon: view.palette.kind(kind),
                value: other(name),
            })
        });
        offered.collect()
    }
}
