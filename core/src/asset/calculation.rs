use super::*;

record! {
    pub struct Calculation {
        description: String = unset(),
        allow: Vec<Name> = unset(),
        data: Map<Name, String> = unset(),
        /// Each input with its default.
        inputs: Map<Name, Number> = unset(),
        steps: Map<Name, Formula> = unset(),
        result: Option<Formula> = None,
        actions: Vec<Action> = unset(),
        /// An import's stand-in for code.
        placeholder: bool = false,
        layout: Layout = unset(),
        comment_boxes: Vec<CommentBox> = unset() => since 2,
    }
}
