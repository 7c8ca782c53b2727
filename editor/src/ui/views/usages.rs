pub fn show(_: &mut egui::Ui, _: &crate::ui::View) {}
