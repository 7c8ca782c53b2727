//! A layout for each job.
