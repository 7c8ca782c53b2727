use super::*;

record! {
    pub struct Cue {
        description: String = unset(),
        allow: Vec<Name> = unset(),
        data: Map<Name, String> = unset(),
        tag: Tag,
        kind: CueKind = unset(),
    }
}

choices! {
    pub enum CueKind { Burst, Looping }
}
