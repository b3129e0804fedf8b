use std::fmt;
use std::panic::Location;

use super::limits::{
    MAX_AMBIENT_VIEWPORTS, MAX_CLIP_ANGLES, MAX_FORKS, MAX_FRAME_BYTES, MAX_LIGHTS,
    MAX_OCCLUDER_EDGES, MAX_PARTICLES, MAX_SCOPE_DEPTH,
};

/// Why a call could not be drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ProblemKind {
    /// A coordinate, size, angle or colour is NaN or infinite, or becomes so under the transform.
    NotFinite,
    /// A radius, a width, a blur, a scale, an amount of light, the size of a sprite's source, or an
    /// emitter's rate, life, drag or step is below zero.
    Negative,
    /// A primitive has no points, or more than four.
    PointCount,
    /// A polyline, polygon or path is past a limit. A stroke may have 8 dash lengths. A call may have 2
    /// million distinct points, and produce as many dashes or instances in view. Its pixels, each counted
    /// once for every side near it, may total 4 billion.
    TooComplex,
    /// A polygon or path was given a paint with a corner radius.
    UnsuitedPaint,
    /// A nine-patch's source reaches past its texture, or is too small for its borders.
    PatchSource,
    /// A skinned mesh was given fewer transforms than it has bones.
    MissingBone,
    /// The sprite sheet has no frame of that number.
    NoSuchFrame,
    /// The texture is wider or higher than this GPU allows.
    TextureTooLarge,
    /// A render target was drawn, or opened again, from inside its own scope.
    TargetInUse,
    /// A picture cannot draw into a render target, or read one back.
    TargetInPicture,
    /// The text's size is not above zero, or is past the limit.
    TextSize,
    /// The frame's glyphs would take the glyph atlas more than 512 MiB past its budget.
    TooManyGlyphs,
    /// Scopes, pictures, or clips at different angles are nested past the limit.
    TooDeep,
    /// The frame or the picture, or its groups, are at their memory limit, or the frame already holds 65,535
    /// forks.
    FrameFull,
    /// A fork was appended to a canvas other than the one that it came from, or in a later frame, or to a
    /// group whose target had been read since the fork was made. Or a borrowed canvas was replaced.
    StrayFork,
    /// The window or target already has 1,024 lights in view, or 64 viewports with an ambient light.
    TooManyLights,
    /// The occluder would take the window or target past 32,768 edges.
    TooManyOccluders,
    /// Too many occluder edges are in reach of the lights with shadows, so this light casts none.
    TooManyShadows,
    /// A light's texture belongs to a render target, or the other lights' textures leave no room for it.
    LightTexture,
    /// A material was given a uniform of the wrong name or type, and is drawn without that value.
    /// [`Material::error`](crate::Material::error) says which.
    Uniform,
    /// A material does not compile, so its draws look as they would with none.
    /// [`Material::error`](crate::Material::error) says why.
    Shader,
    /// The browser cannot draw to floating-point texels, so such a target has 8 bits a channel.
    FloatTarget,
    /// The emitter was at its limit of 4,194,304 particles, so some were not emitted.
    TooManyParticles,
}

/// A call that was skipped or not drawn as asked, and why. Each is also printed once, to standard
/// error or a browser's console, except by [`Embedded`](crate::Embedded).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Problem {
    /// The cause.
    pub kind: ProblemKind,
    /// The call, in the program's source.
    pub location: &'static Location<'static>,
}

impl fmt::Display for ProblemKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotFinite => f.write_str("a coordinate, size or colour is NaN or infinite"),
            Self::Negative => f.write_str(
                "a radius, width, blur, scale, source size, time, rate or amount of light is negative",
            ),
            Self::PointCount => f.write_str("a primitive takes 1 to 4 points"),
            Self::TooComplex => f.write_str("the path has too many points, dashes or long sides"),
            Self::UnsuitedPaint => f.write_str("a polygon or path cannot have a corner radius"),
            Self::PatchSource => {
                f.write_str("a nine-patch's source must lie in its texture and hold its borders")
            }
            Self::MissingBone => f.write_str("the mesh has more bones than were given"),
            Self::NoSuchFrame => f.write_str("the sprite sheet has no frame of that number"),
            Self::TextureTooLarge => f.write_str("the texture is larger than this GPU allows"),
            Self::TargetInUse => f.write_str("a render target cannot be used inside its own scope"),
            Self::TargetInPicture => f.write_str("a picture cannot draw into a render target or read one back"),
            Self::StrayFork => {
                f.write_str("a fork can only join the canvas and the frame that it came from")
            }
            Self::TextSize => f.write_str("the text size is zero, negative, NaN or too large"),
            Self::TooManyGlyphs => f.write_str("the frame has too many different large glyphs"),
            Self::Uniform => f.write_str("a uniform has the wrong name or type"),
            Self::Shader => f.write_str("the material does not compile"),
            Self::FloatTarget => f.write_str("the browser has no floating-point targets"),
            Self::TooManyLights => write!(
                f,
                "{MAX_LIGHTS} lights are in view, or {MAX_AMBIENT_VIEWPORTS} viewports have an ambient light"
            ),
            Self::TooManyParticles => write!(f, "the emitter holds {MAX_PARTICLES} particles"),
            Self::TooManyOccluders => {
                write!(f, "occluders have over {MAX_OCCLUDER_EDGES} edges")
            }
            Self::TooManyShadows => f.write_str("too many edges are in reach of the lights"),
            Self::LightTexture => f.write_str("the light's texture is a target's, or one too many"),
            Self::TooDeep => write!(
                f,
                "scopes or pictures nest more than {MAX_SCOPE_DEPTH} deep, or clips at more than {MAX_CLIP_ANGLES} angles"
            ),
            Self::FrameFull => write!(
                f,
                "the frame is at its limit of {} MiB or {MAX_FORKS} forks, or a picture at half those bytes",
                MAX_FRAME_BYTES >> 20
            ),
        }
    }
}

impl Problem {
    /// The most distinct problems that are kept for one frame.
    const MAX_KEPT: usize = 64;

    pub(super) fn add_to(self, problems: &mut Vec<Self>) {
        if problems.len() < Self::MAX_KEPT && !problems.contains(&self) {
            problems.push(self);
        }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let outcome = match self.kind {
            ProblemKind::Uniform => "a value is ignored",
            ProblemKind::Shader => "drawn plain",
            ProblemKind::TooManyShadows => "casts no shadows",
            ProblemKind::FloatTarget => "drawn with 8 bits",
            ProblemKind::TooManyParticles => "some are not born",
            _ => "skipped",
        };
        write!(f, "{}: {outcome}, because {}", self.location, self.kind)
    }
}

/// Where in the user's program a call was made.
pub(crate) type CallSite = &'static Location<'static>;
