use super::*;
use gasworks_core::authoring::{Name, Referent};
pub struct RenameDialog(Referent, Option<Name>);
impl RenameDialog {
    pub fn new(what: Referent, to: Option<Name>) -> Self {
        Self(what, to)
    }
    pub(super) fn show(&mut self, ui: &mut Ui, _: &View) -> Answer {
        ui.label(format!("{:?} {:?}", self.0, self.1));
        close_button(ui)
    }
}
