//! The starter project, which is built into the program.

use include_dir::{Dir, include_dir};

use crate::disk::files::{asset_in, parse_item};
use crate::{PROJECT_FILE, Project};

static FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/starter");

pub fn starter() -> Project {
    built_in(&FILES)
}

pub(crate) fn built_in(files: &Dir) -> Project {
    const TESTED: &str = "the tests check that every built-in project loads";
    let mut project = Project::default();
    let mut folders = vec![files];
    while let Some(folder) = folders.pop() {
        folders.extend(folder.dirs());
        for file in folder.files() {
            let text = file.contents_utf8().expect(TESTED);
            if let Some(id) = asset_in(file.path()) {
                project.put(parse_item(file.path(), &id, text).expect(TESTED));
            } else if file.path().ends_with(PROJECT_FILE) {
                project.set_settings(gasworks_core::authoring::Project::from_ron(text).expect(TESTED).into());
            }
        }
    }
    project
}
