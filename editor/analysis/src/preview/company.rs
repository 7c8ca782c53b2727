//! Whom a quick preview needs besides its source and its target, and where: someone to bounce to, to heal, or to walk
//! out of an area.

use gasworks_core::authoring::*;

use super::companions::wired_part;
use super::search::{Search, telling_base};
use super::suggest::satisfying;
use super::{Bystander, Setup, Traced, WalkOff};
use crate::report::starting_values;
use crate::staging::{SOURCE, TARGET, health_of, hits_several, well_within};

/// Between the centres of two that should be seen apart.
const APART: f64 = 130.0;
/// For the hits of one projectile.
const MOST_IN_A_ROW: f64 = 3.0;
/// Of their full health, for what chooses among them. The nearest is not the worst hurt, so that the order shows.
const HURT: [f64; 2] = [0.6, 0.3];
/// For a size whose formula was never evaluated.
const USUAL_SIZE: f64 = 300.0;

struct Company<'r> {
    run: &'r Traced,
    setup: Setup,
    full_health: Option<f64>,
}

impl Search<'_> {
    /// `bare` with the bystanders that `run` lacked, if it lacked any. One feature is shown, the first that is found.
    pub fn with_company(&self, run: &Traced, bare: &Setup) -> Option<Setup> {
        let setup = Setup { places: self.setup.places.clone(), bystanders: Vec::new(), ..bare.clone() };
        let mut company = Company { run, setup, full_health: None };
        let ability = self.bundle.asset(self.subject).and_then(Ability::of).map(wired_part).unwrap_or_default();
        let area = first_area(self.bundle, run);
        if area.is_none() && !ability.nodes.iter().any(|(_, node)| wants_company(node)) {
            return None;
        }
        company.full_health = self.full_health(run);
        let range = ability.range.as_ref().map_or(f64::INFINITY, |range| company.size(range));
        match ability.nodes.iter().map(|(_, node)| node).find(|node| wants_company(node)) {
            Some(node @ Node::Targets { .. }) => company.for_targets(node),
            Some(node) => company.for_projectile(node, range),
            None => company.for_area(&area?),
        }
        self.choices.apply_to(&mut company.setup);
        Some(company.setup)
    }

    /// What the target starts with when nothing lowers it.
    fn full_health(&self, run: &Traced) -> Option<f64> {
        let (health, recording) = (health_of(self.bundle)?, &run.recording);
        if self.setup.target_bases.find(health).is_some() {
            return telling_base(self.bundle, health, 1.0).map(|(_, full)| full.0);
        }
        let start = starting_values(recording, &recording.trace, recording.trace.setup_length);
        start.into_iter().find_map(|((actor, attribute), point)| {
            let is_it =
                recording.actor(actor).key() == TARGET && recording.names().attribute(attribute).matches(health);
            is_it.then_some(point.base)
        })
    }

    /// Brings the target nearer, if an ability of the source failed for its `range`.
    pub fn come_into_range(&mut self, run: &Traced) {
        if self.choices.places.is_none()
            && let Some((_, range)) = too_far(run)
        {
            self.setup.set_distance(well_within(range));
        }
    }
}

/// The distance and the range, if the source's first failure for that reason was with the target.
pub fn too_far(run: &Traced) -> Option<(f64, f64)> {
    let recording = &run.recording;
    for (id, event) in recording.numbered(0..recording.trace.events.len()) {
        if matches!(event.happening, Happening::Failed { .. }) && recording.actor(event.actor).key() == SOURCE {
            for check in recording.trace.checks(id) {
                if let Evidence::TooFar { distance, range, .. } = check.evidence {
                    return Some((distance, range));
                }
            }
        }
    }
    None
}

