//! macroquad as it comes, and tuned for each scene, so that Quadrille meets it at its best.

use macroquad::conf::Conf;

use crate::workload::{HEIGHT, Scene, WIDTH};

pub struct Variant {
    pub name: &'static str,
    /// The vertices and indices that one draw call holds, if not macroquad's default.
    capacity: Option<(usize, usize)>,
    /// Whether the textures are packed into one.
    pub atlas: bool,
    /// The scenes that the tuning is for, if not all. Every draw call has buffers of the full
    /// capacity, so a large one on a scene of thousands of calls takes gigabytes.
    scenes: Option<&'static [Scene]>,
}

const FEW_CALLS: &[Scene] = &[
    Scene::Sprites,
    Scene::Text,
    Scene::TextChanging,
    Scene::Shapes,
    Scene::Asteroids,
    Scene::Sparks,
    Scene::Plot,
    Scene::Terminal,
    Scene::Code,
];
const MANY_CALLS: &[Scene] =
    &[Scene::Interleaved, Scene::Ui, Scene::Unbatchable, Scene::Horde, Scene::Cards];

pub const VARIANTS: &[Variant] = &[
    Variant { name: "macroquad", capacity: None, atlas: false, scenes: None },
    Variant {
        name: "mq-mid",
        capacity: Some((16_000, 48_000)),
        atlas: false,
        scenes: Some(FEW_CALLS),
    },
    Variant {
        name: "mq-big",
        capacity: Some((65_000, 195_000)),
        atlas: false,
        scenes: Some(FEW_CALLS),
    },
    Variant { name: "mq-small", capacity: Some((64, 96)), atlas: false, scenes: Some(MANY_CALLS) },
    Variant {
        name: "mq-atlas",
        capacity: Some((65_000, 195_000)),
        atlas: true,
        scenes: Some(&[Scene::Interleaved, Scene::Cards]),
    },
];

impl Variant {
    pub fn suits(&self, scene: Scene) -> bool {
        scene == Scene::Empty || self.scenes.is_none_or(|scenes| scenes.contains(&scene))
    }

    pub fn conf(&self) -> Conf {
        let mut conf = Conf::default();
        conf.miniquad_conf.window_title = self.name.into();
        conf.miniquad_conf.window_width = WIDTH as i32;
        conf.miniquad_conf.window_height = HEIGHT as i32;
        conf.miniquad_conf.platform.swap_interval = Some(0);
        if let Some(capacity) = self.capacity {
            (conf.draw_call_vertex_capacity, conf.draw_call_index_capacity) = capacity;
        }
        conf
    }
}
