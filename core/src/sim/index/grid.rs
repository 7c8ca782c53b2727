//! Which actors or projectiles may be in an area, so that a query about places need not look at them all.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::library::{Id, Ids};
use crate::sim::geometry::Area;

/// Among so few it is quicker to look at each.
const FEW: usize = 16;
/// A body that would be in more cells than this is in none, and is near everything.
const MOST_CELLS: f64 = 64.0;

#[derive(Clone, Debug)]
pub(crate) struct Grid<I> {
    /// All that each touches until its motion next changes. One that has gone has none.
    areas: Ids<I, Option<Area>>,
    /// Made when there are first more than a few. The size of a cell has no bearing on any result.
    cells: Option<Cells<I>>,
}

#[derive(Clone, Debug)]
struct Cells<I> {
    size: f64,
    members: FxHashMap<(i32, i32), SmallVec<[I; 4]>>,
    oversized: Vec<I>,
}

impl<I: Id + Ord> Cells<I> {
    /// `None` if there are more than `most`.
    fn covering(&self, area: Area, most: f64) -> Option<impl Iterator<Item = (i32, i32)> + use<I>> {
        // The cast saturates, so all that is very far away shares the outermost cells.
        let [left, bottom, right, top] =
            [area.low.0, area.low.1, area.high.0, area.high.1].map(|edge| (edge / self.size).floor() as i32);
        let count = (f64::from(right) - f64::from(left) + 1.0) * (f64::from(top) - f64::from(bottom) + 1.0);
        (count <= most).then(|| (left..=right).flat_map(move |x| (bottom..=top).map(move |y| (x, y))))
    }

    /// `None` if it has more cells than there are bodies.
    #[inline(never)]
    fn near(&self, area: Area, bodies: usize) -> Option<Vec<I>> {
        let mut found = self.oversized.clone();
        for cell in self.covering(area, bodies as f64)? {
            found.extend_from_slice(self.members.get(&cell).map_or(&[], |members| members));
        }
        found.sort_unstable();
        found.dedup();
        Some(found)
    }

    fn insert(&mut self, body: I, area: Area) {
        let Some(cells) = self.covering(area, MOST_CELLS) else { return self.oversized.push(body) };
        for cell in cells {
            self.members.entry(cell).or_default().push(body);
        }
    }

    fn remove(&mut self, body: I, area: Area) {
        let Some(cells) = self.covering(area, MOST_CELLS) else { return self.oversized.retain(|held| *held != body) };
        for cell in cells {
            let Some(members) = self.members.get_mut(&cell) else { continue };
            // From the back: a game spawns each actor at one place, and then moves it.
            if let Some(place) = members.iter().rposition(|held| *held == body) {
                members.swap_remove(place);
            }
            if members.is_empty() {
                self.members.remove(&cell);
            }
        }
    }
}

impl<I> Default for Grid<I> {
    fn default() -> Self {
        Self { areas: Ids::default(), cells: None }
    }
}

impl<I: Id + Ord> Grid<I> {
    pub fn area_of(&self, body: I) -> Option<Area> {
        self.areas[body]
    }

    pub fn clear(&mut self) {
        self.areas.clear();
        self.cells = None;
    }

    /// `typical_reach` is of the queries to come.
    pub fn file(&mut self, body: I, area: Option<Area>, typical_reach: f64) {
        while !self.areas.holds(body) {
            self.areas.push(None);
        }
        let old = std::mem::replace(&mut self.areas[body], area);
        if let Some(cells) = &mut self.cells {
            if let Some(old) = old {
                cells.remove(body, old);
            }
            if let Some(area) = area {
                cells.insert(body, area);
            }
        } else if self.areas.len() > FEW {
            self.cells = Some(self.make_cells(typical_reach));
        }
    }

    fn make_cells(&self, typical_reach: f64) -> Cells<I> {
        let widths = self.areas.iter().flatten().map(|area| area.high.0 - area.low.0);
        let size = widths.reduce(f64::min).map_or(typical_reach, |narrowest| typical_reach.max(2.0 * narrowest));
        let mut cells = Cells { size: size.clamp(0.01, 1e12), members: FxHashMap::default(), oversized: Vec::new() };
        for body in self.areas.ids() {
            if let Some(area) = self.areas[body] {
                cells.insert(body, area);
            }
        }
        cells
    }

    /// Visits every body that touches the area, and perhaps others, in the order of their ids.
    #[inline]
    pub fn for_each_near(&self, area: Area, mut visit: impl FnMut(I)) {
        let filed = self.cells.as_ref().and_then(|cells| cells.near(area, self.areas.len()));
        for place in 0..filed.as_ref().map_or(self.areas.len(), Vec::len) {
            let body = filed.as_ref().map_or(I::at(place), |filed| filed[place]);
            if self.areas[body].is_some_and(|own| own.overlaps(area)) {
                visit(body);
            }
        }
    }

    /// Whether it finds each body wherever `rebuilt` has it. It may still have one along a path that it has ended.
    pub fn covers(&self, rebuilt: &Self) -> bool {
        let covers = |own: Area, needed: Area| {
            let slack = 1e-8 * (own.low.0.abs() + own.low.1.abs() + own.high.0.abs() + own.high.1.abs());
            let (below, above) = (needed.low - own.low, own.high - needed.high);
            ![below.0, below.1, above.0, above.1].into_iter().any(|room| room < -slack)
        };
        let needed = |body: I| rebuilt.areas.get(body.index()).copied().flatten();
        self.areas.len() >= rebuilt.areas.len()
            && self.areas.ids().all(|body| match (self.areas[body], needed(body)) {
                (Some(own), Some(needed)) => covers(own, needed) && self.is_in_its_cells(body, own),
                (own, needed) => own.is_none() && needed.is_none(),
            })
    }

    fn is_in_its_cells(&self, body: I, area: Area) -> bool {
        let Some(cells) = &self.cells else { return true };
        match cells.covering(area, MOST_CELLS) {
            Some(mut covering) => {
                covering.all(|cell| cells.members.get(&cell).is_some_and(|held| held.contains(&body)))
            }
            None => cells.oversized.contains(&body),
        }
    }
}
