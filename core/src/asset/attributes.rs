use super::*;

record! {
    pub struct AttributeSet {
        description: String = unset(),
        allow: Vec<Name> = unset(),
        data: Map<Name, String> = unset(),
        attributes: Map<AttributeName, Attribute> = unset(),
    }
}

record! {
    pub struct Attribute {
        description: String = unset(),
        default: Number = unset(),
        min: Option<Formula> = None,
        max: Option<Formula> = None,
        starts_full: bool = false,
        on_max_change: OnMaxChange = unset(),
        clamp_base: bool = true,
        meta: bool = false,
        after_execute: Vec<Action> = unset(),
    }
}

choices! {
    pub enum OnMaxChange { Clamp, KeepRatio, KeepMissing }
}
