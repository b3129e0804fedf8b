//! The [`Driver`] on Apple's framework. Every message here goes to an object that is alive, with the types
//! and the numbers of Metal's headers. What autoreleases is [`pooled`], as miniquad's loop has no pool.
#![allow(unsafe_code)]

use std::ffi::c_void;
use std::ptr::null_mut;

use foldhash::HashMap;
use objc::runtime::{NO, YES};
use objc::{class, msg_send, sel, sel_impl};

use super::driver::{Command, Driver, PixelFormat, TextureUse};
use crate::apple::{self, Id, Owned, pooled};
use crate::assets::material::Code;
use crate::assets::{Filter, Sampler, Wrap};
use crate::batch::Variant;
use crate::gpu::blending::{Blending, Factor, Operation};
use crate::math::PixelRect;
use crate::shader::{self, Format, MESH_ATTRIBUTES};
use crate::stream::Features;

/// Sends a message that has no result.
macro_rules! tell {
    ($to:expr, $($message:tt)*) => {{ let () = msg_send![$to, $($message)*]; }};
}

/// Sends one whose result is an object.
macro_rules! ask {
    ($to:expr, $($message:tt)*) => {{ let object: Id = msg_send![$to, $($message)*]; object }};
}

/// One of Metal's structs whose fields all have one type.
#[repr(C)]
struct Fields<T, const N: usize>([T; N]);

pub(in crate::gpu) struct Apple {
    view: Id,
    device: Id,
    queue: Owned,
    samplers: HashMap<Sampler, Owned>,
    /// The commands being encoded, and the last that were committed.
    commands: Option<Owned>,
    running: Option<Owned>,
    encoder: Option<Owned>,
    drawable: Option<Owned>,
}

impl Apple {
    pub fn of_window() -> Self {
        let view = miniquad::window::apple_view();
        // SAFETY: see the module. The view keeps its device.
        let (device, queue) = unsafe {
            let device = ask![view, device];
            (device, Owned::new(ask![device, newCommandQueue]))
        };
        let (samplers, commands, running, encoder, drawable) = Default::default();
        Self { view, device, queue, samplers, commands, running, encoder, drawable }
    }

    fn commands(&mut self) -> Id {
        // SAFETY: see the module.
        let new = || pooled(|| unsafe { Owned::retained(ask![self.queue.id(), commandBuffer]) });
        self.commands.get_or_insert_with(new).id()
    }

    fn encoder(&self) -> Id {
        self.encoder.as_ref().expect("a pass has begun").id()
    }

    fn blit(&mut self, encode: impl FnOnce(Id)) {
        let commands = self.commands();
        // SAFETY: see the module.
        pooled(|| unsafe {
            let encoder = ask![commands, blitCommandEncoder];
            encode(encoder);
            tell![encoder, endEncoding];
        });
    }

    fn submit(&mut self) {
        if let Some(commands) = self.commands.take() {
            // SAFETY: see the module.
            pooled(|| unsafe { tell![commands.id(), commit] });
            self.running = Some(commands);
        }
    }

    fn sampler(&mut self, sampler @ Sampler { filter, wrap, mipmaps, .. }: Sampler) -> Id {
        let is_linear = filter == Filter::Linear;
        let address: usize = match wrap {
            Wrap::Clamp => 0,
            Wrap::Repeat => 2,
            Wrap::Mirror => 3,
        };
        // SAFETY: see the module.
        let new = || unsafe {
            let it = Owned::new(ask![class!(MTLSamplerDescriptor), new]);
            tell![it.id(), setMagFilter: usize::from(is_linear)];
            tell![it.id(), setMinFilter: usize::from(is_linear || mipmaps)];
            tell![it.id(), setMipFilter: 2 * usize::from(mipmaps)];
            tell![it.id(), setSAddressMode: address];
            tell![it.id(), setTAddressMode: address];
            Owned::new(ask![self.device, newSamplerStateWithDescriptor: it.id()])
        };
        self.samplers.entry(sampler).or_insert_with(new).id()
    }
}

