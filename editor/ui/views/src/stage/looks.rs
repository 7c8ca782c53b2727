//! Colours and icons. A game's own are not at hand, so names pick them.

use egui::Color32;
use egui_phosphor::regular as icon;
use gasworks_core::authoring::{Kind, Name};
use widgets::theme::Palette;

const EFFECTS: [(&[&str], &str, usize); 12] = [
    (&["dead", "death"], icon::SKULL, 0),
    (&["stun", "daze"], icon::SPIRAL, 2),
    (&["shield", "barrier", "ward", "armor", "armour", "plat"], icon::SHIELD, 5),
    (&["burn", "fire", "flame", "ignite", "bomb", "lava", "slag", "scorch"], icon::FIRE, 1),
    (&["chill", "freez", "frost", "froz", "sleet"], icon::SNOWFLAKE, 4),
    (&["poison", "blight", "venom"], icon::FLASK, 3),
    (&["bleed", "wound"], icon::DROP, 0),
    (&["slow", "root", "sunder", "weak"], icon::CARET_DOUBLE_DOWN, 6),
    (&["haste", "sprint", "speed"], icon::WIND, 4),
    (&["heal", "regen", "renew"], icon::HEART, 3),
    (&["storm", "shock"], icon::LIGHTNING, 2),
    (&["banner", "rall", "taunt"], icon::FLAG_BANNER, 7),
];

const ACTORS: [(&[&str], &str); 11] = [
    (&["boss", "king", "queen", "lord", "tyrant"], icon::CROWN),
    (&["tank", "guard", "paladin"], icon::SHIELD),
    (&["knight", "warrior", "fighter", "hero"], icon::SWORD),
    (&["healer", "priest", "cleric", "medic"], icon::FIRST_AID),
    (&["mage", "wizard", "witch", "sorcer", "warlock"], icon::MAGIC_WAND),
    (&["gunner", "archer", "ranger", "hunter", "sniper"], icon::CROSSHAIR),
    (&["rogue", "assassin", "thief"], icon::KNIFE),
    (&["wolf", "pet", "hound", "bear"], icon::PAW_PRINT),
    (&["ogre", "brute", "giant", "troll"], icon::HAND_FIST),
    (&["ghost", "wraith", "shade"], icon::GHOST),
    (&["tower", "turret"], icon::CASTLE_TURRET),
];

/// `None` if its name suggests nothing.
pub fn suggested(palette: &Palette, effect: &Name) -> Option<(&'static str, Color32)> {
    let look = EFFECTS.iter().find(|(words, ..)| words.iter().any(|word| effect.key().contains(word)));
    look.map(|&(_, glyph, hue)| (glyph, palette.hues[hue]))
}

pub fn of_effect(palette: &Palette, effect: &Name) -> (&'static str, Color32) {
    suggested(palette, effect).unwrap_or((palette.kind(Kind::Effect).0, palette.attribute(effect)))
}

/// An icon, or else the first letter of its last word: `red_imp` is I.
pub fn emblem(actor: &Name) -> String {
    let words = || actor.key().split(|letter: char| !letter.is_alphabetic()).filter(|word| !word.is_empty()).rev();
    let look = |word: &str| ACTORS.iter().find(|(known, _)| known.iter().any(|known| word.starts_with(known)));
    match words().find_map(look) {
        Some((_, glyph)) => (*glyph).to_owned(),
        None => words().next().into_iter().flat_map(|word| word.chars().take(1)).flat_map(char::to_uppercase).collect(),
    }
}
