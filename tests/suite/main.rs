//! Every integration test, in one binary so that it links once.

mod bad_input;
mod batch_rules;
mod capture;
mod child;
mod headless;
mod images;
mod one_picture;
mod scopes;
mod screen;
mod shapes;
mod sprites;
mod text;
mod window;
