//! Which actors, projectiles or areas may be in a place, so that a query about places need not look at them all.
//!
//! Cells come in sizes that are powers of two. A body is in just one, which is about as large as it is.
//! So a long path costs no more to file than a short one.

use rustc_hash::FxHashMap;

use super::{SideKey, Sides, SortedSet};
use crate::library::{Id, Ids};
use crate::sim::geometry::Area;

/// Among so few it is quicker to look at each.
const FEW: usize = 16;

#[derive(Clone, Debug)]
pub(crate) struct Grid<I> {
    /// All that each touches until its motion next changes. One that has gone has none.
    bodies: Ids<I, Option<(Area, SideKey)>>,
    /// Those that have one, while there are no cells.
    few: Vec<I>,
    /// Made when there are first more than a few. The size of a cell has no bearing on any result.
    cells: Option<Cells<I>>,
}

#[derive(Clone, Debug)]
struct Cells<I> {
    least_size: f64,
    /// Only those that have a body.
    layers: Vec<Layer<I>>,
    cell_of_body: Ids<I, Option<Cell>>,
}

#[derive(Clone, Debug)]
struct Layer<I> {
    size: f64,
    members: FxHashMap<(i32, i32), SortedSet<(SideKey, I)>>,
}

#[derive(Clone, Copy, Debug)]
struct Cell {
    size: f64,
    place: (i32, i32),
    side: SideKey,
}

/// The cast saturates, so all that is very far away shares the outermost cells.
fn along(coordinate: f64, size: f64) -> i32 {
    let exact = coordinate / size;
    let towards_zero = exact as i32;
    towards_zero.saturating_sub(i32::from(f64::from(towards_zero) > exact))
}

impl Cell {
    /// It may reach half a cell beyond its own.
    fn holds(self, Area { low, high }: Area) -> bool {
        let holds = |place: i32, low: f64, high: f64| {
            let start = (f64::from(place) - 0.5) * self.size;
            start <= low && high <= start + 2.0 * self.size
        };
        holds(self.place.0, low.0, high.0) && holds(self.place.1, low.1, high.1)
    }
}

impl<I: Id + Ord> Cells<I> {
    fn width_of(&self, Area { low, high }: Area) -> f64 {
        self.least_size.max(high.0 - low.0).max(high.1 - low.1)
    }

    fn cell_of(&self, (area, side): (Area, SideKey)) -> Cell {
        const FRACTION: u64 = (1 << 52) - 1;
        // Rounds up to a power of two.
        let size = f64::from_bits((self.width_of(area).to_bits() + FRACTION) & !FRACTION);
        let middle = area.low * 0.5 + area.high * 0.5;
        Cell { size, place: (along(middle.0, size), along(middle.1, size)), side }
    }

    /// A body stays in its cell while that holds it and is not far too large, so a walker seldom changes.
    fn file(&mut self, body: I, filed: Option<(Area, SideKey)>) {
        while !self.cell_of_body.holds(body) {
            self.cell_of_body.push(None);
        }
        if let Some(old) = self.cell_of_body[body] {
            if filed.is_some_and(|(area, side)| {
                side == old.side && old.holds(area) && old.size <= 4.0 * self.width_of(area)
            }) {
                return;
            }
            self.remove(body, old);
        }
        self.cell_of_body[body] = filed.map(|filed| self.cell_of(filed));
        if let Some(new) = self.cell_of_body[body] {
            self.insert(body, new);
        }
    }

    fn layer_of(&self, cell: Cell) -> Option<usize> {
        self.layers.iter().position(|layer| layer.size == cell.size)
    }

    fn insert(&mut self, body: I, cell: Cell) {
        let layer = self.layer_of(cell).unwrap_or_else(|| {
            self.layers.push(Layer { size: cell.size, members: FxHashMap::default() });
            self.layers.len() - 1
        });
        self.layers[layer].members.entry(cell.place).or_default().insert((cell.side, body), ());
    }

