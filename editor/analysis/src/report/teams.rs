//! Each team's health together, which says who is winning.

use gasworks_core::authoring::*;
use indexmap::IndexMap;

use super::{AttributeCurve, Point, Recording};

pub const TEAM_HEALTH: &str = "Team health %";
const MOST_TEAMS: usize = 4;

#[derive(Default)]
struct Team {
    start: f64,
    /// When, and by how much.
    changes: Vec<(f64, f64)>,
}

/// A curve for each team, in percent of what it starts with, unless there is only one or there are many. Summons
/// do not count, or a boss would gain by calling its adds. `curves` has those of each of the recording's actors.
pub(super) fn team_health(recording: &Recording, curves: &[Vec<(AttributeCurve, bool)>]) -> Vec<AttributeCurve> {
    let mut teams: IndexMap<&str, (&Name, Team)> = IndexMap::new();
    for actor in recording.actors().filter(|actor| !recording.is_spawned(*actor)) {
        let health = curves[actor.position()].iter().find(|(curve, _)| recording.is_health(&curve.attribute));
        let Some((name, (curve, _))) = recording.member(actor).team.as_ref().zip(health) else { continue };
        let (_, team) = teams.entry(name.key()).or_insert_with(|| (name, Team::default()));
        let left = |point: &Point| point.current.max(0.0);
        team.start += left(&curve.points[0]);
        team.changes.extend(curve.points.windows(2).map(|pair| (pair[1].time, left(&pair[1]) - left(&pair[0]))));
    }
    teams.retain(|_, (_, team)| team.start > 0.0);
    if !(2..=MOST_TEAMS).contains(&teams.len()) {
        return Vec::new();
    }
    teams.into_values().map(|(name, team)| team.curve(name)).collect()
}

impl Team {
    fn curve(mut self, name: &Name) -> AttributeCurve {
        self.changes.sort_by(|one, other| one.0.total_cmp(&other.0));
        let (mut points, mut health) = (vec![Point { time: 0.0, base: 100.0, current: 100.0 }], self.start);
        for instant in self.changes.chunk_by(|one, next| one.0 == next.0) {
            health += instant.iter().map(|(_, change)| change).sum::<f64>();
            let percent = (health / self.start * 1000.0).round().abs() / 10.0;
            if points.last().is_some_and(|last| last.current != percent) {
                points.push(Point { time: instant[0].0, base: percent, current: percent });
            }
        }
        AttributeCurve { actor: name.clone(), attribute: TEAM_HEALTH.into(), points }
    }
}
