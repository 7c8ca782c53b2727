//! Back and Forward, through the tabs that were in front.

use gasworks_project::Project;
use intents::Tab;

/// How many tabs Back goes through.
const LONGEST_TRAIL: usize = 100;

#[derive(Default)]
pub struct FocusHistory {
    /// The tabs that were in front before this one, latest last, and those that going back has left.
    trail: [Vec<Tab>; 2],
    current: Option<Tab>,
}

impl FocusHistory {
    pub fn can_retrace(&self) -> [bool; 2] {
        self.trail.each_ref().map(|trail| !trail.is_empty())
    }

    /// The tab to bring to the front.
    pub fn retrace(&mut self, is_back: bool, project: &Project) -> Option<Tab> {
        let (from, to) = if is_back { (0, 1) } else { (1, 0) };
        let is_elsewhere = |tab: &Tab| match tab {
            _ if Some(tab) == self.current.as_ref() => false,
            Tab::Asset(id) => project.contains(id),
            Tab::File(file) => project.unreadable.iter().any(|broken| broken.file == *file),
            _ => true,
        };
        let tab = std::iter::from_fn(|| self.trail[from].pop()).find(is_elsewhere)?;
        self.trail[to].extend(self.current.replace(tab.clone()));
        Some(tab)
    }

    pub fn visit(&mut self, front: &Tab) {
        if Some(front) != self.current.as_ref() {
            self.trail[0].extend(self.current.replace(front.clone()));
            self.trail[0].drain(..self.trail[0].len().saturating_sub(LONGEST_TRAIL));
            self.trail[1].clear();
        }
    }

    pub fn forget(&mut self, tab: &Tab) {
        for trail in &mut self.trail {
            trail.retain(|earlier| earlier != tab);
        }
        self.current.take_if(|current| current == tab);
    }

    pub fn latest_first(&self) -> impl Iterator<Item = &Tab> + Clone {
        self.current.iter().chain(self.trail[0].iter().rev())
    }

    pub fn tabs_mut(&mut self) -> impl Iterator<Item = &mut Tab> {
        self.trail.iter_mut().flatten().chain(&mut self.current)
    }
}
