//! An ability on its time axis.
