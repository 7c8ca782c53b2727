mod cli;
mod editor;
mod preview;
mod project;
mod rename;
mod rules;
mod splice;
mod why;
