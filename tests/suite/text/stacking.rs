//! A law over random scenes: however text is rendered, all its shadows lie below all its outlines, and those
//! below all its fills.
//!
//! The shape of each layer is found by drawing it alone. Where a layer is solid and those above it are empty,
//! the whole text must show that layer's colour and no other, faded as one of its letters is.

use quadrille::Material;

use super::*;

const SIZE: [u32; 2] = [96, 64];
/// A text that is drawn this much lower is out of view, but for a shadow that is thrown back.
const FAR: Vec2 = vec2(0.0, 512.0);
/// An outline that is drawn alone may come from a field of another range. A layer out of order is off by 127.
const TOLERANCE: u8 = 24;
const COLORS: [Color; 6] =
    [Color::BLACK, Color::WHITE, Color::RED, Color::GREEN, Color::BLUE, Color::YELLOW];

#[derive(Clone, Copy, Debug)]
enum Call {
    Text,
    Spans,
    MappedGlyphs,
    Cells,
}

#[derive(Clone, Copy, Debug)]
enum Scope {
    None,
    Unordered,
    Group,
    Picture,
    Material,
}

struct Scene {
    text: &'static str,
    style: TextStyle,
    rendering: TextRendering,
    call: Call,
    scope: Scope,
    view: Affine2,
    at: Vec2,
    /// Those of the shadow, the outline, the fill and the background.
    colors: [Color; 4],
    shadow: Option<(Vec2, f32)>,
    outline: f32,
    /// The letters take these in turn.
    alphas: [f32; 3],
}

