//! The values that a uniform can take.

use glam::{Mat2, Mat3, Mat4, Vec2, Vec3, Vec4};

use crate::assets::Texture;
use crate::math::Color;

/// A value for [`Material::uniform`](crate::Material::uniform).
///
/// | in Rust | in the source |
/// |---|---|
/// | `f32`, `i32`, `bool` | `float`, `int`, `bool` |
/// | `Vec2`, `Vec3`, `Vec4` | `vec2`, `vec3`, `vec4` |
/// | [`Color`] | `vec4`, or `vec3` without its alpha |
/// | `Mat2`, `Mat3`, `Mat4` | `mat2`, `mat3`, `mat4` |
/// | an array or slice of those | an array, at least as long |
/// | [`&Texture`](Texture) | `sampler2D` |
pub trait UniformValue: Sealed {}

impl<T: Sealed> UniformValue for T {}

pub trait Sealed {
    const TYPE: Type;
    const IS_COLOR: bool = false;

    /// The number of elements, if it is an array.
    fn length(&self) -> Option<usize> {
        None
    }

    fn write(&self, rows: &mut [Vec4]);

    fn texture(&self) -> Option<&Texture> {
        None
    }
}

/// A type of the shading language.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    Float,
    Int,
    Bool,
    Vec2,
    Vec3,
    Vec4,
    Mat2,
    Mat3,
    Mat4,
    Texture,
}

impl Type {
    pub(crate) const ALL: [Self; 10] = {
        use Type::*;
        [Float, Int, Bool, Vec2, Vec3, Vec4, Mat2, Mat3, Mat4, Texture]
    };

    pub(crate) fn name(self) -> &'static str {
        ["float", "int", "bool", "vec2", "vec3", "vec4", "mat2", "mat3", "mat4", "sampler2D"]
            [self as usize]
    }

    pub(crate) fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|ty| ty.name() == name)
    }

    /// How many floats of a row a value of this type takes, if it is a scalar or a vector.
    pub(crate) fn lanes(self) -> Option<usize> {
        match self {
            Self::Float | Self::Bool => Some(1),
            Self::Int | Self::Vec2 => Some(2),
            Self::Vec3 => Some(3),
            Self::Vec4 => Some(4),
            _ => None,
        }
    }

    /// How many `vec4`s a value of this type takes.
    pub(crate) fn rows(self) -> usize {
        match self {
            Self::Texture => 0,
            Self::Mat3 => 3,
            Self::Mat4 => 4,
            _ => 1,
        }
    }
}

/// A value that an array can hold.
pub trait Element: Sealed {}

macro_rules! elements {
    ($($rust:ty => $ty:ident, $rows:expr;)*) => {$(
        impl Element for $rust {}

        impl Sealed for $rust {
            const TYPE: Type = Type::$ty;

            fn write(&self, rows: &mut [Vec4]) {
                rows.copy_from_slice(&$rows(*self));
            }
        }
    )*};
}

elements! {
    f32 => Float, |value| [Vec4::splat(value)];
    // In two halves, because a float cannot hold every integer.
    i32 => Int, |value: i32| [Vec4::new((value >> 16) as f32, (value & 0xffff) as f32, 0.0, 0.0)];
    bool => Bool, |value| [Vec4::splat(f32::from(value))];
    Vec2 => Vec2, |value: Vec2| [value.extend(0.0).extend(0.0)];
    Vec3 => Vec3, |value: Vec3| [value.extend(0.0)];
    Vec4 => Vec4, |value| [value];
    Mat2 => Mat2, |value: Mat2| [Vec4::from_array(value.to_cols_array())];
    Mat3 => Mat3, |m: Mat3| [m.x_axis, m.y_axis, m.z_axis].map(|column| column.extend(0.0));
    Mat4 => Mat4, |m: Mat4| [m.x_axis, m.y_axis, m.z_axis, m.w_axis];
}

impl Element for Color {}

impl Sealed for Color {
    const TYPE: Type = Type::Vec4;
    const IS_COLOR: bool = true;

    fn write(&self, rows: &mut [Vec4]) {
        rows[0] = self.to_vec4();
    }
}

impl Sealed for &Texture {
    const TYPE: Type = Type::Texture;

    fn write(&self, _: &mut [Vec4]) {}

    fn texture(&self) -> Option<&Texture> {
        Some(self)
    }
}

impl<T: Element> Sealed for &[T] {
    const TYPE: Type = T::TYPE;
    const IS_COLOR: bool = T::IS_COLOR;

    fn length(&self) -> Option<usize> {
        Some(self.len())
    }

    fn write(&self, rows: &mut [Vec4]) {
        rows.fill(Vec4::ZERO);
        for (element, rows) in self.iter().zip(rows.chunks_mut(T::TYPE.rows())) {
            element.write(rows);
        }
    }
}

impl<T: Element, const N: usize> Sealed for [T; N] {
    const TYPE: Type = T::TYPE;
    const IS_COLOR: bool = T::IS_COLOR;

    fn length(&self) -> Option<usize> {
        Some(N)
    }

    fn write(&self, rows: &mut [Vec4]) {
        Sealed::write(&self.as_slice(), rows);
    }
}
