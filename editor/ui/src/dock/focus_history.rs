//! Back and Forward, through the tabs that were in front.

use gasworks_project::Project;
use intents::Tab;

use super::Dock;

/// How many tabs Back goes through.
const LONGEST_TRAIL: usize = 100;

impl Dock {
    pub fn can_retrace(&self) -> [bool; 2] {
        self.trail.each_ref().map(|trail| !trail.is_empty())
    }

    pub fn retrace(&mut self, is_back: bool, project: &Project) {
        let (from, to) = if is_back { (0, 1) } else { (1, 0) };
        let front = self.front();
        let is_elsewhere = |tab: &Tab| match tab {
            _ if Some(tab) == front.as_ref() => false,
            Tab::Asset(id) => project.contains(id),
            Tab::File(file) => project.unreadable.iter().any(|broken| broken.file == *file),
            _ => true,
        };
        let Some(tab) = std::iter::from_fn(|| self.trail[from].pop()).find(is_elsewhere) else { return };
        self.trail[to].extend(self.last_in_front.replace(tab.clone()));
        match tab {
            Tab::Asset(id) => self.open(&id, true),
            tab => self.open_tab(tab),
        }
    }

    pub(super) fn leave_trail(&mut self) {
        if let Some(front) = self.front().filter(|front| Some(front) != self.last_in_front.as_ref()) {
            self.trail[0].extend(self.last_in_front.replace(front));
            self.trail[0].drain(..self.trail[0].len().saturating_sub(LONGEST_TRAIL));
            self.trail[1].clear();
        }
    }
}
