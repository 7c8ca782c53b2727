//! Rosters, script steps, waiting rules, expectations and Why.
