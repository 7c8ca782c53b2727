//! Finds how far an actor, a node or an area reaches, and which field says so.

use std::f64::consts::PI;

use gasworks_core::authoring::*;
use gasworks_project::edit::action_sites::actions;
use gasworks_project::edit::stage::position;
use rustc_hash::FxHashMap;

use super::readings::Reader;
use super::{Body, Dimension, Figure, Ground, Measure, Reach, Scene};

/// Of one actor.
const MOST_REACHES: usize = 24;

/// It reads the project and not the recording, so that an edit shows before the run has caught up.
#[derive(Clone, Copy)]
pub struct Surveyor<'a> {
    pub bundle: &'a Bundle,
    scene: &'a Scene<'a>,
    id: &'a AssetId,
    pub scenario: &'a Scenario,
    /// What the run's formulas came to, for those that cannot be evaluated for `reader`.
    values: &'a FxHashMap<(AssetId, FieldPath), Samples>,
    reader: Option<Reader>,
}

/// Where an ability is used from, and where it is aimed.
#[derive(Clone, Copy)]
struct Stance {
    from: Vector,
    there: Vector,
    facing: f64,
    radius: f64,
}

fn shaped(title: &Name, figure: Figure, origin: Vector, facing: f64, measures: Vec<Measure>) -> Reach {
    let size = |dimension| {
        let measure = measures.iter().find(|measure| measure.dimension == dimension);
        measure.and_then(|measure| measure.value).unwrap_or(0.0).max(0.0)
    };
    let (length, breadth) = (size(Dimension::Length), size(Dimension::Breadth));
    Reach { title: title.clone(), figure, origin, facing, length, breadth, measures }
}

fn circle(title: &Name, centre: Vector, radius: Measure) -> Reach {
    shaped(title, Figure::Circle, centre, 0.0, vec![radius])
}

impl<'a> Surveyor<'a> {
    /// `id` is what is previewed, and `scenario` what it is run in.
    pub fn new(
        bundle: &'a Bundle,
        scene: &'a Scene<'a>,
        (id, scenario): (&'a AssetId, &'a Scenario),
        values: &'a FxHashMap<(AssetId, FieldPath), Samples>,
    ) -> Self {
        Self { bundle, scene, id, scenario, values, reader: None }
    }

    fn reading_for(self, actor: ActorId, whole: &Actor, ability: Option<&ActorAbility>) -> Self {
        Self { reader: self.scene.reader(self.bundle, actor, whole, ability), ..self }
    }

    /// Of the field called `word` under `path`.
    fn measure(&self, asset: &AssetId, path: &FieldPath, word: &'static str, formula: &Formula) -> Measure {
        let key = (asset.clone(), path.join(word));
        let own = || self.scene.evaluate(self.bundle, formula, self.reader?);
        let value = formula.constant().or_else(own).or_else(|| Some(self.values.get(&key)?.most));
        Measure { word, dimension: Dimension::Length, asset: key.0, path: key.1, formula: formula.clone(), value }
    }

    fn stance(&self, body: &Body) -> Stance {
        let aim = body.target.and_then(|target| self.scene.body(target));
        let (from, there) = (body.position, aim.unwrap_or(body).position);
        let facing = if there == from { body.facing } else { (there - from).angle() };
        Stance { from, there, facing, radius: body.radius }
    }

    /// What an actor was made from, with the asset and the path at which that is written.
    fn written(&self, actor: ActorId) -> Option<(&Actor, AssetId, FieldPath)> {
        match &self.scene.recording.member(actor).origin {
            MemberOrigin::Scenario { first } => {
                let name = self.scene.recording.actor(*first);
                Some((self.scenario.actors.find(name)?, self.id.clone(), FieldPath::of("actors").join(name)))
            }
            MemberOrigin::Summoned { asset, .. } | MemberOrigin::Game { asset } => {
                Some((self.bundle.get(asset)?, AssetId::new(Kind::Actor, asset.clone()), FieldPath::default()))
            }
        }
    }

