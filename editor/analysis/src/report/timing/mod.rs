//! One activation of an ability, as clips on tracks.
