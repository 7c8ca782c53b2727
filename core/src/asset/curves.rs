use super::*;

record! {
    pub struct CurveTable {
        description: String = unset(),
        allow: Vec<Name> = unset(),
        data: Map<Name, String> = unset(),
        interpolation: Interpolation = unset(),
        beyond: Beyond = unset(),
        curves: Map<Name, Vec<(Number, Number)>> = unset(),
    }
}

choices! {
    pub enum Interpolation { Linear, Constant, Cubic }
}

choices! {
    /// What a curve does outside its keys.
    pub enum Beyond { Hold, Extend }
}