impl Scene {
    fn new(random: &mut Random, fonts: &[(Font, &'static str)]) -> Self {
        use TextRendering::*;
        let (font, text) = random.pick(fonts);
        let style = TextStyle::new(*random.pick(&[24.0, 32.0, 29.3])).font(font).line_height(0.7);
        let style = style.letter_spacing(*random.pick(&[0.0, -2.0, -4.0]));
        let rendering = *random.pick(&[Smooth, Pixel, LcdRgb, LcdBgr, Msdf]);
        let call = *random.pick(&[Call::Text, Call::Spans, Call::MappedGlyphs, Call::Cells]);
        let scopes = [Scope::None, Scope::Unordered, Scope::Group, Scope::Picture, Scope::Material];
        let (zoom, angle) = *random.pick(&[(1.0, 0.0), (1.0, 0.0), (1.25, 0.0), (1.0, 0.2)]);
        let first = random.below(6) as usize;
        let outline = *random.pick(&[0.0, 2.5, 4.0]);
        let offset = (random.point(Vec2::splat(12.0)) - 6.0).round();
        let alphas =
            *random.pick(&[[1.0; 3], [1.0; 3], [0.5; 3], [0.6, 0.604, 0.596], [1.0, 0.7, 0.8]]);
        Self {
            text,
            style: style.rendering(rendering),
            rendering,
            call,
            scope: *random.pick(&scopes),
            view: Affine2::from_scale_angle_translation(Vec2::splat(zoom), angle, Vec2::ZERO),
            at: vec2(10.0 + random.below(4) as f32 / 4.0, 8.0),
            colors: [0, 1, 2, 3].map(|index| COLORS[(first + index * [1, 5][first % 2]) % 6]),
            shadow: (outline == 0.0 || !random.one_in(3))
                .then(|| (offset, *random.pick(&[0.0, 0.0, 1.5]))),
            outline,
            alphas: if let Call::Text = call { [alphas[0]; 3] } else { alphas },
        }
    }

    /// Its style, with these colours for the shadow and the outline.
    fn style(&self, shadow: Color, outline: Color) -> TextStyle {
        let style = self.style.outline(self.outline, outline);
        self.shadow.map_or(style.clone(), |(offset, blur)| style.shadow(offset, blur, shadow))
    }

    fn draw(&self, canvas: &mut Canvas, style: &TextStyle, at: Vec2, alphas: [f32; 3]) {
        let color = |index: usize| self.colors[2].with_alpha(alphas[index % 3]);
        let letters = self.text.split_inclusive(|_| true).enumerate();
        match self.call {
            Call::Text => canvas.draw_text(self.text, at, &style.color(color(0))),
            Call::Spans => {
                let spans = letters.map(|(index, text)| Span::new(text).color(color(index)));
                canvas.draw_spans(&spans.collect::<Vec<_>>(), at, style);
            }
            Call::MappedGlyphs => {
                let layout = TextLayout::new(self.text, style).map_glyphs(|glyph| {
                    glyph.color = color(glyph.grapheme);
                    glyph.position.y += (glyph.grapheme % 3) as f32 * 2.0;
                });
                canvas.draw_layout(&layout, at);
            }
            Call::Cells => {
                let cells = letters.map(|(index, text)| Cell::grapheme(text).color(color(index)));
                canvas.draw_cells(&cells.collect::<Vec<_>>(), 4, at, style);
            }
        }
    }

    fn draw_whole(&self, canvas: &mut Canvas, same: &Material) {
        let style = self.style(self.colors[0], self.colors[1]);
        let draw = |canvas: &mut Canvas| self.draw(canvas, &style, self.at, self.alphas);
        canvas.clear(self.colors[3]);
        let canvas = canvas.transform(self.view);
        match self.scope {
            Scope::None => draw(canvas),
            Scope::Unordered => draw(canvas.unordered()),
            Scope::Group => draw(canvas.group(1.0)),
            Scope::Picture => canvas.draw_picture(&Picture::record(draw), Affine2::IDENTITY),
            Scope::Material => draw(canvas.material(same)),
        }
    }

    /// The shadow, the outline or the fill alone, on black and on white.
    fn layer(&self, screen: &mut Headless, index: usize) -> [Image; 2] {
        let hidden = self.style(Color::TRANSPARENT, Color::TRANSPARENT);
        let thrown = |(offset, blur)| (hidden.shadow(offset - FAR, blur, self.colors[index]), FAR);
        let part = match index {
            0 => self.shadow.map(thrown),
            1 => (self.outline > 0.0).then(|| thrown((Vec2::ZERO, 0.0))),
            _ => Some((hidden.clone(), Vec2::ZERO)),
        };
        [Color::BLACK, Color::WHITE].map(|background| {
            let image = screen.render(|canvas| {
                canvas.clear(background);
                // LCD text is grey in these.
                let is_grey =
                    matches!(self.scope, Scope::Group | Scope::Material) || self.alphas != [1.0; 3];
                let canvas = if is_grey { canvas.group(1.0) } else { canvas };
                if let Some((style, away)) = &part {
                    self.draw(canvas.transform(self.view), style, self.at + *away, [1.0; 3]);
                }
            });
            image.unwrap()
        })
    }
}

/// Checks the scenes, and that each layer was seen at many pixels.
fn check(fonts: &[(Font, &'static str)], seeds: std::ops::Range<u64>) {
    let same = Material::new("vec4 fragment(Fragment f) { return f.color; }").unwrap();
    let (mut screen, mut seen) = (screen(SIZE[0], SIZE[1]), [0; 3]);
    for seed in range_from_env("SEEDS").unwrap_or(seeds) {
        let scene = Scene::new(&mut Random(seed), fonts);
        let layers = [0, 1, 2].map(|index| scene.layer(&mut screen, index));
        // By the third frame its layout and its quads are kept.
        let frames = [(); 3].map(|()| screen.render(|it| scene.draw_whole(it, &same)).unwrap());
        assert_eq!(screen.stats().problems, [], "seed {seed}");
        assert_same(&frames[2], &frames[0], 0);

        for (x, y, found) in pixels(&frames[0]) {
            let shown = layers.each_ref().map(|pair| pair.each_ref().map(|it| it.pixel(x, y)));
            let Some(top) = shown.iter().rposition(|pair| *pair != [BLACK, WHITE]) else {
                continue;
            };
            let [color, on_white] = shown[top];
            if color != on_white {
                continue;
            }
            let background = scene.colors[3].to_rgba8();
            let faded = |alpha: u8| {
                let mix = |a: u8, b: u8| {
                    (f32::from(a) + (f32::from(b) - f32::from(a)) * f32::from(alpha) / 255.0)
                        .round()
                };
                [0, 1, 2, 3].map(|index| mix(background[index], color[index]) as u8)
            };
            let alphas = scene.alphas.map(|alpha| (alpha * 255.0).round() as u8);
            let mut between = *alphas.iter().min().unwrap()..=*alphas.iter().max().unwrap();
            assert!(
                between.any(|alpha| distance(found, faded(alpha)) <= TOLERANCE),
                "seed {seed}: at {x}, {y} layer {top} is {color:?}, but {found:?} shows in {:?}",
                (
                    scene.text,
                    scene.rendering,
                    scene.call,
                    scene.scope,
                    scene.shadow,
                    scene.outline,
                    scene.alphas
                )
            );
            seen[top] += 1;
        }
    }
    assert!(seen.iter().all(|count| *count > 1000), "{seen:?}");
}

#[test]
fn outlines_and_bitmap_fonts_stack_shadow_outline_and_fill_in_one_order() {
    let fonts = [
        (Font::default(), "HWMB\nBM"),
        (Font::from_bytes(notosans::REGULAR_TTF).unwrap(), "HWMB\nBM"),
        #[cfg(feature = "sheets")]
        (bars(), "iiii\nii"),
    ];
    check(&fonts, 0..150);
}

#[test]
#[ignore = "needs fonts-noto-color-emoji and fonts-hosny-amiri; run scripts/test"]
fn colour_glyphs_among_others_stack_in_the_same_order() {
    let pictures = Font::default().fallback(debian_font("truetype/noto/NotoColorEmoji.ttf"));
    let layers = debian_font("opentype/fonts-hosny-amiri/AmiriQuranColored.ttf");
    check(&[(pictures, "H🟪M\n🟫B"), (Font::default().fallback(layers), "Hبِسْم\nتB")], 0..100);
}

/// A bitmap font whose `i` is a bar.
#[cfg(feature = "sheets")]
fn bars() -> Font {
    let file = b"common lineHeight=8 base=7\npage id=0 file=a.png
        char id=105 x=0 y=0 width=2 height=5 xoffset=0 yoffset=1 xadvance=3";
    Font::from_bmfont(file, &[Image::filled(2, 5, Color::WHITE).unwrap()]).unwrap()
}
