//! Programs, which a driver may compile in the background. miniquad waits for each of its own.
#![allow(unsafe_code)]

use std::ffi::CString;

use miniquad::gl::*;
use smallvec::SmallVec;

use crate::assets::material::Code;
use crate::batch::Variant;
use crate::shader::{self, Attribute, Format, MESH_ATTRIBUTES};
use crate::stream::Features;

/// The location, format and offset of each field that a program reads.
pub(super) type Fields = SmallVec<[(GLuint, Format, usize); 12]>;

/// Where a program takes its attributes.
#[derive(Clone, PartialEq)]
pub(super) struct Inputs {
    /// The fields of a mesh's vertex, and of its skin.
    pub vertex: [Fields; 2],
    pub record: Fields,
    /// The fields of the tail, with offsets from its start.
    pub tail: Fields,
}

pub(super) struct Program {
    pub name: GLuint,
    /// The location of the program's one array of uniforms.
    pub uniforms: GLint,
    /// An index among the [`Inputs`] of all programs, once it is [finished](Self::finish).
    pub inputs: Option<usize>,
    shaders: [GLuint; 2],
    variant: Variant,
    code: Option<Code>,
}

fn c_string(text: &str) -> CString {
    CString::new(text).unwrap_or_default()
}

/// The log of a shader or a program, if the `status` of that is false.
fn failure(name: GLuint, status: GLenum) -> Option<String> {
    let is_program = status == GL_LINK_STATUS;
    let (mut is_done, mut length) = (0, 0);
    // SAFETY: see `calls`. Each query writes one integer, and the log has room for its length.
    unsafe {
        let query = if is_program { glGetProgramiv } else { glGetShaderiv };
        let read = if is_program { glGetProgramInfoLog } else { glGetShaderInfoLog };
        query(name, status, &mut is_done);
        (is_done == 0).then(|| {
            query(name, GL_INFO_LOG_LENGTH, &mut length);
            let mut log = vec![0_u8; length as usize + 1];
            read(name, length, &mut length, log.as_mut_ptr().cast());
            String::from_utf8_lossy(&log).trim_end_matches('\0').to_owned()
        })
    }
}

impl Program {
    /// Begins to compile a program, with `glsl` after `#version`.
    pub fn start(glsl: &str, variant: Variant, code: Option<&Code>) -> Self {
        let [vertex, fragment] = variant.glsl(glsl, code).map(|source| c_string(&source));
        // SAFETY: see `calls`. Each source outlives the call that copies it.
        unsafe {
            let name = glCreateProgram();
            let stages = [(GL_VERTEX_SHADER, vertex), (GL_FRAGMENT_SHADER, fragment)];
            let shaders = stages.map(|(stage, source)| {
                let shader = glCreateShader(stage);
                glShaderSource(shader, 1, &source.as_ptr(), std::ptr::null());
                glCompileShader(shader);
                glAttachShader(name, shader);
                shader
            });
            glLinkProgram(name);
            Self { name, uniforms: -1, inputs: None, shaders, variant, code: code.cloned() }
        }
    }

    /// Whether the driver is still compiling the program. Needs the extension for parallel compiling.
    pub fn is_compiling(&self) -> bool {
        const COMPLETION_STATUS: GLenum = 0x91b1;
        let mut is_done = 1;
        // SAFETY: see `calls`. The query writes one integer.
        unsafe { glGetProgramiv(self.name, COMPLETION_STATUS, &mut is_done) };
        is_done == 0
    }

    /// Waits for the compiler, puts the program to use, and gives its samplers their units. Fails
    /// with the log, in the author's terms if it is a material's.
    pub fn finish(&mut self) -> Result<Inputs, String> {
        let (name, code) = (self.name, self.code.as_ref());
        if let Some(log) = failure(name, GL_LINK_STATUS) {
            let compiled = |shader: &GLuint| failure(*shader, GL_COMPILE_STATUS);
            let log = self.shaders.iter().find_map(compiled).unwrap_or(log);
            return Err(code.map(|code| shader::explain_glsl(code, &log)).unwrap_or(log));
        }
        // SAFETY: see `calls`. Each name outlives its call.
        unsafe {
            glUseProgram(name);
            self.uniforms = glGetUniformLocation(name, c"uniforms".as_ptr());
            for (unit, image) in (0..).zip(self.variant.images(code)) {
                let location = glGetUniformLocation(name, c_string(&image).as_ptr());
                if location >= 0 {
                    glUniform1i(location, unit);
                }
            }
        }
        let [record, tail] = self.variant.attributes();
        let fields = match self.variant.has(Features::MESH) {
            true => [MESH_ATTRIBUTES[0], MESH_ATTRIBUTES[1], MESH_ATTRIBUTES[2], &[]],
            false => [&[], &[], record, tail],
        };
        let [vertex, skin, record, tail] = fields.map(|fields| self.locate(fields));
        Ok(Inputs { vertex: [vertex, skin], record, tail })
    }

    fn locate(&self, fields: &[Attribute]) -> Fields {
        let (mut found, mut offset) = (Fields::new(), 0);
        for &(name, format) in fields {
            // SAFETY: see `calls`. The name outlives the call.
            let location = unsafe { glGetAttribLocation(self.name, c_string(name).as_ptr()) };
            found.extend(GLuint::try_from(location).ok().map(|it| (it, format, offset)));
            offset += format.bytes();
        }
        found
    }

    pub fn free(self) {
        // SAFETY: see `calls`.
        unsafe {
            self.shaders.into_iter().for_each(|shader| glDeleteShader(shader));
            glDeleteProgram(self.name);
        }
    }
}
