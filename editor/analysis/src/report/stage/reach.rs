//! A shape on the floor whose edges stand for numbers in an asset.

use std::f64::consts::FRAC_PI_2;

use gasworks_core::authoring::*;
use gasworks_project::Project;
use gasworks_project::edit::stage::{resized, set_count, set_formula, set_swing};

use super::{Corners, widened};
use crate::report::rounded;

#[derive(Clone, Debug)]
pub struct Reach {
    /// The ability, effect or actor that it belongs to.
    pub title: Name,
    pub figure: Figure,
    pub origin: Vector,
    pub facing: f64,
    /// A radius, or a capsule's length.
    pub length: f64,
    /// Degrees, or a capsule's radius.
    pub breadth: f64,
    pub measures: Vec<Measure>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Figure {
    Circle,
    Sector,
    /// A sector of so many projectiles.
    Fan(usize),
    Capsule,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Dimension {
    Length,
    Breadth,
    /// Of a crowd. It has no edge.
    Count,
}

/// One number, in the asset that writes it.
#[derive(Clone, Debug)]
pub struct Measure {
    /// The field's name.
    pub word: &'static str,
    pub dimension: Dimension,
    pub asset: AssetId,
    pub path: FieldPath,
    pub formula: Formula,
    /// `None` for a formula that the run never evaluated.
    pub value: Option<f64>,
}

impl Measure {
    pub fn is_formula(&self) -> bool {
        self.formula.constant().is_none()
    }

    pub fn is_angle(&self) -> bool {
        self.dimension == Dimension::Breadth && self.word != "radius"
    }

    /// "300", "90°".
    pub fn words(&self, value: f64) -> String {
        format!("{}{}", rounded(value), if self.is_angle() { "°" } else { "" })
    }

    /// What it would be written as, to come to `value`.
    pub fn written_for(&self, value: f64) -> Option<Formula> {
        resized(&self.formula, self.value?, value)
    }

    pub fn set(&self, project: &mut Project, value: f64) {
        if let [_, Segment::Key(actor), Segment::Field("count")] = &self.path.0[..]
            && !self.is_formula()
        {
            set_count(project, &self.asset.name, actor, value);
        } else if let [Segment::Field("nodes"), Segment::Key(node), Segment::Field("until")] = &self.path.0[..] {
            set_swing(project, &self.asset.name, node, value);
        } else if let Some(formula) = self.written_for(value) {
            set_formula(project, &self.asset, &self.path, &formula);
        }
    }
}

impl Reach {
    /// It has a size that is known, and is not 0.
    pub fn can_be_drawn(&self) -> bool {
        self.length > 0.0 && self.measures.iter().all(|measure| measure.value.is_some())
    }

    pub fn size(&self, dimension: Dimension) -> f64 {
        if dimension == Dimension::Length { self.length } else { self.breadth }
    }

    pub fn resize(&mut self, dimension: Dimension, size: f64) {
        *if dimension == Dimension::Length { &mut self.length } else { &mut self.breadth } = size;
    }

    fn half_angle(&self) -> f64 {
        self.breadth.clamp(0.0, 360.0).to_radians() / 2.0
    }

    /// A place as how far ahead of the origin it is, and how far to either side.
    fn local(&self, place: Vector) -> Vector {
        let (Vector(x, y), Vector(cosine, sine)) = (place - self.origin, Vector::toward(self.facing));
        Vector(x * cosine + y * sine, (y * cosine - x * sine).abs())
    }

    /// Where an edge is best taken hold of.
    pub fn handle(&self, dimension: Dimension) -> Vector {
        let toward = |turn: f64, length: f64| Vector::toward(self.facing + turn) * length;
        self.origin
            + match (self.figure, dimension) {
                (Figure::Capsule, Dimension::Length) => toward(0.0, self.length + self.breadth),
                (Figure::Capsule, _) => toward(0.0, self.length / 2.0) + toward(FRAC_PI_2, self.breadth),
                (_, Dimension::Length) => toward(0.0, self.length),
                _ => toward(self.half_angle(), self.length * 0.75),
            }
    }

    /// The size that would put an edge at `place`.
    pub fn size_at(&self, dimension: Dimension, place: Vector) -> f64 {
        let local = self.local(place);
        match (self.figure, dimension) {
            (Figure::Capsule, Dimension::Length) => local.0 - self.breadth,
            (Figure::Capsule, _) => local.1,
            (_, Dimension::Length) => local.length(),
            _ => 2.0 * local.angle().to_degrees(),
        }
    }

    /// How far `place` is from an edge, if it lies beside that edge.
    pub fn gap(&self, dimension: Dimension, place: Vector) -> Option<f64> {
        let local = self.local(place);
        let (is_beside, gap) = match (self.figure, dimension) {
            (Figure::Circle, _) => (true, local.length() - self.length),
            (Figure::Capsule, Dimension::Length) => {
                (local.0 > self.length, (local - Vector(self.length, 0.0)).length() - self.breadth)
            }
            (Figure::Capsule, _) => ((0.0..=self.length).contains(&local.0), local.1 - self.breadth),
            (_, Dimension::Length) => (local.angle() <= self.half_angle(), local.length() - self.length),
            _ => (local.length() <= self.length, (local.angle() - self.half_angle()) * local.length()),
        };
        is_beside.then_some(gap.abs())
    }

    /// Two corners, moved apart to hold it.
    pub fn widen(&self, corners: Corners) -> Corners {
        match self.figure {
            Figure::Circle => widened(corners, self.origin, self.length),
            Figure::Capsule => {
                let tip = self.origin + Vector::toward(self.facing) * self.length;
                widened(widened(corners, self.origin, self.breadth), tip, self.breadth)
            }
            Figure::Sector | Figure::Fan(_) => (-4..=4).fold(corners, |corners, step| {
                let way = Vector::toward(self.facing + self.half_angle() * f64::from(step) / 4.0);
                widened(corners, self.origin + way * self.length, 0.0)
            }),
        }
    }
}
