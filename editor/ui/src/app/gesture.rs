//! Where one undo step ends: a gesture lasts for as long as one control is dragged or typed in.

use egui::{Context, Id};

/// As against the edits of the present frame.
#[derive(Clone, Copy, PartialEq)]
pub enum Boundary {
    BeforeEdits,
    AfterEdits,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Gesture {
    #[default]
    None,
    Dragging(Id),
    Typing(Id),
    /// A number field hands over a formula in the frame after it is left.
    Leaving,
}

impl Gesture {
    pub fn follow(&mut self, ctx: &Context) -> Option<Boundary> {
        let typed_in = ctx.memory(|memory| memory.focused()).filter(|_| ctx.text_edit_focused());
        let now = ctx.dragged_id().map(Self::Dragging).or(typed_in.map(Self::Typing)).unwrap_or_default();
        match (std::mem::replace(self, now), now) {
            (Self::None | Self::Leaving, Self::None) | (Self::Leaving, Self::Typing(_)) => Some(Boundary::AfterEdits),
            (before, _) if before == now => None,
            (Self::Typing(_), Self::None | Self::Typing(_)) => {
                *self = Self::Leaving;
                ctx.request_repaint();
                None
            }
            (_, Self::None) => Some(Boundary::AfterEdits),
            _ => Some(Boundary::BeforeEdits),
        }
    }
}