fn format_number(format: PixelFormat) -> usize {
    match format {
        PixelFormat::Rgba8 => 70,
        PixelFormat::Bgra8 => 80,
        PixelFormat::Rgba16Float => 115,
    }
}

fn factor_number(factor: Factor) -> usize {
    match factor {
        Factor::Zero => 0,
        Factor::One => 1,
        Factor::OneMinusSourceColor => 3,
        Factor::SourceAlpha => 4,
        Factor::OneMinusSourceAlpha => 5,
        Factor::DestinationColor => 6,
        Factor::OneMinusDestinationAlpha => 9,
    }
}

/// A new object, or else the text of the error that came in its place.
unsafe fn checked(made: Id, error: Id) -> Result<Owned, String> {
    // SAFETY: see the module.
    unsafe {
        match made.is_null() {
            true => Err(apple::text(ask![error, localizedDescription]).unwrap_or_default()),
            false => Ok(Owned::new(made)),
        }
    }
}

/// A mesh has its vertices in buffer 1 and its instances in buffer 2.
unsafe fn describe_mesh(vertices: Id) {
    let mut index = 0usize;
    for (buffer, fields) in (1usize..).zip(MESH_ATTRIBUTES) {
        let mut offset = 0usize;
        // SAFETY: see the module.
        unsafe {
            for (_, format) in fields {
                let attribute = ask![ask![vertices, attributes], objectAtIndexedSubscript: index];
                let number = if *format == Format::Byte4 { 3 } else { 27 + format.components() };
                tell![attribute, setFormat: number];
                tell![attribute, setOffset: offset];
                tell![attribute, setBufferIndex: buffer];
                (index, offset) = (index + 1, offset + format.bytes());
            }
            let layout = ask![ask![vertices, layouts], objectAtIndexedSubscript: buffer];
            tell![layout, setStride: offset];
            // 1 steps for each vertex, and 2 for each instance.
            tell![layout, setStepFunction: buffer];
        }
    }
}

impl Driver for Apple {
    /// With its length.
    type Buffer = (Owned, usize);
    type Texture = Owned;
    type Library = (Owned, Variant);
    type Pipeline = Owned;

    fn new_buffer(&mut self, bytes: usize) -> Self::Buffer {
        const SHARED: usize = 0;
        // SAFETY: see the module.
        (
            unsafe { Owned::new(ask![self.device, newBufferWithLength: bytes options: SHARED]) },
            bytes,
        )
    }

    fn write_buffer(&mut self, (buffer, length): &Self::Buffer, offset: usize, bytes: &[u8]) {
        assert!(offset + bytes.len() <= *length);
        // SAFETY: see the module. A buffer that could not be made is nil, and has no contents.
        pooled(|| unsafe {
            let contents: *mut c_void = msg_send![buffer.id(), contents];
            if !contents.is_null() {
                let to = contents.cast::<u8>().add(offset);
                to.copy_from_nonoverlapping(bytes.as_ptr(), bytes.len());
            }
        });
    }

    fn new_texture(&mut self, size: [u32; 2], format: PixelFormat, usage: TextureUse) -> Owned {
        const READ_AND_DRAWN_TO: usize = 1 | 4;
        const PRIVATE: usize = 2;
        let ([width, height], has_mipmaps) =
            (size.map(|side| side as usize), if usage == TextureUse::Mipmapped { YES } else { NO });
        // SAFETY: see the module.
        pooled(|| unsafe {
            let it = ask![class!(MTLTextureDescriptor),
                texture2DDescriptorWithPixelFormat: format_number(format) width: width height: height mipmapped: has_mipmaps];
            if usage == TextureUse::Target {
                tell![it, setUsage: READ_AND_DRAWN_TO];
                tell![it, setStorageMode: PRIVATE];
            }
            Owned::new(ask![self.device, newTextureWithDescriptor: it])
        })
    }

