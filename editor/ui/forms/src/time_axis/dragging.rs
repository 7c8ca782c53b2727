//! Retiming a clip: by a drag, which snaps, by the arrows, or to a time that was typed.

use std::sync::Arc;

use egui::{Context, Key};
use gasworks_analysis::report::timing::{Clip, ClipKey, ClipKind, Handle, SAME_TIME};
use gasworks_project::edit::retiming::Retiming;

use super::Panel;
use super::scale::Scale;

/// In points: how near an edge has to be to draw a drag to it, and the least step of the grid.
const EDGE_REACH: f32 = 5.0;
const FINEST_AIM: f32 = 3.5;

pub const STALE: &str = "The preview does not show the ability as it is now, so nothing was changed.";

/// It goes by what was there at the press, since the clips follow the preview, which may be a frame behind.
#[derive(Clone)]
pub struct Drag {
    retiming: Arc<Retiming>,
    /// Names the undo step.
    label: String,
    pub handle: Handle,
    /// The pointer's time at the press.
    grabbed: f64,
    /// Of the handle, and of the other end if that comes along.
    origins: Vec<f64>,
    /// Those of the other clips.
    edges: Vec<f64>,
    /// Seconds from where it began.
    moved: f64,
}

impl Drag {
    pub fn time(&self) -> f64 {
        self.origins[0] + self.moved
    }
}

#[derive(Clone)]
pub struct Nudge {
    pub clip: ClipKey,
    pub handle: Handle,
    pub steps: f64,
}

fn edges(clip: &Clip) -> [f64; 2] {
    [clip.from, clip.end()]
}

impl Panel<'_> {
    /// `Ok(None)` while the preview lags behind the project.
    pub fn retiming(&self, clip: &Clip, handle: Handle) -> Result<Option<Retiming>, String> {
        let shifts = clip.grip(handle).cloned().ok_or("It takes no time, so it has no end to move.")??;
        Ok(if self.is_current() { Retiming::new(&self.view.project.bundle, self.id, &shifts) } else { None })
    }

    fn step_label(&self, clip: &Clip, handle: Handle) -> String {
        let what = if clip.kind() == ClipKind::Notify { "a notify" } else { &clip.label };
        format!("{} {what} in {}", if handle == Handle::Body { "move" } else { "resize" }, self.id.name)
    }

    pub fn retime(&self, clip: &Clip, handle: Handle, retiming: Retiming, seconds: f64) {
        self.view.edit(self.step_label(clip, handle), move |project| retiming.apply(project, seconds));
    }

    pub fn begin_drag(&mut self, clip: &Clip, handle: Handle, grabbed: f64) {
        let retiming = match self.retiming(clip, handle) {
            Ok(Some(retiming)) => Arc::new(retiming),
            Ok(None) => return self.memory.refusal = Some(STALE.into()),
            Err(reason) => return self.memory.refusal = Some(reason),
        };
        let mut origins = vec![clip.time_of(handle)];
        if handle == Handle::Body && clip.until.is_some() {
            origins.push(clip.end());
        }
        let others = self.timing.clips.iter().filter(|other| other.key != clip.key);
        let edges = others.flat_map(edges).collect();
        let label = self.step_label(clip, handle);
        self.memory.drag = Some(Drag { retiming, label, handle, grabbed, origins, edges, moved: 0.0 });
    }

    /// On the grid. Shift turns snapping off, or on if it is off.
    pub fn snapped(&self, ctx: &Context, scale: &Scale, time: f64) -> f64 {
        let step = if self.snaps(ctx) { self.settings.unit.grid(scale.seconds(FINEST_AIM)) } else { 0.001 };
        (time / step).round() * step
    }

    fn snaps(&self, ctx: &Context) -> bool {
        self.settings.snaps != ctx.input(|input| input.modifiers.shift)
    }

    /// How far a drag has gone, once it is drawn to the playhead, another clip's edge or the grid.
    fn aim(&self, ctx: &Context, scale: &Scale, drag: &Drag, moved: f64) -> f64 {
        let on_grid = self.snapped(ctx, scale, drag.origins[0] + moved) - drag.origins[0];
        if !self.snaps(ctx) {
            return on_grid;
        }
        // An edge that has come along with the drag is no longer where it was, and draws nothing.
        let stays = |edge: &f64| self.timing.clips.iter().flat_map(edges).any(|now| (now - edge).abs() < SAME_TIME);
        let (reach, mut nearest) = (scale.seconds(EDGE_REACH), None::<f64>);
        for origin in &drag.origins {
            let is_near = |edge: &f64| (edge - origin - moved).abs() <= reach;
            let fixed = drag.edges.iter().copied().filter(is_near).filter(stays);
            for edge in fixed.chain(self.playhead().filter(is_near)) {
                if nearest.is_none_or(|nearest| (edge - origin - moved).abs() < (nearest - moved).abs()) {
                    nearest = Some(edge - origin);
                }
            }
        }
        nearest.unwrap_or(on_grid)
    }

    /// Escape puts the clip back.
    pub fn follow_drag(&mut self, ctx: &Context, scale: &Scale) {
        let Some(mut drag) = self.memory.drag.take() else { return };
        let (pointer, is_down, is_escaped) = ctx
            .input(|input| (input.pointer.latest_pos(), input.pointer.primary_down(), input.key_pressed(Key::Escape)));
        // The button was let go while the tracks were not drawn.
        if !is_down && !ctx.input(|input| input.pointer.primary_released()) {
            return;
        }
        let (earliest, latest) = drag.retiming.limits();
        let moved = match pointer {
            _ if is_escaped => 0.0,
            Some(pointer) => self.aim(ctx, scale, &drag, scale.time(pointer.x) - drag.grabbed).clamp(earliest, latest),
            None => drag.moved,
        };
        if moved != drag.moved {
            let retiming = drag.retiming.clone();
            self.view.edit(drag.label.clone(), move |project| retiming.apply(project, moved));
            drag.moved = moved;
        }
        self.memory.drag = (is_down && !is_escaped).then_some(drag);
    }

    /// Moves by whole frames or hundredths, and onto them if it was between two.
    pub fn follow_nudge(&mut self) {
        let Some(nudge) = self.memory.nudge.take() else { return };
        let Some(clip) = self.timing.clip(&nudge.clip) else { return };
        match self.retiming(clip, nudge.handle) {
            Ok(Some(retiming)) => {
                let (step, time) = (self.settings.unit.nudge(), clip.time_of(nudge.handle));
                let place = if nudge.steps > 0.0 { (time / step + 0.1).floor() } else { (time / step - 0.1).ceil() };
                self.retime(clip, nudge.handle, retiming, (place + nudge.steps) * step - time);
            }
            Ok(None) => self.memory.nudge = Some(nudge),
            Err(reason) => self.memory.refusal = Some(reason),
        }
    }
}
