//! A sketch of each example game's fight, in the manner of the stage.

use egui::{Align2, Color32, Painter, Pos2, Rect, Shape, Stroke, Vec2, vec2};
use gasworks_project::Example;
use widgets::theme::{self, Palette};

/// The size of a sketch, in its own units.
pub const WIDTH: f32 = 200.0;
pub const HEIGHT: f32 = 120.0;

type Point = (f32, f32);

pub fn paint(painter: &Painter, rect: Rect, palette: &Palette, example: Example) {
    let painter = painter.with_clip_rect(rect.shrink(1.0));
    let sketch = Sketch { painter, origin: rect.min, scale: rect.width() / WIDTH, palette };
    match example {
        Example::Moba => sketch.moba(),
        Example::Raid => sketch.raid(),
        Example::Survivors => sketch.survivors(),
        Example::Tactics => sketch.tactics(),
    }
}

struct Sketch<'a> {
    painter: Painter,
    origin: Pos2,
    scale: f32,
    palette: &'a Palette,
}

fn towards((x, y): Point, degrees: f32, distance: f32) -> Point {
    let way = Vec2::angled(degrees.to_radians()) * distance;
    (x + way.x, y + way.y)
}

impl Sketch<'_> {
    fn moba(&self) {
        let [red, _, yellow, _, teal, blue, ..] = self.palette.hues;
        self.area((148.0, 76.0), 29.0, teal);
        self.shot((40.0, 40.0), (136.0, 33.0), yellow);
        for degrees in [-18.0, -6.0, 6.0] {
            self.shot((34.0, 92.0), towards((34.0, 92.0), degrees, 48.0), blue);
        }
        for (at, color) in [((92.0, 56.0), blue), ((96.0, 70.0), blue), ((107.0, 58.0), red), ((110.0, 73.0), red)] {
            self.dot(at, 3.5, color);
        }
        self.actor((40.0, 40.0), 9.0, blue, 0.8);
        self.actor((34.0, 92.0), 8.0, blue, 0.55);
        self.actor((158.0, 31.0), 8.0, red, 0.35);
        self.actor((150.0, 79.0), 9.0, red, 0.7);
    }

    fn raid(&self) {
        let [red, orange, _, green, _, blue, ..] = self.palette.hues;
        let boss = (112.0, 58.0);
        let arc = (-4..=4).map(|step| self.at(towards(boss, 8.0 * step as f32, 72.0)));
        let cone = [self.at(boss)].into_iter().chain(arc).collect();
        self.painter.add(Shape::convex_polygon(cone, red.gamma_multiply(0.16), Stroke::new(1.0, red)));
        self.area((58.0, 46.0), 16.0, orange);
        self.area((36.0, 96.0), 16.0, orange);
        self.painter.line_segment([self.at((84.0, 100.0)), self.at((142.0, 62.0))], Stroke::new(1.5, green));
        self.shot((26.0, 62.0), (86.0, 66.0), blue);
        self.actor(boss, 18.0, red, 0.4);
        self.actor((142.0, 58.0), 8.0, blue, 0.5);
        self.actor((84.0, 100.0), 7.0, blue, 0.9);
        self.actor((26.0, 62.0), 7.0, blue, 0.75);
        for at in [(80.0, 24.0), (70.0, 82.0), (128.0, 98.0)] {
            self.dot(at, 3.5, red);
        }
    }

    fn survivors(&self) {
        let [red, _, yellow, _, _, blue, violet, _] = self.palette.hues;
        let hero = (100.0, 62.0);
        // The golden angle scatters them evenly, with no rows.
        for index in 0..190 {
            let at = towards(hero, 137.508 * index as f32, (1700.0 + 62.0 * index as f32).sqrt());
            if index % 23 == 7 { self.dot(at, 4.5, violet) } else { self.dot(at, 2.0, red) }
        }
        self.area(hero, 31.0, yellow);
        for degrees in [-50.0, -35.0, -20.0, -5.0, 10.0] {
            self.shot(hero, towards(hero, degrees, 52.0), yellow);
        }
        self.actor(hero, 8.0, blue, 0.6);
    }

    fn tactics(&self) {
        let [red, _, yellow, _, _, blue, ..] = self.palette.hues;
        let rule = Stroke::new(1.0, self.palette.line);
        for line in 1..9 {
            let along = 24.0 * line as f32;
            self.painter.line_segment([self.at((along, 0.0)), self.at((along, HEIGHT))], rule);
            self.painter.line_segment([self.at((0.0, along)), self.at((WIDTH, along))], rule);
        }
        let path = [self.at((36.0, 84.0)), self.at((84.0, 84.0))];
        self.painter.extend(Shape::dashed_line(&path, Stroke::new(1.5, blue), 4.0, 3.0));
        self.actor((84.0, 84.0), 8.0, blue, 0.85);
        self.actor((36.0, 36.0), 7.0, blue, 0.6);
        self.actor((108.0, 84.0), 9.0, red, 0.3);
        self.actor((84.0, 36.0), 7.0, red, 1.0);

        // A twenty-sided die, seen from one face.
        let die = (156.0, 52.0);
        let rim: Vec<Pos2> = (0..6).map(|corner| self.at(towards(die, 60.0 * corner as f32 - 90.0, 32.0))).collect();
        let face: Vec<Pos2> = (0..3).map(|corner| self.at(towards(die, 120.0 * corner as f32 - 90.0, 22.0))).collect();
        let edge = Stroke::new(1.2, yellow);
        self.painter.add(Shape::convex_polygon(rim.clone(), self.palette.raised, edge));
        for (corner, &from) in face.iter().enumerate() {
            for neighbour in [5, 0, 1] {
                self.painter.line_segment([from, rim[(2 * corner + neighbour) % 6]], edge);
            }
        }
        self.painter.add(Shape::convex_polygon(face, yellow.gamma_multiply(0.16), edge));
        self.painter.text(self.at((die.0, die.1 + 2.0)), Align2::CENTER_CENTER, "20", theme::strong(13.0), yellow);
    }

    fn at(&self, (x, y): Point) -> Pos2 {
        self.origin + vec2(x, y) * self.scale
    }

    fn dot(&self, at: Point, radius: f32, color: Color32) {
        self.painter.circle_filled(self.at(at), radius * self.scale, color);
    }

    fn area(&self, at: Point, radius: f32, color: Color32) {
        self.painter.circle(self.at(at), radius * self.scale, color.gamma_multiply(0.16), Stroke::new(1.0, color));
    }

    fn shot(&self, from: Point, to: Point, color: Color32) {
        self.painter.line_segment([self.at(from), self.at(to)], Stroke::new(1.2, color.gamma_multiply(0.55)));
        self.dot(to, 2.2, color);
    }

    /// With a bar for the share of its `health` that is left.
    fn actor(&self, (x, y): Point, radius: f32, color: Color32, health: f32) {
        self.dot((x, y), radius, self.palette.chrome);
        self.painter.circle(self.at((x, y)), radius * self.scale, color.gamma_multiply(0.4), Stroke::new(1.5, color));
        let bar = Rect::from_center_size(self.at((x, y - radius - 5.0)), vec2(2.2 * radius, 3.0) * self.scale);
        self.painter.rect_filled(bar, 1, self.palette.hover);
        self.painter.rect_filled(bar.with_max_x(bar.left() + bar.width() * health), 1, self.palette.good);
    }
}