    fn remove(&mut self, body: I, cell: Cell) {
        let Some(layer) = self.layer_of(cell) else { return };
        let cells = &mut self.layers[layer].members;
        let Some(members) = cells.get_mut(&cell.place) else { return };
        members.remove((cell.side, body));
        if members.is_empty() {
            cells.remove(&cell.place);
        }
        if cells.is_empty() {
            self.layers.swap_remove(layer);
        }
    }

    #[inline(never)]
    fn near(&self, Area { low, high }: Area, sides: Sides) -> Vec<I> {
        let mut found = Vec::new();
        for Layer { size, members } in &self.layers {
            // A body reaches at most half a cell beyond its own.
            let span = |low: f64, high: f64| along(low - 0.51 * size, *size)..=along(high + 0.51 * size, *size);
            let (across, up) = (span(low.0, high.0), span(low.1, high.1));
            let count = |span: &std::ops::RangeInclusive<i32>| f64::from(*span.end()) - f64::from(*span.start()) + 1.0;
            if count(&across) * count(&up) > members.len() as f64 {
                for (_, members) in members.iter().filter(|((x, y), _)| across.contains(x) && up.contains(y)) {
                    sides.visit(members, I::at(0), |body| found.push(body));
                }
                continue;
            }
            for x in across {
                for members in up.clone().filter_map(|y| members.get(&(x, y))) {
                    sides.visit(members, I::at(0), |body| found.push(body));
                }
            }
        }
        found
    }
}

impl<I> Default for Grid<I> {
    fn default() -> Self {
        Self { bodies: Ids::default(), few: Vec::new(), cells: None }
    }
}

impl<I: Id + Ord> Grid<I> {
    pub fn area_of(&self, body: I) -> Option<Area> {
        self.filed(body).map(|(area, _)| area)
    }

    fn filed(&self, body: I) -> Option<(Area, SideKey)> {
        *self.bodies.get(body.index())?
    }

    pub fn clear(&mut self) {
        self.bodies.clear();
        self.few.clear();
        self.cells = None;
    }

    /// `typical_reach` is of the queries to come.
    pub fn file(&mut self, body: I, new: Option<(Area, SideKey)>, typical_reach: f64) {
        while !self.bodies.holds(body) {
            self.bodies.push(None);
        }
        let old = std::mem::replace(&mut self.bodies[body], new);
        if let Some(cells) = &mut self.cells {
            cells.file(body, new);
        } else if new.is_none() {
            self.few.retain(|held| *held != body);
        } else if old.is_none() {
            self.few.push(body);
            if self.few.len() > FEW {
                self.cells = Some(self.make_cells(typical_reach));
            }
        }
    }

    fn make_cells(&self, typical_reach: f64) -> Cells<I> {
        let mut cells =
            Cells { least_size: typical_reach.clamp(0.01, 1e12), layers: Vec::new(), cell_of_body: Ids::default() };
        for &body in &self.few {
            cells.file(body, self.bodies[body]);
        }
        cells
    }

    /// Visits once each body on those sides that touches the area, and perhaps others. No result may depend on the order.
    #[inline]
    pub fn for_each_near(&self, area: Area, sides: Sides, mut visit: impl FnMut(I)) {
        let filed = self.cells.as_ref().map(|cells| cells.near(area, sides));
        for &body in filed.as_ref().unwrap_or(&self.few) {
            if self.bodies[body].is_some_and(|(own, side)| sides.contains(side) && own.overlaps(area)) {
                visit(body);
            }
        }
    }

    /// Whether it finds each body just where `rebuilt` has it.
    pub fn agrees_with(&self, rebuilt: &Self) -> bool {
        self.bodies.ids().chain(rebuilt.bodies.ids()).all(|body| {
            self.filed(body) == rebuilt.filed(body) && self.filed(body).is_none_or(|own| self.is_in_its_cell(body, own))
        })
    }

    fn is_in_its_cell(&self, body: I, filed: (Area, SideKey)) -> bool {
        let Some(cells) = &self.cells else { return self.few.contains(&body) };
        let Some(cell) = cells.cell_of_body[body].filter(|cell| cell.side == filed.1) else { return false };
        let members = cells.layer_of(cell).and_then(|layer| cells.layers[layer].members.get(&cell.place));
        members.is_some_and(|members| members.get((cell.side, body)).is_some())
    }
}