    /// Its walk, its auras, and the ranges and shapes of its abilities.
    pub fn of_actor(&self, body: &Body) -> Vec<Reach> {
        let Some((actor, ..)) = self.written(body.id) else { return Vec::new() };
        let (whole, stance) = (self.bundle.whole_actor(actor), self.stance(body));
        let own = self.reading_for(body.id, &whole, None);
        let mut reaches = own.of_walk(body);
        reaches.extend(whole.effects.iter().filter_map(|effect| own.of_area(effect, stance.from, stance.there)));
        for held in &whole.abilities {
            let own = self.reading_for(body.id, &whole, Some(held));
            let id = AssetId::new(Kind::Ability, held.ability.0.clone());
            let Some((id, asset @ Asset::Ability(ability))) = self.bundle.assets.get_key_value(&id) else { continue };
            if let Some(range) = &ability.range {
                reaches.push(circle(&id.name, stance.from, own.measure(id, &FieldPath::default(), "range", range)));
            }
            for (name, node) in ability.wired_nodes() {
                reaches.extend(own.of_node(id, name, node, stance));
            }
            for (_, action) in actions(asset) {
                if let Action::ApplyEffect { effect, to, .. } = action {
                    let holder = if *to == Role::Source { stance.from } else { stance.there };
                    let area = own.of_area(effect, holder, stance.there);
                    reaches.extend(area.filter(|area| reaches.iter().all(|known| known.title != area.title)));
                }
            }
            if reaches.len() >= MOST_REACHES {
                break;
            }
        }
        reaches.truncate(MOST_REACHES);
        reaches
    }

    fn of_walk(&self, body: &Body) -> Vec<Reach> {
        let Some((mut actor, mut asset, mut path)) = self.written(body.id) else { return Vec::new() };
        for (name, ancestor) in self.bundle.ancestors(actor).unwrap_or_default() {
            if !actor.writes(ActorField::Movement) {
                (actor, asset, path) = (ancestor, AssetId::new(Kind::Actor, name.clone()), FieldPath::default());
            }
        }
        let Some(Movement { approach, retreat, .. }) = &actor.movement else { return Vec::new() };
        let title = self.scene.recording.actor(body.id);
        let aim = body.target.and_then(|target| self.scene.body(target)).unwrap_or(body);
        let (touching, path) = (Formula::from(body.radius + aim.radius), path.join("movement"));
        let fields = [("approach", approach.as_ref().unwrap_or(&touching)), ("retreat", retreat)];
        fields.map(|(word, formula)| circle(title, body.position, self.measure(&asset, &path, word, formula))).into()
    }

    fn of_area(&self, effect: &Name, holder: Vector, point: Vector) -> Option<Reach> {
        let own = self.bundle.get::<Effect>(effect)?;
        let mut line = [(effect, own)].into_iter().chain(self.bundle.ancestors(own).unwrap_or_default());
        let (name, writer) =
            line.find(|(_, own)| own.writes(EffectField::Area) || own.without.contains(&EffectField::Area))?;
        let (area, id) = (writer.area.as_ref()?, AssetId::new(Kind::Effect, name.clone()));
        let radius = self.measure(&id, &FieldPath::of("area"), "radius", &area.radius);
        Some(circle(effect, if area.at == AreaCentre::Point { point } else { holder }, radius))
    }

    pub fn of_ground(&self, ground: &Ground) -> Option<Reach> {
        let effect = self.scene.recording.names().effect(ground.zone.effect);
        let mut reach = self.of_area(effect, ground.centre, ground.centre)?;
        if reach.measures[0].is_formula() {
            (reach.length, reach.measures[0].value) = (ground.zone.radius, Some(ground.zone.radius));
        }
        Some(reach)
    }

    /// Of a `Targets` node, where it was tested.
    pub fn of_probe(&self, probe: &Probe) -> Option<Reach> {
        let Site { asset, path, .. } = self.scene.recording.names().site(probe.site);
        let Some(Segment::Key(name)) = path.0.get(1).filter(|_| !probe.is_swung) else { return None };
        let Capsule { from, to, radius } = probe.shape;
        let facing = probe.sector.map_or((to - from).angle(), |sector| sector.facing);
        let node = self.bundle.get::<Ability>(&asset.name)?.nodes.find(name)?;
        let mut reach = self.of_node(asset, name, node, Stance { from, there: from, facing, radius })?;
        let sizes = match probe.sector {
            Some(sector) => [radius, sector.width.to_degrees()],
            None if reach.figure == Figure::Circle => [radius, 0.0],
            None => [(to - from).length(), radius],
        };
        // A formula may have come to something else in other tests.
        for (index, size) in sizes.into_iter().enumerate() {
            if let Some(measure) = reach.measures.get_mut(index).filter(|measure| measure.is_formula()) {
                let dimension = measure.dimension;
                measure.value = Some(size);
                reach.resize(dimension, size);
            }
        }
        Some(reach)
    }

