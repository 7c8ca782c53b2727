//! Each gesture of the node canvas.