    fn write_texture(&mut self, texture: &Owned, region: PixelRect, bytes: &[u8]) {
        let (width, height) = (region.width() as usize, region.height() as usize);
        assert_eq!(bytes.len(), 4 * width * height);
        let region = Fields([region.x0 as usize, region.y0 as usize, 0, width, height, 1]);
        // SAFETY: see the module.
        unsafe {
            tell![texture.id(), replaceRegion: region mipmapLevel: 0usize withBytes: bytes.as_ptr() bytesPerRow: 4 * width]
        };
    }

    fn make_mipmaps(&mut self, texture: &Owned) {
        // SAFETY: see the module.
        self.blit(|encoder| unsafe { tell![encoder, generateMipmapsForTexture: texture.id()] });
    }

    fn read_texture(&mut self, texture: &Owned, size: [u32; 2], bytes: &mut [u8]) {
        let ([width, height], (buffer, length)) =
            (size.map(|side| side as usize), self.new_buffer(bytes.len()));
        assert_eq!(length, 4 * width * height);
        // SAFETY: see the module.
        self.blit(|encoder| unsafe {
            tell![encoder, copyFromTexture: texture.id() sourceSlice: 0usize sourceLevel: 0usize
                sourceOrigin: Fields([0usize; 3]) sourceSize: Fields([width, height, 1])
                toBuffer: buffer.id() destinationOffset: 0usize
                destinationBytesPerRow: 4 * width destinationBytesPerImage: length];
        });
        self.submit();
        self.wait();
        // SAFETY: as in `write_buffer`.
        pooled(|| unsafe {
            let contents: *mut c_void = msg_send![buffer.id(), contents];
            if !contents.is_null() {
                std::ptr::copy_nonoverlapping(contents.cast(), bytes.as_mut_ptr(), length);
            }
        });
    }

    fn compile(&mut self, variant: Variant, code: Option<&Code>) -> Result<Self::Library, String> {
        let (source, options, mut error): (_, Id, Id) =
            (apple::string(&variant.msl(code)), null_mut(), null_mut());
        // SAFETY: see the module.
        let library = pooled(|| unsafe {
            checked(
                ask![self.device, newLibraryWithSource: source.id() options: options error: &raw mut error],
                error,
            )
        });
        Ok((
            library
                .map_err(|log| code.map(|code| shader::explain_msl(code, &log)).unwrap_or(log))?,
            variant,
        ))
    }

    fn new_pipeline(
        &mut self,
        (library, variant): &Self::Library,
        format: PixelFormat,
        blending: Blending,
    ) -> Result<Owned, String> {
        // SAFETY: see the module.
        pooled(|| unsafe {
            let function = |name| {
                Owned::new(ask![library.id(), newFunctionWithName: apple::string(name).id()])
            };
            let it = Owned::new(ask![class!(MTLRenderPipelineDescriptor), new]);
            tell![it.id(), setVertexFunction: function("vertexShader").id()];
            tell![it.id(), setFragmentFunction: function("fragmentShader").id()];
            if variant.has(Features::MESH) {
                let vertices = ask![class!(MTLVertexDescriptor), vertexDescriptor];
                describe_mesh(vertices);
                tell![it.id(), setVertexDescriptor: vertices];
            }
            let color = ask![ask![it.id(), colorAttachments], objectAtIndexedSubscript: 0usize];
            tell![color, setPixelFormat: format_number(format)];
            if let Some(equation) = blending.equation() {
                let [source, destination] =
                    [equation.source, equation.destination].map(factor_number);
                let operation = match equation.operation {
                    Operation::Add => 0_usize,
                    Operation::Subtract => 2,
                    Operation::Max => 4,
                };
                tell![color, setBlendingEnabled: YES];
                tell![color, setRgbBlendOperation: operation];
                tell![color, setAlphaBlendOperation: operation];
                tell![color, setSourceRGBBlendFactor: source];
                tell![color, setSourceAlphaBlendFactor: source];
                tell![color, setDestinationRGBBlendFactor: destination];
                tell![color, setDestinationAlphaBlendFactor: destination];
            }
            let mut error: Id = null_mut();
            checked(
                ask![self.device, newRenderPipelineStateWithDescriptor: it.id() error: &raw mut error],
                error,
            )
        })
    }

