//! Saving and restoring.

use super::*;
use crate::sim::snapshot::{Carryover, Save};

/// # Saves
impl World {
    /// All of the world but its library and its undrained events, as bytes for [`restore`](Self::restore).
    ///
    /// Equal worlds give equal bytes, and asking a world questions does not change them.
    pub fn save(&self) -> Vec<u8> {
        let world = Document::of(self.library(), self.store(), &self.sim().clock);
        let agents = self.game.borrow_dependent().agents.memories(self.sim());
        Save { elapsed: self.elapsed, keeps_events: self.keeps_events(), world, agents }.to_bytes()
    }

    /// A number that is the same for equal worlds on any platform, for peers to compare. It costs far less than a save.
    ///
    /// It covers the library, the time, dice, places, values, tags, entries, abilities and what is in flight. The
    /// little that it leaves out, such as a snapshot, shows as soon as it has an effect.
    pub fn checksum(&self) -> u64 {
        self.sim().checksum()
    }

    /// The world that [`save`](Self::save) made these bytes of.
    ///
    /// With the library that it was saved with, the world carries on exactly as it would have.
    /// With another it carries on as after [`swap_library`](Self::swap_library), except that what
    /// cannot stay goes without running its actions. [`dropped`](Self::dropped) lists that.
    ///
    /// Its first events ask again for all that is [`pending`](Self::pending).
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
        let Save { elapsed, keeps_events, world: document, agents } = Save::from_bytes(save)?;
        let dropped = document.dropped_by(&library).into();
        let game = OwnedGame::new(library, |library| {
            let sim = Sim::new(library, document.seed, observer(keeps_events), State::default());
            Game::load(sim, &document, &agents, Carryover::of_restore())
        });
        Ok(Self { game, elapsed, tape: None, dropped })
    }
}
