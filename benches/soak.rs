//! 100,000 frames that keep making and dropping textures, fonts, text sizes, materials, targets,
//! meshes and pictures. It fails unless memory and the live GPU objects level off.
#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use quadrille::prelude::*;
use quadrille::{Error, Result};

const PARTS: usize = 10;
const FRAMES: usize = if cfg!(debug_assertions) { 100 } else { 100_000 };
const SIDE: u32 = 256;
const FIGURES: [&str; 8] =
    ["heap KiB", "RSS KiB", "GPU KiB", "textures", "surfaces", "buffers", "programs", "bindings"];

static HEAP: AtomicUsize = AtomicUsize::new(0);

struct Counting;

// SAFETY: both calls go to the system's allocator unchanged, and the trait builds the rest on them.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        HEAP.fetch_add(layout.size(), Relaxed);
        // SAFETY: the caller's duties are the same.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        HEAP.fetch_sub(layout.size(), Relaxed);
        // SAFETY: the caller's duties are the same.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

/// The last four of one kind of asset.
struct Recent<T>(Vec<T>);

impl<T> Recent<T> {
    /// Makes a new one in every `period`-th frame.
    fn churn(
        &mut self,
        frame: usize,
        period: usize,
        make: impl FnOnce() -> Result<T>,
    ) -> Result<&T> {
        if frame.is_multiple_of(period) {
            self.0.truncate(3);
            self.0.insert(0, make()?);
        }
        Ok(&self.0[frame / 3 % self.0.len()])
    }
}

impl<T> Default for Recent<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

#[derive(Default)]
struct Scene {
    textures: Recent<Texture>,
    fonts: Recent<Font>,
    materials: Recent<Material>,
    targets: Recent<RenderTarget>,
    meshes: Recent<Mesh>,
    pictures: Recent<Picture>,
}

impl Scene {
    fn draw(&mut self, canvas: &mut Canvas, frame: usize) -> Result<()> {
        // From 0 to 1, and never the same twice.
        let share = |step: f64| (frame as f64 * step.sqrt()).fract() as f32;
        let [width, height] = [2.0, 3.0].map(|step| 1 + (share(step) * 300.0) as u32);
        let at = vec2(share(5.0), share(7.0)) * SIDE as f32;

        let texture = self.textures.churn(frame, 1, || {
            let image = Image::from_rgba(width, height, vec![255; (width * height * 4) as usize])?;
            Ok(Texture::new(image).mipmaps(frame.is_multiple_of(7)))
        })?;
        let font = self.fonts.churn(frame, 50, || Font::from_bytes(notosans::REGULAR_TTF))?;
        let material = self.materials.churn(frame, 100, || {
            let body = format!("return f.color * gain + 1.0 / {frame}.5;");
            Material::new(&format!("uniform float gain; vec4 fragment(Fragment f) {{ {body} }}"))
        })?;
        let target = self.targets.churn(frame, 3, || RenderTarget::new(height, width))?;
        let mesh = self.meshes.churn(frame, 7, || {
            let corners = [Vec2::ZERO, Vec2::X, at].map(|at| Vertex::new(at, Color::RED));
            Mesh::new(&corners, &[0, 1, 2].repeat(200 + width as usize))
        })?;
        let style = TextStyle::new(8.0 + share(11.0) * 40.0).font(font);
        let picture = self.pictures.churn(frame, 5, || {
            Ok(Picture::record(|canvas| {
                (0..height).for_each(|i| canvas.draw_sprite(texture, Sprite::at(at + i as f32)));
                canvas.draw_text("kept", at, &style);
            }))
        })?;

        canvas.target(target).draw_sprite(texture, Sprite::at(Vec2::ZERO));
        texture.update(0, 0, &Image::filled(1, 1, Color::RED)?)?;
        canvas.lit().draw_sprite(texture, Sprite::at(at));
        canvas.add_light(&Light::point(at, 50.0));
        canvas.group(0.5).draw_sprite(target.texture(), Sprite::at(at));
        canvas.material(&material.uniform("gain", share(13.0))).draw_circle(at, 9.0, Color::RED);
        canvas.draw_picture(picture, Affine2::from_scale(Vec2::splat(0.5 + share(17.0))));
        let mut fork = canvas.fork();
        fork.draw_mesh(mesh, Affine2::IDENTITY);
        (0..2).for_each(|_| fork.draw_text(&frame.to_string(), at, &style));
        canvas.append(fork);
        Ok(())
    }
}

/// The process's resident memory in KiB, as Linux gives it. It includes the driver's.
fn resident() -> Result<usize> {
    let status = std::fs::read_to_string("/proc/self/status")?;
    let field = status.lines().find_map(|line| line.strip_prefix("VmRSS:")?.strip_suffix("kB"));
    field.unwrap_or_default().trim().parse().map_err(Error::other)
}

fn main() -> Result<()> {
    let (mut screen, mut scene) =
        (Headless::new(Config::new().size(SIDE, SIDE))?, Scene::default());
    println!("The most of each in each tenth of the frames:");
    println!("{:>8}{}", "frames", FIGURES.map(|name| format!("{name:>10}")).concat());
    let mut peaks = [[0; FIGURES.len()]; PARTS];
    for (part, peak) in peaks.iter_mut().enumerate() {
        let frames = part * FRAMES / PARTS..(part + 1) * FRAMES / PARTS;
        for frame in frames.clone() {
            screen.step(|canvas, _| scene.draw(canvas, frame))?;
            let Stats { resources: live, problems, .. } = screen.stats();
            assert!(problems.is_empty(), "frame {frame}: {problems:?}");
            let now = [
                HEAP.load(Relaxed) >> 10,
                resident()?,
                (live.texture_bytes + live.surface_bytes + live.buffer_bytes) >> 10,
                live.textures,
                live.surfaces,
                live.buffers,
                live.programs,
                live.binding_sets,
            ];
            *peak = std::array::from_fn(|figure| peak[figure].max(now[figure]));
        }
        println!("{:>8}{}", frames.end, peak.map(|value| format!("{value:>10}")).concat());
    }

    // A short run ends before the caches are full. Mesa's no-op driver never frees a texture that
    // was drawn from, even in a bare OpenGL loop, so the process's size is judged on others only.
    let is_no_op = std::env::var_os("GALLIUM_NOOP").is_some();
    let is_judged = |name: &str| !(cfg!(debug_assertions) || is_no_op && name == "RSS KiB");
    for (figure, name) in FIGURES.iter().enumerate().filter(|(_, name)| is_judged(name)) {
        let most = |parts: &[[usize; 8]]| parts.iter().fold(0, |most, it| most.max(it[figure]));
        let (first, second) = (most(&peaks[..PARTS / 2]), most(&peaks[PARTS / 2..]));
        assert!(second <= first + first / 20 + 2, "{name} grew from {first} to {second}");
    }
    Ok(())
}