    fn window(&mut self) -> Option<(Owned, [u32; 2])> {
        // SAFETY: see the module. The view gives the same drawable until miniquad ends its frame.
        pooled(|| unsafe {
            let drawable = Some(ask![self.view, currentDrawable]).filter(|it| !it.is_null())?;
            self.drawable = Some(Owned::retained(drawable));
            let texture = ask![drawable, texture];
            let size: [usize; 2] = [msg_send![texture, width], msg_send![texture, height]];
            Some((Owned::retained(texture), size.map(|side| side as u32)))
        })
    }

    fn begin_pass(&mut self, target: &Owned, background: Option<[f32; 4]>) {
        const LOAD: usize = 1;
        const CLEAR: usize = 2;
        const STORE: usize = 1;
        let commands = self.commands();
        // SAFETY: see the module.
        self.encoder = Some(pooled(|| unsafe {
            let pass = ask![class!(MTLRenderPassDescriptor), renderPassDescriptor];
            let color = ask![ask![pass, colorAttachments], objectAtIndexedSubscript: 0usize];
            tell![color, setTexture: target.id()];
            tell![color, setLoadAction: background.map_or(LOAD, |_| CLEAR)];
            tell![color, setClearColor: Fields(background.unwrap_or_default().map(f64::from))];
            tell![color, setStoreAction: STORE];
            Owned::retained(ask![commands, renderCommandEncoderWithDescriptor: pass])
        }));
    }

    fn set_scissor(&mut self, rect: PixelRect) {
        let rect = Fields([
            rect.x0 as usize,
            rect.y0 as usize,
            rect.width() as usize,
            rect.height() as usize,
        ]);
        // SAFETY: see the module.
        unsafe { tell![self.encoder(), setScissorRect: rect] };
    }

    fn draw(&mut self, command: Command<Self>) {
        const TRIANGLES: usize = 3;
        const U16: usize = 0;
        let (encoder, uniforms, length) =
            (self.encoder(), command.uniforms.as_ptr(), command.uniforms.len());
        // SAFETY: see the module. The uniforms are copied during the call.
        pooled(|| unsafe {
            tell![encoder, setRenderPipelineState: command.pipeline.id()];
            tell![encoder, setVertexBytes: uniforms length: length atIndex: 0usize];
            tell![encoder, setFragmentBytes: uniforms length: length atIndex: 0usize];
            for (index, buffer) in (1usize..).zip(command.buffers) {
                tell![encoder, setVertexBuffer: buffer.0.id() offset: 0usize atIndex: index];
            }
            for (index, (texture, sampler)) in command.textures.iter().enumerate() {
                tell![encoder, setFragmentTexture: texture.id() atIndex: index];
                tell![encoder, setFragmentSamplerState: self.sampler(*sampler) atIndex: index];
            }
            tell![encoder, drawIndexedPrimitives: TRIANGLES indexCount: command.index_count indexType: U16
                indexBuffer: command.indices.0.id() indexBufferOffset: 0usize instanceCount: command.instance_count];
        });
    }

    fn end_pass(&mut self) {
        // SAFETY: see the module.
        pooled(|| unsafe { tell![self.encoder(), endEncoding] });
        self.encoder = None;
    }

    fn commit(&mut self) {
        if let Some(drawable) = self.drawable.take() {
            // SAFETY: see the module.
            pooled(|| unsafe { tell![self.commands(), presentDrawable: drawable.id()] });
        }
        self.submit();
    }

    fn wait(&mut self) {
        // SAFETY: see the module. A queue runs its command buffers in order.
        self.running.take().inspect(|it| unsafe { tell![it.id(), waitUntilCompleted] });
    }
}