    /// For the first actor that has the ability.
    pub fn of_named_node(&self, id: &AssetId, name: &Name) -> Option<Reach> {
        let node = Ability::of(self.bundle.assets.get(id)?)?.nodes.find(name)?;
        self.scenario.actors.iter().find_map(|(owner, actor)| {
            let (whole, body) = (self.bundle.whole_actor(actor), self.scene.named(owner)?);
            let held = whole.abilities.iter().find(|held| held.ability.matches(&id.name))?;
            self.reading_for(body.id, &whole, Some(held)).of_node(id, name, node, self.stance(body))
        })
    }

    fn of_node(&self, id: &AssetId, name: &Name, node: &Node, stance: Stance) -> Option<Reach> {
        let Stance { from, there, facing, .. } = stance;
        let path = FieldPath::of("nodes").join(name);
        let path = if matches!(node, Node::Targets { .. }) { path.join("shape") } else { path };
        let long = |word, formula| self.measure(id, &path, word, formula);
        let broad = |word, formula| Measure { dimension: Dimension::Breadth, ..long(word, formula) };
        let ahead = |figure, measures| shaped(&id.name, figure, from, facing, measures);
        Some(match node {
            Node::Targets { shape: Shape::Circle { radius, around }, .. } => {
                let centre = if matches!(around, Anchor::Target | Anchor::Point) { there } else { from };
                circle(&id.name, centre, long("radius", radius))
            }
            Node::Targets { shape: Shape::Cone { radius, degrees }, .. } => {
                ahead(Figure::Sector, vec![long("radius", radius), broad("degrees", degrees)])
            }
            Node::Targets { shape: Shape::Sweep { length, radius }, .. } => {
                ahead(Figure::Capsule, vec![long("length", length), broad("radius", radius)])
            }
            Node::Dash { distance, .. } => {
                let distance = long("distance", distance);
                let signed = distance.value.unwrap_or(0.0);
                let facing = if signed < 0.0 { facing + PI } else { facing };
                Reach { facing, length: signed.abs(), breadth: stance.radius, ..ahead(Figure::Capsule, vec![distance]) }
            }
            Node::Projectile { range, radius, count, spread, from: start, .. } => {
                let origin = if *start == LaunchFrom::Target { there } else { from };
                let count = long("count", count).value.unwrap_or(1.0) as usize;
                let reach = if count > 1 {
                    ahead(Figure::Fan(count), vec![long("range", range), broad("spread", spread)])
                } else {
                    let breadth = long("radius", radius).value.unwrap_or(0.0).max(0.0);
                    Reach { breadth, ..ahead(Figure::Capsule, vec![long("range", range)]) }
                };
                Reach { origin, ..reach }
            }
            Node::WeaponTrace { reach, from: Number(first), until: Number(last), .. } => {
                let degrees = Formula::from((last - first).abs());
                let swing = Measure {
                    word: "swing",
                    dimension: Dimension::Breadth,
                    ..self.measure(id, &path, "until", &degrees)
                };
                let facing = facing + first.midpoint(*last).to_radians();
                Reach { facing, ..ahead(Figure::Sector, vec![long("reach", reach), swing]) }
            }
            _ => return None,
        })
    }

    /// The circle that a scenario's actor starts on, whose measures are its spread and its count.
    /// Where one is just a parameter, it is the parameter that they change.
    pub fn of_crowd(&self, actor: ActorId) -> Option<Reach> {
        let (recording, (written, id, path)) = (self.scene.recording, self.written(actor)?);
        let (MemberOrigin::Scenario { first }, Kind::Scenario) = (&recording.member(actor).origin, id.kind) else {
            return None;
        };
        let (name, centre) = (recording.actor(*first), position(&self.bundle.whole_actor(written)));
        let measure = |word, formula: &Formula, seen: &dyn Fn() -> Option<f64>| {
            let own = self.measure(&id, &path, word, formula);
            let text = Name::from(formula.to_string().trim());
            match self.scenario.parameters.iter().find(|(parameter, _)| parameter.matches(&text)) {
                Some((parameter, Number(value))) => {
                    let path = FieldPath::of("parameters").join(parameter);
                    Measure { path, formula: (*value).into(), value: Some(*value), ..own }
                }
                None => Measure { value: own.value.or_else(seen), ..own },
            }
        };
        let members = || Some(recording.parties()[recording.party_of(actor)].members.len() as f64);
        let spread =
            measure("spread", &written.spread, &|| Some((recording.position(*first, Time::ZERO)? - centre).length()));
        let count = Measure { dimension: Dimension::Count, ..measure("count", &written.count, &members) };
        Some(shaped(name, Figure::Circle, centre, 0.0, vec![spread, count]))
    }
}
