//! An ability's own effects, edited inside its page.
