//! Quadrille, written from its docs as a user would: default settings, one call for each thing.

#[path = "../harness/harness.rs"]
mod harness;

use harness::{Kind, List, Op};
use quadrille::prelude::*;

struct Player {
    textures: Vec<Texture>,
    materials: [Material; 2],
    style: TextStyle,
    /// By `Op::shape`. The first is for a path that changes.
    paths: Vec<Option<BezierPath>>,
    cells: Vec<Cell>,
}

fn color([r, g, b, a]: [u8; 4]) -> Color {
    Color::rgba8(r, g, b, a)
}

fn paint(op: &Op) -> Paint<'static> {
    let fill = Paint::fill(color(op.color));
    if op.b > 0. { fill.border(op.b, color(op.edge)) } else { fill }
}

fn trace(path: &mut BezierPath, points: &[Vec2], verbs: &[u8]) {
    let mut i = 0;
    while i < points.len() {
        match verbs[i] {
            harness::MOVE_TO => path.move_to(points[i]),
            harness::LINE_TO => path.line_to(points[i]),
            harness::CUBIC_TO => {
                i += 2;
                path.cubic_to(points[i - 2], points[i - 1], points[i])
            }
            _ => path.close(),
        };
        i += 1;
    }
}

impl Player {
    /// Draws up to the end of the scope.
    fn play(&mut self, c: &mut Canvas, list: &List, ops: &mut std::slice::Iter<Op>) {
        while let Some(op) = ops.next() {
            let (at, size, ink) = (vec2(op.x, op.y), vec2(op.w, op.h), color(op.color));
            let rect = Rect::new(op.x, op.y, op.w, op.h);
            match op.kind {
                Kind::Sprite => {
                    let sprite = Sprite::at(at).size(size).rotation(op.a).tint(ink);
                    c.draw_sprite(&self.textures[op.index as usize], sprite)
                }
                Kind::Rect => c.draw_rect(rect, ink),
                Kind::Round => c.draw_rect(rect, paint(op).radius(op.a)),
                Kind::Ellipse if op.w == op.h => c.draw_circle(at, op.w, ink),
                Kind::Ellipse => c.draw_ellipse(at, size, ink),
                Kind::Arc => c.draw_arc(at, op.a, op.w..op.h, Paint::stroke(op.b, ink)),
                Kind::Line => c.draw_line(at, size, op.a, ink),
                Kind::Polyline => c.draw_polyline(list.points(op), Stroke::new(op.a, ink)),
                Kind::Polygon => c.draw_polygon(list.points(op), paint(op)),
                Kind::Curve => {
                    let (p, path) =
                        (list.points(op), self.paths[0].get_or_insert_with(BezierPath::new));
                    c.draw_path_stroke(
                        path.clear().move_to(p[0]).cubic_to(p[1], p[2], p[3]),
                        Stroke::new(op.a, ink),
                    )
                }
                Kind::Path => {
                    let kept = &mut self.paths[op.shape as usize];
                    let is_new = op.shape == 0 || kept.is_none();
                    let path = kept.get_or_insert_with(BezierPath::new);
                    if is_new {
                        trace(path.clear(), list.points(op), list.verbs(op));
                    }
                    if op.color[3] > 0 {
                        c.draw_path(path, ink);
                    }
                    if op.b > 0. {
                        c.draw_path_stroke(path, Stroke::new(op.b, color(op.edge)));
                    }
                }
                Kind::Text if op.b > 0. => {
                    // The docs give text that is outlined or zooms to `Msdf`.
                    let style = self
                        .style
                        .color(ink)
                        .outline(op.b, color(op.edge))
                        .rendering(TextRendering::Msdf);
                    let place = Affine2::from_scale_angle_translation(Vec2::splat(op.a), 0., at);
                    c.transform(place).draw_text(list.text(op), Vec2::ZERO, &style)
                }
                Kind::Text if op.color == [255; 4] => c.draw_text(list.text(op), at, &self.style),
                Kind::Text => c.draw_text(list.text(op), at, &self.style.color(ink)),
                Kind::Cells => {
                    self.cells.clear();
                    self.cells.extend(ops.by_ref().take(op.count as usize).map(|op| {
                        let cell =
                            Cell::new(list.text(op).as_bytes()[0] as char).color(color(op.color));
                        if op.edge[3] > 0 { cell.background(color(op.edge)) } else { cell }
                    }));
                    c.draw_cells(&self.cells, op.index as usize, at, &self.style)
                }
                Kind::Clip => self.play(c.clip(rect), list, ops),
                Kind::Move => {
                    let place = Affine2::from_scale_angle_translation(Vec2::splat(op.a), op.b, at);
                    self.play(c.transform(place), list, ops)
                }
                Kind::Add => self.play(c.blend(Blend::Add), list, ops),
                Kind::Shader => {
                    let c = c.material(&self.materials[op.index as usize]);
                    self.play(c, list, ops)
                }
                Kind::End => return,
            }
        }
    }
}

fn main() -> quadrille::Result<()> {
    harness::init("quadrille");
    let texture = |(side, texels): (u32, &[u8])| {
        Texture::new(Image::from_rgba(side, side, texels.to_vec()).unwrap())
    };
    let material = |rgb| {
        Material::new(&format!("vec4 fragment(Fragment f) {{ return vec4({rgb}, f.color.a); }}"))
    };
    let mut player = Player {
        textures: harness::textures().map(texture).collect(),
        materials: [material("f.color.r, 0.0, 0.0")?, material("0.0, f.color.g, 0.0")?],
        style: TextStyle::new(harness::font_px() as f32)
            .font(&Font::from_bytes(&harness::font()[..])?),
        paths: vec![None; 1 << 16],
        cells: Vec::new(),
    };
    quadrille::run(Config::new().size(1280, 720).vsync(false), move |canvas, _| {
        let list = harness::frame();
        player.play(canvas, list, &mut list.ops().iter());
        harness::draw_end();
    })
}
