mod cli;
mod project;
mod rules;
