mod cli;
mod editor;
mod preview;
mod project;
mod rules;
mod splice;
mod why;
