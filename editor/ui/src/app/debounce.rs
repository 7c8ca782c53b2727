//! Puts work off, so that a burst of changes is handled once.

use egui::Context;

/// Whether it is `delay` since something `is_pending` first.
pub fn is_due(ctx: &Context, at: &mut Option<f64>, is_pending: bool, delay: f64) -> bool {
    *at = at.or(is_pending.then(|| ctx.time() + delay));
    at.inspect(|at| ctx.request_repaint_after_secs((at - ctx.time()).max(0.0) as f32));
    at.take_if(|at| *at <= ctx.time()).is_some()
}
