//! How often each wire of an ability's graph ran.
