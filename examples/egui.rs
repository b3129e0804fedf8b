//! egui's widgets over a scene, with a texture and a drawing of our own inside them. Drag the scene.
//!
//!     cargo run --release --features egui --example egui

use quadrille::prelude::*;
use quadrille::{Egui, egui};

struct Flower {
    name: String,
    petals: u32,
    color: [f32; 3],
}

impl Flower {
    fn draw(&self, canvas: &mut Canvas, center: Vec2, radius: f32) {
        let [r, g, b] = self.color;
        for index in 0..self.petals {
            let way = Vec2::from_angle(index as f32 * std::f32::consts::TAU / self.petals as f32);
            canvas.draw_circle(
                center + way * radius * 0.6,
                radius * 0.4,
                Color::rgba(r, g, b, 0.7),
            );
        }
        canvas.draw_circle(center, radius * 0.25, Color::GOLD);
        canvas.draw_text(
            &self.name,
            center + Vec2::Y * radius,
            &TextStyle::new(radius / 4.0).anchor(vec2(0.5, 0.0)),
        );
    }
}

fn main() -> quadrille::Result<()> {
    let mut flower = Flower { name: "Aster".into(), petals: 7, color: [0.6, 0.4, 1.0] };
    let (mut gui, mut center, stamp) =
        (Egui::new(), vec2(540.0, 200.0), RenderTarget::new(64, 64)?);

    quadrille::run(
        Config::new().title("egui").size(750, 450).on_demand(true),
        move |canvas, app| {
            gui.update(canvas, app, |ui, frame| {
                egui::Window::new("Flower").default_pos([20.0, 20.0]).show(ui, |ui| {
                    if ui.text_edit_singleline(&mut flower.name).lost_focus() {
                        app.log(format_args!("named {}", flower.name));
                    }
                    ui.add(egui::Slider::new(&mut flower.petals, 3..=24).text("petals"));
                    ui.color_edit_button_rgb(&mut flower.color);
                    ui.label("A render target:");
                    ui.image(frame.texture(stamp.texture()));
                    ui.label("The canvas itself:");
                    frame.canvas(ui, egui::vec2(280.0, 160.0), |inside| {
                        inside.clear(Color::hex(0x1d3327));
                        flower.draw(inside, inside.size() / 2.0, 56.0);
                    });
                });
            });
            if app.input().held(Button::Left) && !gui.wants_pointer() {
                center += app.input().mouse_delta();
            }

            let inside = canvas.target(&stamp);
            inside.clear(Color::TRANSPARENT);
            flower.draw(inside, vec2(32.0, 26.0), 26.0);
            canvas.clear(Color::hex(0x101820));
            flower.draw(canvas, center, 150.0);
            gui.draw(canvas);
        },
    )
}
