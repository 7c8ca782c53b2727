//! The project's `vitals`: what is wrong with them, and what they probably ought to be.

use gasworks_core::authoring::*;

use crate::Project;

impl Project {
    /// The vitals as they are set, with a guess by name for each that is not. Only a quick fix may go by this.
    pub fn suggested_vitals(&self) -> Vitals {
        let Vitals { health, defeated } = self.bundle.vitals.clone();
        let health = health.filter(|health| self.bundle.attributes().any(|(name, _)| name.matches(health)));
        Vitals { health: health.or_else(|| self.likely_health()), defeated: defeated.or_else(|| self.likely_defeat()) }
    }

    fn likely_health(&self) -> Option<AttributeName> {
        let named = |wanted| self.bundle.attributes().find(|(name, _)| name.key().replace([' ', '_'], "") == wanted);
        let likely = ["health", "currenthealth", "hp", "hitpoints", "life"].into_iter().find_map(named);
        likely.map(|(name, _)| name.clone())
    }

    /// One that is declared, or that an effect grants.
    fn likely_defeat(&self) -> Option<Tag> {
        let declared = self.bundle.all::<Tags>().flat_map(|(_, file)| file.tags.iter().map(|(tag, _)| tag));
        let granted = self.bundle.all::<Effect>().flat_map(|(_, effect)| &effect.granted_tags);
        let is_likely = |tag: &&Tag| matches!(tag.key().rsplit('.').next(), Some("dead" | "defeated" | "downed"));
        granted.chain(declared).find(is_likely).cloned()
    }
}
