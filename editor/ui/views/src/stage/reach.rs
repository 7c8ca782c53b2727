//! How far the node that is selected in an ability's graph reaches.

use egui::{Align2, Ui, vec2};
use gasworks_analysis::preview::Outcome;
use gasworks_analysis::report::rounded;
use gasworks_analysis::report::stage::{Body, Scene};
use gasworks_core::authoring::*;
use intents::View;
use widgets::theme;

use super::Camera;
use super::shapes::outline;

const ARC_STEPS: u32 = 40;

pub struct Reach {
    area: Area,
    label: String,
}

enum Area {
    Capsule(Capsule),
    /// A swing's: the hilt, and then the tip at each angle.
    Fan(Vec<Vector>),
}

/// For the first actor that has the ability, where it stands at the playhead.
pub fn of_selected_node(ui: &Ui, view: &View, outcome: &Outcome, scene: &Scene) -> Option<Reach> {
    let (id, recording, bundle) = (view.active?, &outcome.recording, &view.project.bundle);
    let name = Name::from(canvas::selected(ui.ctx(), forms::canvas_id(id))?.as_str());
    let node = Ability::of(bundle.assets.get(id)?)?.nodes.find(&name)?;
    let cast =
        |body: &Body| outcome.scenario.actors.find(recording.actor(body.id)).map(|actor| bundle.whole_actor(actor));
    let has_it = |body: &&Body| {
        cast(body).is_some_and(|actor| actor.abilities.iter().any(|held| held.ability.matches(&id.name)))
    };
    let owner = scene.bodies.iter().find(has_it)?;
    let aim = cast(owner)?
        .target
        .and_then(|target| scene.bodies.iter().find(|body| recording.actor(body.id).matches(&target)));
    let (from, there) = (owner.position, aim.unwrap_or(owner).position);
    let facing = if there == from { owner.facing } else { (there - from).angle() };

    let size = |formula: &Formula, fields: &[&'static str]| {
        let path = fields.iter().fold(FieldPath::of("nodes").join(&name), |path, field| path.join(*field));
        formula.constant().or_else(|| Some(outcome.values.get(&(id.clone(), path))?.most))
    };
    let ahead = |length: f64, radius: f64, word: &str| {
        let capsule = Capsule { from, to: from + Vector::toward(facing) * length, radius: radius.max(0.0) };
        Reach { area: Area::Capsule(capsule), label: format!("{word} {}", rounded(length)) }
    };
    Some(match node {
        Node::Targets { shape: Shape::Circle { radius, around }, .. } => {
            let (centre, radius) =
                (if *around == Role::Target { there } else { from }, size(radius, &["shape", "radius"])?.max(0.0));
            Reach {
                area: Area::Capsule(Capsule { from: centre, to: centre, radius }),
                label: format!("radius {}", rounded(radius)),
            }
        }
        Node::Targets { shape: Shape::Sweep { length, radius }, .. } => {
            ahead(size(length, &["shape", "length"])?.max(0.0), size(radius, &["shape", "radius"])?, "length")
        }
        Node::Dash { distance, .. } => ahead(size(distance, &["distance"])?, owner.radius, "distance"),
        Node::Projectile { range, radius, .. } => {
            ahead(size(range, &["range"])?.max(0.0), size(radius, &["radius"])?, "range")
        }
        Node::WeaponTrace { reach, radius, from: first, until, .. } => {
            let (reach, arc) = (size(reach, &["reach"])?.max(0.0), (until.0 - first.0).clamp(-360.0, 360.0));
            let length = reach + size(radius, &["radius"])?.max(0.0);
            let tip = |step| {
                from + Vector::toward(facing + (first.0 + arc * f64::from(step) / f64::from(ARC_STEPS)).to_radians())
                    * length
            };
            Reach {
                area: Area::Fan([from].into_iter().chain((0..=ARC_STEPS).map(tip)).collect()),
                label: format!("reach {}", rounded(reach)),
            }
        }
        _ => return None,
    })
}

impl Reach {
    pub fn corners(&self) -> Vec<Vector> {
        match self.area {
            Area::Capsule(Capsule { from, to, radius }) => [from, to]
                .into_iter()
                .flat_map(|end| [end - Vector(radius, radius), end + Vector(radius, radius)])
                .collect(),
            Area::Fan(ref points) => points.clone(),
        }
    }

    pub fn paint(&self, ui: &Ui, view: &View, camera: &Camera) {
        let mut points = match &self.area {
            Area::Capsule(capsule) => outline(camera, capsule),
            Area::Fan(points) => points.iter().map(|point| camera.point(*point)).collect(),
        };
        let bounds = egui::Rect::from_points(&points);
        points.extend(points.first().copied());
        let dash = (bounds.size().length() / 200.0).max(5.0);
        ui.painter().extend(egui::Shape::dashed_line(&points, (1.5, view.palette.accent), dash, dash * 0.6));
        let label = ui.painter().text(
            bounds.right_top() - vec2(0.0, 2.0),
            Align2::RIGHT_BOTTOM,
            &self.label,
            theme::small(),
            view.palette.accent,
        );
        let response = ui.interact(label, ui.id().with("reach"), egui::Sense::hover());
        response.widget_info(|| {
            egui::WidgetInfo::labeled(egui::WidgetType::Image, true, format!("The selected node's {}", self.label))
        });
    }
}
