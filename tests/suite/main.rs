//! Every integration test, in one binary so that it links once.
#![cfg_attr(not(target_os = "linux"), allow(dead_code, unused_imports))]

mod actions;
mod animations;
mod bad_input;
mod batch_rules;
#[cfg(feature = "sheets")]
mod bitmap_fonts;
mod blend;
mod bulk;
mod camera;
mod capture;
mod child;
mod costs;
mod damage;
mod debugger;
mod desktop;
mod editor;
mod effects;
#[cfg(feature = "egui")]
mod egui;
mod embedded;
mod figures;
mod fine_pixels;
mod fonts;
#[cfg(feature = "gamepad")]
mod gamepads;
mod gradients;
mod groups;
mod headless;
// This and `limits` run under `ulimit`, on a driver of Mesa's.
#[cfg(target_os = "linux")]
mod hostile;
mod images;
mod input;
mod layers;
mod layout;
#[cfg(feature = "levels")]
mod levels;
mod lights;
#[cfg(target_os = "linux")]
mod limits;
mod loads;
mod materials;
mod merging;
mod meshes;
mod metal;
mod nine_patch;
mod one_picture;
mod overdraw;
mod packed;
mod particles;
#[cfg(feature = "paths")]
mod paths;
mod pictures;
mod pixel_art;
#[cfg(feature = "ratatui")]
mod ratatui;
#[cfg(feature = "live-reload")]
mod reload;
mod report;
mod round_clips;
#[cfg(feature = "saves")]
mod saves;
mod scopes;
mod screen;
mod shapes;
#[cfg(feature = "sheets")]
mod sheet_files;
#[cfg(feature = "sheets")]
mod sheet_formats;
#[cfg(feature = "sound")]
mod sound;
mod sprites;
#[cfg(feature = "svg")]
mod svg;
mod targets;
mod text;
mod threads;
mod tile_map;
mod virtual_screen;
#[cfg(target_os = "linux")]
mod window;