fn wants_company(node: &Node) -> bool {
    match node {
        Node::Targets { shape, side, r#where, order_by, fresh, .. } => {
            let is_placed = matches!(shape, Shape::Cone { .. } | Shape::Circle { around: Anchor::Point, .. });
            is_placed || *side == Side::Allies || r#where.is_some() || order_by.is_some() || *fresh
        }
        Node::Projectile { side, .. } => hits_several(node) || *side == Side::Allies,
        _ => false,
    }
}

/// An area that the subject opened.
struct Opened {
    area: EffectArea,
    holder: Name,
    time: f64,
    /// How long its entry lasted.
    seconds: f64,
}

fn first_area(bundle: &TrackedBundle, run: &Traced) -> Option<Opened> {
    let mut seen = Vec::new();
    for event in run.events_that_matter() {
        let Happening::Applied { effect, entry: Some(entry), .. } = event.happening else { continue };
        if seen.contains(&effect) {
            continue;
        }
        seen.push(effect);
        let own = bundle.get::<Effect>(run.recording.names().effect(effect));
        if let Some(area) = own.and_then(|own| bundle.whole_effect(own).area) {
            let (holder, time) = (run.recording.actor(event.actor).clone(), event.time.seconds());
            return Some(Opened { area, holder, time, seconds: run.end_of(entry) - time });
        }
    }
    None
}

fn along(from: Vector, degrees: f64, distance: f64) -> Vector {
    from + Vector::toward(degrees.to_radians()) * distance
}

