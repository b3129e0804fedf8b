//! Materials: the user's shader functions, with values for their uniforms.

mod combined;
mod parse;
mod reach;
mod shader;
pub(crate) mod tokens;
mod value;

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use glam::Vec4;
use smallvec::SmallVec;

pub(crate) use combined::Combined;
pub(crate) use parse::{PREFIX, Uniform};
use shader::MAX_SOURCE_BYTES;
pub(crate) use shader::{Code, Shader, any_was_made, effects, made_since};
pub(crate) use value::Type;
pub use value::UniformValue;

use super::Texture;
use super::file::{Disk, Files};
use crate::error::{Error, ErrorKind, Result};

/// How many textures a material can have, besides the draw's own.
pub(crate) const MAX_TEXTURES: usize = 4;
/// How many `vec4`s a material's uniforms other than textures can take.
const MAX_ROWS: usize = 64;

/// A shader function that colours sprites, shapes and text, with values for its uniforms.
///
/// A material needs no window: it is compiled when a frame first uses it, or by a
/// [warm-up](crate::App::warm_up). Materials with the same source share one program. `docs/materials.md`
/// describes the language.
///
/// ```
/// # use quadrille::prelude::*;
/// let flash = Material::new(
///     "uniform float amount;
///      vec4 fragment(Fragment f) {
///          return vec4(mix(f.color.rgb, vec3(1.0), amount), f.color.a);
///      }",
/// )?;
/// let image = Headless::new(Config::new().size(32, 32))?.render(|canvas| {
///     canvas.material(&flash.uniform("amount", 1.0)).draw_circle(vec2(16.0, 16.0), 9.0, Color::RED);
/// })?;
/// assert_eq!(image.pixel(16, 16), [255, 255, 255, 255]);
/// # Ok::<(), quadrille::Error>(())
/// ```
#[derive(Clone)]
pub struct Material {
    pub(crate) shader: Arc<Shader>,
    pub(crate) values: SmallVec<[Vec4; 16]>,
    /// The values of the uniforms that have [`lanes`](Uniform::lanes).
    pub(crate) parameters: [f32; 4],
    pub(crate) textures: [Option<Texture>; MAX_TEXTURES],
    /// How far a group's material can draw beyond the group's contents, in logical pixels.
    pub(crate) margin: f32,
    /// Describes the first value that fitted no uniform.
    pub(crate) mistake: Option<Arc<str>>,
}

impl Material {
    /// A material of `source`, with every uniform zero and every texture transparent.
    ///
    /// # Errors
    ///
    /// [`Shader`](ErrorKind::Shader), with the line, for what shows without a compiler: no
    /// `fragment` function, a bad `uniform`, a bracket left open. For the compiler's verdict, see
    /// [`error`](Self::error). [`TooLarge`](ErrorKind::TooLarge) past 256 KiB.
    pub fn new(source: &str) -> Result<Self> {
        Shader::new(source, None).map(Self::of)
    }

