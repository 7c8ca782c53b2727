//! Saving and restoring.

use super::*;
use crate::sim::snapshot::{Document, Save};

/// # Saves
impl World {
    /// All of the world but its library and its undrained events, as bytes for [`restore`](Self::restore).
    ///
    /// Equal worlds give equal bytes, and asking a world questions does not change them.
    pub fn save(&self) -> Vec<u8> {
        let world = Document::of(self.library(), self.store(), &self.sim().clock);
        Save { elapsed: self.elapsed, keeps_events: self.keeps_events(), world }.to_bytes()
    }

    /// The world that [`save`](Self::save) made these bytes of.
    ///
    /// With the library that it was saved with, the world carries on exactly as it would have.
    /// With another it carries on as after [`swap_library`](Self::swap_library), except that what
    /// cannot stay goes without running its actions.
    ///
    /// Damage is detected, but forgery is not: restore only saves that you trust.
    ///
    /// ```
    /// # use gasworks_core::*;
    /// # let library = std::sync::Arc::new(Library::from_ron(r#"Bundle(format: 1, actors: {"Hero": (level: 3)})"#)?);
    /// let mut world = World::new(library.clone(), 0);
    /// let hero = world.spawn("Hero", "hero")?;
    /// let restored = World::restore(library, &world.save())?;
    /// assert_eq!(restored.level(hero)?, 3.0);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn restore(library: Arc<Library>, save: &[u8]) -> Result<Self, Error> {
        let Save { elapsed, keeps_events, world: document } = Save::from_bytes(save)?;
        let mut world = Self { elapsed, ..Self::new(library, document.seed) };
        world.keep_events(keeps_events);
        if !world.change(|sim| sim.load(&document)) {
            world.advance(Duration::ZERO);
        }
        Ok(world)
    }
}
