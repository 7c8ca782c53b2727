use super::*;

record! {
    pub struct Tags {
        description: String = unset(),
        allow: Vec<Name> = unset(),
        data: Map<Name, String> = unset(),
        /// Each tag with its comment.
        tags: Map<Tag, String> = unset(),
        redirects: Map<Tag, Tag> = unset(),
    }
}
