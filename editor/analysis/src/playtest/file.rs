//! A `.playtest` file, with the run that the game made of it.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use gasworks_core::authoring::*;

use super::renames::Renames;
use crate::report::{Recording, Timeline};

#[derive(Debug)]
pub struct PlaytestFile {
    pub path: PathBuf,
    /// What it goes by where a scenario would. The name holds a dot, so no scenario has it.
    pub id: AssetId,
    pub playtest: Arc<Playtest>,
    /// Of both runs.
    pub options: RunOptions,
    on_its_own_assets: Arc<Simulation>,
    as_played: OnceLock<(Recording, Timeline)>,
}

#[derive(Debug, thiserror::Error)]
#[error("{} cannot be replayed: {reason}", path.display())]
pub struct Unopened {
    path: PathBuf,
    reason: String,
}

/// Going by its name.
pub fn is_playtest(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(Playtest::EXTENSION))
}

fn read(path: &Path) -> Result<Playtest, Box<dyn std::error::Error>> {
    let metadata = match std::fs::metadata(path) {
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => return Err("there is no such file".into()),
        other => other?,
    };
    let most = Playtest::MOST_BYTES as u64;
    if !metadata.is_file() {
        return Err("it is not a file".into());
    } else if metadata.len() > most {
        return Err(PlaytestError::TooLong.into());
    }
    let mut bytes = Vec::new();
    std::fs::File::open(path)?.take(most + 1).read_to_end(&mut bytes)?;
    Ok(Playtest::from_bytes(&bytes)?)
}

impl PlaytestFile {
    pub fn open(path: &Path) -> Result<Self, Unopened> {
        let refuse = |reason: String| Unopened { path: path.to_owned(), reason };
        let playtest = Arc::new(read(path).map_err(|error| refuse(error.to_string()))?);
        let name = format!("{}.{}", path.file_stem().unwrap_or_default().display(), Playtest::EXTENSION);
        let id = AssetId::new(Kind::Scenario, name.as_str());
        let simulation = Simulation::of_playtest(None, &id.name, playtest.clone()).map_err(|errors| {
            let first = errors.first().map_or("", |error| &error.message);
            refuse(format!("the assets that it was played on have an error: {first}"))
        })?;
        let (path, options) = (path.to_owned(), RunOptions::default());
        Ok(Self { path, id, playtest, options, on_its_own_assets: simulation.into(), as_played: OnceLock::new() })
    }

    /// The same inputs on these assets.
    pub fn simulation(&self, bundle: &Bundle) -> Result<Simulation, Vec<Diagnostic>> {
        Simulation::of_playtest(Some(bundle), &self.id.name, self.playtest.clone())
    }

    /// It is run on first use, and kept.
    pub(super) fn as_played(&self) -> &(Recording, Timeline) {
        self.as_played.get_or_init(|| {
            let recording = Recording::new(&self.playtest.bundle, self.on_its_own_assets.clone(), self.options.clone());
            let timeline = Timeline { lanes: Vec::new(), ..Timeline::whole(&recording) };
            (recording, timeline)
        })
    }

    /// The curves as they were played, under the names that their actors and attributes have in `replay`.
    pub fn ghost(&self, replay: &Recording) -> Timeline {
        let (played, timeline) = self.as_played();
        let (mut ghost, renames) = (timeline.clone(), Renames::between(played, replay));
        for curve in &mut ghost.curves {
            (curve.actor, curve.attribute) = (renames.actor(&curve.actor), renames.attribute(&curve.attribute));
        }
        for crowd in &mut ghost.crowds {
            crowd.name = renames.actor(&crowd.name);
            crowd.pool = crowd.pool.as_ref().map(|pool| renames.attribute(pool));
        }
        ghost
    }
}
