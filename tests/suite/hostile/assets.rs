//! What the calls draw from, and how it is changed or dropped in mid-frame.

use std::sync::LazyLock;

use quadrille::SheetFrame;
use quadrille::prelude::*;

use super::values::Values;
use crate::screen::{pattern, solid};

const SOURCES: [&str; 3] = [
    "uniform float gain; uniform sampler2D extra;
     vec4 fragment(Fragment f) { return f.color * gain + texture(extra, f.uv) * f.custom; }",
    "uniform float gain;
     vec2 vertex(Vertex v) { return v.position * gain + v.custom.xy; }
     vec4 fragment(Fragment f) { return f.color; }",
    "vec4 fragment(Fragment f) { return undeclared; }",
];

/// Each new one is like the others to Mesa's software driver, which compiles a shader for each
/// mix of samplers.
pub struct Assets {
    pub textures: Vec<Texture>,
    pub targets: Vec<RenderTarget>,
    pub materials: Vec<Material>,
    pub meshes: Vec<Mesh>,
    pub pictures: Vec<Picture>,
    pub sheet: SpriteSheet,
    pub map: TileMap,
    pub font: Font,
    pub screen: VirtualScreen,
}

/// Shared by all seeds, so that their programs are compiled once.
static MATERIALS: LazyLock<[Material; 3]> =
    LazyLock::new(|| SOURCES.map(|source| Material::new(source).unwrap()));

impl Assets {
    pub fn new(v: &mut Values) -> Self {
        let textures: Vec<_> = (0..12).map(|_| texture(v)).collect();
        Self {
            targets: (0..3).map(|_| target(v)).collect(),
            materials: MATERIALS.to_vec(),
            meshes: (0..3).map(|_| mesh(v)).collect(),
            pictures: vec![
                #[cfg(feature = "svg")]
                crate::svg::samples()[0].current_color(v.color()),
                #[cfg(not(feature = "svg"))]
                Picture::default(),
                Picture::default(),
                Picture::default(),
            ],
            sheet: SpriteSheet::grid(&textures[0], 4, 4).unwrap(),
            map: TileMap::new(&textures[0], [4, 4], [70, 40]).unwrap(),
            font: Font::default(),
            screen: VirtualScreen::new(8, 8).unwrap(),
            textures,
        }
    }

    pub fn texture(&self, v: &mut Values) -> Texture {
        match v.below(4) {
            0 => v.pick(&self.targets).texture().clone(),
            _ => v.pick(&self.textures),
        }
    }

    pub fn material(&self, v: &mut Values) -> Material {
        let material = v.pick(&self.materials).uniform("gain", v.share());
        let material = v.maybe(material, |it, v| it.uniform("extra", &self.texture(v)));
        v.maybe(material, |it, v| it.margin(v.length()))
    }

    pub fn change(&mut self, v: &mut Values) {
        let slot = v.below(3);
        match v.below(8) {
            0 => self.textures[slot] = texture(v),
            1 => self.targets[slot] = target(v),
            2 => self.meshes[slot] = mesh(v),
            3 => self.materials[slot].set_source(v.pick(&SOURCES)).unwrap(),
            4 => {
                let (x, y, patch) = (v.index(8) as u32, v.index(8) as u32, pattern(2, 1));
                _ = self.texture(v).update(x, y, &patch);
            }
            5 => {
                let frames = v.list(|v| {
                    let frame = SheetFrame::new(Rect::new(0.0, 4.0, 4.0, 2.0)).turned(v.flag());
                    let frame = frame.pivot(v.size());
                    v.maybe(frame, |it, v| it.trimmed(v.size(), v.size() + 16.0))
                });
                if let Ok(sheet) = SpriteSheet::new(&self.texture(v), frames) {
                    self.sheet = sheet;
                }
            }
            6 => {
                for _ in 0..8 {
                    let tile = Tile::new(v.index(4) as u16).flip_x(v.flag());
                    _ = self.map.set(v.index(40) as u32, v.index(6) as u32, tile);
                }
            }
            _ => self.font = Font::default().weight(v.within(100.0, 900.0)),
        }
    }
}

fn texture(v: &mut Values) -> Texture {
    solid(8, 8, Color::hsv(v.below(360) as f32, 1.0, 1.0)).atlas(v.flag())
}

fn target(v: &mut Values) -> RenderTarget {
    RenderTarget::new(v.pick(&[1, 8, 32]), v.pick(&[1, 8, 32])).unwrap()
}

/// Small or large, with or without bones.
fn mesh(v: &mut Values) -> Mesh {
    loop {
        let vertices = [(); 4].map(|()| v.vertex());
        let indices: Vec<_> = (0..v.pick(&[0, 3, 6, 900])).map(|_| v.below(4) as u32).collect();
        let weights = [(); 4].map(|()| BoneWeights::new([(v.index(3), v.share()), (0, v.share())]));
        let mesh = match v.flag() {
            true => Mesh::new(&vertices, &indices),
            false => Mesh::skinned(&vertices, &indices, &weights),
        };
        if let Ok(mesh) = mesh {
            return mesh;
        }
    }
}
