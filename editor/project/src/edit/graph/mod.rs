//! What the canvas's gestures do to a graph.
