//! What the time axis's gestures do to an ability's nodes.
