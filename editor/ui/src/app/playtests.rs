//! Opens a game's recordings.

use std::path::Path;

use gasworks_analysis::playtest::PlaytestFile;

use super::App;

impl App {
    /// With this playtest in front.
    #[must_use]
    pub fn replaying(mut self, file: Option<PlaytestFile>) -> Self {
        if let Some(file) = file {
            self.show_playtest(file);
        }
        self
    }

    pub(super) fn open_playtest(&mut self, path: &Path) {
        match PlaytestFile::open(path) {
            Ok(file) => {
                self.dialog = None;
                self.show_playtest(file);
            }
            Err(error) => self.fail("The playtest did not open", &error),
        }
    }

    fn show_playtest(&mut self, file: PlaytestFile) {
        self.places.playtest = std::path::absolute(&file.path).ok();
        self.dock.open_playtest(file.id.clone());
        self.simulating.add_playtest(file);
    }
}