impl Company<'_> {
    /// As it is written, or as it came out in the run.
    fn size(&self, formula: &Formula) -> f64 {
        let (recording, text) = (&self.run.recording, formula.to_string());
        let sampled = || {
            let mut samples = recording.trace.samples();
            samples
                .find(|(site, _)| recording.names().site(*site).text.as_deref() == Some(&text))
                .map(|(_, it)| it.least)
        };
        formula.constant().or_else(sampled).filter(|size| size.is_finite()).unwrap_or(USUAL_SIZE).clamp(0.0, 1e6)
    }

    fn place(&self, actor: &str) -> Vector {
        self.setup.place_of(&actor.into())
    }

    fn add(&mut self, bystander: Bystander, at: Vector) {
        self.setup.bystanders.push(bystander);
        let name = self.setup.bystander_names().pop().expect("one has just been added");
        self.setup.places.set(name, (Number(at.0.round() + 0.0), Number(at.1.round() + 0.0)));
    }

    fn bystander(&self, side: Side, tags: &Requirement, health_share: Option<f64>) -> Bystander {
        let health = self.full_health.zip(health_share).map(|(full, share)| (full * share).round());
        Bystander { is_ally: side == Side::Allies, health, tags: satisfying([tags].into_iter()), walk: None }
    }

    fn bring_target_within(&mut self, reach: f64) {
        if self.setup.distance() > reach {
            self.setup.set_distance(well_within(reach));
        }
    }

    fn for_targets(&mut self, node: &Node) {
        let Node::Targets { shape, side, tags, r#where, order_by, .. } = node else { return };
        if *side != Side::Allies {
            // Or the ability would miss the one that it is aimed at.
            for tag in satisfying([tags].into_iter()) {
                if !self.setup.target_tags.contains(&tag) {
                    self.setup.target_tags.push(tag);
                }
            }
        }
        let (source, target) = (self.place(SOURCE), self.place(TARGET));
        let places = match shape {
            Shape::Cone { radius, degrees } => {
                let (radius, half) = (self.size(radius), self.size(degrees).min(360.0) / 2.0);
                self.bring_target_within(radius);
                // One inside, and one just beside it.
                [along(source, half * 0.6, radius * 0.8), along(source, -(half + 25.0).min(180.0), radius * 0.8)]
            }
            Shape::Circle { radius, around } => {
                let (radius, is_own) = (self.size(radius), *around == Anchor::Source);
                if is_own && *side != Side::Allies {
                    self.bring_target_within(radius);
                }
                let (centre, near) = (if is_own { source } else { target }, (radius * 0.7).min(APART));
                [along(centre, 90.0, near), along(centre, -70.0, (near * 1.3).min(radius))]
            }
            Shape::Sweep { length, .. } => [0.5, 0.9].map(|share| along(source, 0.0, self.size(length) * share)),
            Shape::Everyone => {
                let centre = if *side == Side::Allies { source } else { target };
                [along(centre, 90.0, APART), along(centre, -90.0, APART * 1.3)]
            }
        };
        let is_chosen = *side == Side::Allies || r#where.is_some() || order_by.is_some();
        for (place, share) in places.into_iter().zip(HURT) {
            self.add(self.bystander(*side, tags, is_chosen.then_some(share)), place);
        }
    }

    /// `furthest` is the ability's own range.
    fn for_projectile(&mut self, node: &Node, furthest: f64) {
        let Node::Projectile { range, count, spread, pierce, bounces, from, side, tags, .. } = node else { return };
        let [range, count, spread, pierce, bounces] = [range, count, spread, pierce, bounces].map(|it| self.size(it));
        let bystander = self.bystander(*side, tags, (*side == Side::Allies).then_some(HURT[0]));
        if *from == LaunchFrom::Source {
            self.bring_target_within(range);
        }
        let (source, target, distance) = (self.place(SOURCE), self.place(TARGET), self.setup.distance());
        let mut places = Vec::new();
        if count >= 1.5 && spread > 0.0 {
            let (count, is_ring) = (count.round(), spread >= 360.0);
            let outer = if is_ring { 360.0 / count * (count / 3.0).round() } else { spread / 2.0 };
            // Far enough out for the outer ones to pass the middle.
            let out = (APART / outer.min(90.0).to_radians().sin()).max(2.0 * APART).min(range * 0.9);
            if *from == LaunchFrom::Source && (is_ring || count % 2.0 == 1.0) {
                self.setup.set_distance(out.floor().min(well_within(furthest)).max(distance));
            }
            let origin = if *from == LaunchFrom::Target { target } else { source };
            places.extend([outer, -outer].map(|degrees| along(origin, degrees, out)));
            // A ring of two has one other.
            places.truncate(if is_ring { count as usize - 1 } else { 2 });
        } else if bounces >= 0.5 {
            let (mut last, step) = (target, (range * 0.6).min(1.4 * APART));
            for hop in 0..bounces.round().min(MOST_IN_A_ROW) as usize {
                last = along(last, if hop % 2 == 0 { 50.0 } else { -30.0 }, step);
                places.push(last);
            }
        } else if pierce >= 0.5 || *from == LaunchFrom::Target {
            let behind = pierce.round().clamp(1.0, MOST_IN_A_ROW);
            let left = if *from == LaunchFrom::Target { range } else { range - distance };
            let step = (left / behind).min(APART);
            places.extend((1..=behind as usize).map(|row| along(target, 0.0, step * row as f64)));
        } else {
            places.push(along(source, 0.0, (distance + APART).min(range)));
        }
        for place in places {
            self.add(bystander.clone(), place);
        }
    }

    /// One who starts in it, and walks out while it lasts.
    fn for_area(&mut self, Opened { area, holder, time, seconds }: &Opened) {
        let radius = self.size(&area.radius);
        let is_at_target = area.at == AreaCentre::Point || holder.key() == TARGET;
        if !is_at_target && area.side != Side::Allies {
            self.bring_target_within(radius);
        }
        let (centre, inside) = (self.place(if is_at_target { TARGET } else { SOURCE }), radius * 0.6);
        let walk = WalkOff {
            at: ((time + (seconds / 3.0).min(2.0)) * 10.0).round() / 10.0,
            distance: (radius * 0.4 + APART).round(),
        };
        let bystander = self.bystander(area.side, &area.tags, (area.side == Side::Allies).then_some(HURT[1]));
        self.add(Bystander { walk: Some(walk), ..bystander }, along(centre, 90.0, inside));
    }
}