    /// Reads a material's source from a file. All the material's errors then name that file.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::read(&Disk, path.as_ref())
    }

    pub(crate) fn read(files: &dyn Files, path: &Path) -> Result<Self> {
        read(files, path).map(Self::of)
    }

    /// A built-in material, such as a blur or a glow, which draws nothing but sprites.
    pub(crate) fn effect(source: &str) -> Result<Self> {
        Ok(Self::of(Shader::of(parse::Parsed { is_effect: true, ..parse::parse(source)? }, None)))
    }

    fn of(shader: Shader) -> Self {
        let values = SmallVec::from_elem(Vec4::ZERO, shader.code.rows);
        let (shader, textures) = (shader.publish(), Default::default());
        Self { shader, values, parameters: [0.0; 4], textures, margin: 0.0, mistake: None }
    }

    /// Moves the value of `uniform` from its row to its lanes, if it has any.
    fn move_to_lanes(&mut self, uniform: &Uniform) {
        if let Some(lanes) = uniform.lanes.clone() {
            let row = std::mem::take(&mut self.values[uniform.place]).to_array();
            self.parameters[lanes.clone()].copy_from_slice(&row[..lanes.len()]);
        }
    }

    /// A copy in which the uniform `name` has `value`. It allocates nothing while the source's
    /// uniforms hold at most 16 numbers, vectors and matrix columns.
    ///
    /// A value of the wrong name or type is ignored. [`error`](Self::error) describes it, and
    /// drawing with the copy reports a [`Problem`](crate::Problem).
    #[must_use = "this returns a changed copy"]
    pub fn uniform<V: UniformValue>(&self, name: &str, value: V) -> Self {
        let mut copy = self.clone();
        let code = &self.shader.code;
        let uniform = code.uniforms.iter().find(|uniform| uniform.name == name);
        let fits = |uniform: &&Uniform| {
            (uniform.ty == V::TYPE || V::IS_COLOR && uniform.ty == Type::Vec3)
                && uniform.length.is_some() == value.length().is_some()
                && uniform.length >= value.length()
        };
        match (uniform.filter(fits), value.texture()) {
            (Some(uniform), Some(texture)) => copy.textures[uniform.place] = Some(texture.clone()),
            (Some(uniform), None) => {
                let rows = &mut copy.values[uniform.place..][..uniform.rows()];
                value.write(rows);
                if V::IS_COLOR && code.is_premultiplied && uniform.ty == Type::Vec4 {
                    rows.iter_mut().for_each(|row| *row = (row.truncate() * row.w).extend(row.w));
                }
                copy.move_to_lanes(uniform);
            }
            (None, _) => {
                let given = type_name(V::TYPE, value.length());
                copy.mistake.get_or_insert_with(|| mistake(code, name, &given).into());
            }
        }
        copy
    }

    /// A copy that, as the material of a group, can draw this many logical pixels beyond what the
    /// group holds, as a blur or an outline must. The default is 0.
    #[must_use = "this returns a changed copy"]
    pub fn margin(&self, pixels: f32) -> Self {
        Self { margin: pixels.max(0.0), ..self.clone() }
    }

    /// Replaces the source. Uniforms of the same name and type keep their values. Copies made
    /// before, and draws already made, keep the old source.
    ///
    /// Fails as [`new`](Self::new) does, and then changes nothing.
    pub fn set_source(&mut self, source: &str) -> Result<()> {
        Shader::new(source, None).map(|shader| self.replace(shader))
    }

    /// Reads the material's file again, and replaces the source as [`set_source`](Self::set_source) does.
    /// Returns true if the source has changed; always false for a material with no file.
    pub fn reload(&mut self) -> Result<bool> {
        let Some(path) = &self.shader.path else { return Ok(false) };
        let shader = read(&Disk, path)?;
        let differs = shader.code != self.shader.code;
        if differs {
            self.replace(shader);
        }
        Ok(differs)
    }

    fn replace(&mut self, shader: Shader) {
        let mut new = Self { margin: self.margin, ..Self::of(shader) };
        for to in &new.shader.clone().code.uniforms {
            let is_same = |from: &&Uniform| from.name == to.name && from.ty == to.ty;
            let Some(from) = self.shader.code.uniforms.iter().find(is_same) else { continue };
            if to.ty == Type::Texture {
                new.textures[to.place] = self.textures[from.place].take();
            } else {
                let rows = &self.values[from.place..][..from.rows().min(to.rows())];
                new.values[to.place..][..rows.len()].copy_from_slice(rows);
                if let Some(lanes) = from.lanes.clone() {
                    new.values[to.place].as_mut()[..lanes.len()]
                        .copy_from_slice(&self.parameters[lanes]);
                }
                new.move_to_lanes(to);
            }
        }
        *self = new;
    }

    /// The material's compile error or uniform error, if any. Neither stops a frame.
    ///
    /// [`Shader`](ErrorKind::Shader), with the source's own line numbers, once a frame or a warm-up
    /// has failed to compile it; its draws then look as they would with no material.
    /// [`InvalidInput`](ErrorKind::InvalidInput) for a uniform of the wrong name or type.
    pub fn error(&self) -> Option<Error> {
        let mistake = || Some(Error::new(ErrorKind::InvalidInput, self.mistake.as_deref()?));
        self.shader.error().or_else(mistake)
    }

    /// Whether the two materials draw the same pixels.
    pub(crate) fn draws_as(&self, other: &Self) -> bool {
        let keys =
            |material: &Self| material.textures.each_ref().map(|it| it.as_ref().map(Texture::key));
        (&self.shader.code, &self.values, self.parameters, self.margin, keys(self))
            == (&other.shader.code, &other.values, other.parameters, other.margin, keys(other))
    }
}

fn read(files: &dyn Files, path: &Path) -> Result<Shader> {
    let bytes = files.read(path, MAX_SOURCE_BYTES as u64)?;
    // Only a comment can hold more than ASCII, so bytes that are no UTF-8 do no harm.
    let (source, _) = super::encoding::decode_lossy(&bytes);
    Shader::new(&source, Some(path))
}

fn type_name(ty: Type, length: Option<usize>) -> String {
    length.map_or(ty.name().into(), |length| format!("{}[{length}]", ty.name()))
}

#[cold]
fn mistake(code: &Code, name: &str, given: &str) -> String {
    if let Some(uniform) = code.uniforms.iter().find(|uniform| uniform.name == name) {
        let wanted = type_name(uniform.ty, uniform.length);
        return format!(
            "the uniform `{name}` is of type {wanted}, but the value is of type {given}"
        );
    }
    let names: Vec<_> = code.uniforms.iter().map(|uniform| uniform.name.as_str()).collect();
    let names = if names.is_empty() { "none".into() } else { names.join(", ") };
    format!("there is no uniform `{name}`; the material has {names}")
}

impl fmt::Debug for Material {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names: Vec<_> = self.shader.code.uniforms.iter().map(|uniform| &uniform.name).collect();
        f.debug_struct("Material")
            .field("path", &self.shader.path)
            .field("uniforms", &names)
            .finish_non_exhaustive()
    }
}
