//! An ability with the effects that are its own.
