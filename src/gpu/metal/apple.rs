//! The [`Driver`] on Apple's framework, through bindings made from its headers. What they mark as unsafe
//! leaves an index or a length unchecked, and the simulator checks those.
#![allow(unsafe_code)]

use std::ptr::NonNull;

use foldhash::HashMap;
use objc2::rc::{Retained, autoreleasepool};
use objc2::runtime::ProtocolObject;
use objc2_app_kit::NSView;
use objc2_foundation::{CGSize, NSString, ns_string};
use objc2_metal::*;
use objc2_quartz_core::{CAMetalDrawable, CAMetalLayer};

use super::driver::{Command, Driver, PixelFormat, TextureUse};
use crate::assets::material::Code;
use crate::assets::{Filter, Sampler, Wrap};
use crate::batch::Variant;
use crate::error::{Error, ErrorKind, Result};
use crate::gpu::blending::{Blending, Factor, Operation};
use crate::math::PixelRect;
use crate::shader::{self, Format, MESH_ATTRIBUTES};
use crate::stream::Features;

// The default device is found only in a program that links this.
#[link(name = "CoreGraphics", kind = "framework")]
unsafe extern "C" {}

type Object<P> = Retained<ProtocolObject<P>>;

/// Frees what `work` autoreleases, as a thread with no window has no pool.
fn pooled<T>(work: impl FnOnce() -> T) -> T {
    autoreleasepool(|_| work())
}

/// The Metal layer that a view shows.
#[derive(Clone)]
pub(crate) struct MetalLayer(Retained<CAMetalLayer>, Retained<NSView>);

impl MetalLayer {
    pub fn over(view: &NSView, is_transparent: bool) -> Self {
        // SAFETY: a view takes any layer. Its format is BGRA by default.
        let layer = unsafe {
            let layer = CAMetalLayer::new();
            view.setLayer(Some(&layer));
            layer
        };
        view.setWantsLayer(true);
        layer.setOpaque(!is_transparent);
        Self(layer, objc2::ClassType::retain(view))
    }

    pub fn set_size(&self, [width, height]: [u32; 2]) {
        self.0.setContentsScale(f64::from(width) / self.1.frame().size.width.max(1.0));
        // SAFETY: the layer accepts any size.
        unsafe { self.0.setDrawableSize(CGSize::new(width.into(), height.into())) };
    }

    pub fn set_display_sync(&self, is_on: bool) {
        // SAFETY: the layer accepts either value.
        unsafe { self.0.setDisplaySyncEnabled(is_on) };
    }
}

pub(in crate::gpu) struct Apple {
    window: Option<MetalLayer>,
    device: Object<dyn MTLDevice>,
    queue: Object<dyn MTLCommandQueue>,
    samplers: HashMap<Sampler, Object<dyn MTLSamplerState>>,
    /// The commands being encoded, and the last that were committed.
    commands: Option<Object<dyn MTLCommandBuffer>>,
    running: Option<Object<dyn MTLCommandBuffer>>,
    encoder: Option<Object<dyn MTLRenderCommandEncoder>>,
    drawable: Option<Object<dyn CAMetalDrawable>>,
}

/// Metal gives no object only when it is out of memory.
fn made<T>(object: Option<T>) -> T {
    object.expect("the GPU is out of memory")
}

impl Apple {
    pub fn new(window: Option<MetalLayer>) -> Result<Self> {
        // SAFETY: the function returns null, or a reference that we own.
        let device = unsafe { Retained::from_raw(MTLCreateSystemDefaultDevice()) };
        let device =
            device.ok_or(Error::new(ErrorKind::Graphics, "this Mac has no GPU with Metal"))?;
        // SAFETY: the layer accepts any device.
        window.iter().for_each(|layer| unsafe { layer.0.setDevice(Some(&device)) });
        let queue = made(device.newCommandQueue());
        let (samplers, commands, running, encoder, drawable) = Default::default();
        Ok(Self { window, device, queue, samplers, commands, running, encoder, drawable })
    }

    fn commands(&mut self) -> &ProtocolObject<dyn MTLCommandBuffer> {
        self.commands.get_or_insert_with(|| made(pooled(|| self.queue.commandBuffer())))
    }

    fn encoder(&self) -> Object<dyn MTLRenderCommandEncoder> {
        self.encoder.clone().expect("a pass has begun")
    }

    fn blit(&mut self, encode: impl FnOnce(&ProtocolObject<dyn MTLBlitCommandEncoder>)) {
        pooled(|| {
            let encoder = made(self.commands().blitCommandEncoder());
            encode(&encoder);
            encoder.endEncoding();
        });
    }

    fn submit(&mut self) {
        if let Some(commands) = self.commands.take() {
            pooled(|| commands.commit());
            self.running = Some(commands);
        }
    }

    fn sampler(&mut self, sampler: Sampler) -> &ProtocolObject<dyn MTLSamplerState> {
        self.samplers.entry(sampler).or_insert_with(|| {
            let (it, is_linear) = (MTLSamplerDescriptor::new(), sampler.filter != Filter::Nearest);
            let filter = |is_linear| match is_linear {
                true => MTLSamplerMinMagFilter::Linear,
                false => MTLSamplerMinMagFilter::Nearest,
            };
            let address = match sampler.wrap {
                Wrap::Clamp => MTLSamplerAddressMode::ClampToEdge,
                Wrap::Repeat => MTLSamplerAddressMode::Repeat,
                Wrap::Mirror => MTLSamplerAddressMode::MirrorRepeat,
            };
            it.setMagFilter(filter(is_linear));
            it.setMinFilter(filter(is_linear || sampler.mipmaps));
            if sampler.mipmaps {
                it.setMipFilter(MTLSamplerMipFilter::Linear);
            }
            it.setSAddressMode(address);
            it.setTAddressMode(address);
            made(self.device.newSamplerStateWithDescriptor(&it))
        })
    }
}

fn pixel_format(format: PixelFormat) -> MTLPixelFormat {
    match format {
        PixelFormat::Rgba8 => MTLPixelFormat::RGBA8Unorm,
        PixelFormat::Bgra8 => MTLPixelFormat::BGRA8Unorm,
        PixelFormat::Rgba16Float => MTLPixelFormat::RGBA16Float,
    }
}

fn blend_factor(factor: Factor) -> MTLBlendFactor {
    match factor {
        Factor::Zero => MTLBlendFactor::Zero,
        Factor::One => MTLBlendFactor::One,
        Factor::OneMinusSourceColor => MTLBlendFactor::OneMinusSourceColor,
        Factor::SourceAlpha => MTLBlendFactor::SourceAlpha,
        Factor::OneMinusSourceAlpha => MTLBlendFactor::OneMinusSourceAlpha,
        Factor::DestinationColor => MTLBlendFactor::DestinationColor,
        Factor::OneMinusDestinationAlpha => MTLBlendFactor::OneMinusDestinationAlpha,
    }
}

/// A mesh has its vertices in buffer 1, its skin in buffer 2 and its instances in buffer 3.
fn mesh_descriptor() -> Retained<MTLVertexDescriptor> {
    let (it, mut index) = (MTLVertexDescriptor::vertexDescriptor(), 0);
    let steps = [
        MTLVertexStepFunction::PerVertex,
        MTLVertexStepFunction::PerVertex,
        MTLVertexStepFunction::PerInstance,
    ];
    for ((buffer, fields), step) in (1..).zip(MESH_ATTRIBUTES).zip(steps) {
        let mut offset = 0;
        // SAFETY: there are fewer than 31 attributes and buffers.
        unsafe {
            for (_, format) in fields {
                let attribute = it.attributes().objectAtIndexedSubscript(index);
                attribute.setFormat(match format {
                    Format::Byte4 => MTLVertexFormat::UChar4,
                    Format::Short2 => MTLVertexFormat::UShort2,
                    Format::Short4 => MTLVertexFormat::UShort4,
                    Format::Float2 => MTLVertexFormat::Float2,
                    Format::Float3 => MTLVertexFormat::Float3,
                    Format::Float4 => MTLVertexFormat::Float4,
                });
                attribute.setOffset(offset);
                attribute.setBufferIndex(buffer);
                (index, offset) = (index + 1, offset + format.bytes());
            }
            let layout = it.layouts().objectAtIndexedSubscript(buffer);
            layout.setStride(offset);
            layout.setStepFunction(step);
        }
    }
    it
}

fn region(rect: PixelRect) -> MTLRegion {
    let size = MTLSize { width: rect.width() as usize, height: rect.height() as usize, depth: 1 };
    MTLRegion { origin: MTLOrigin { x: rect.x0 as usize, y: rect.y0 as usize, z: 0 }, size }
}

impl Driver for Apple {
    type Buffer = Object<dyn MTLBuffer>;
    type Texture = Object<dyn MTLTexture>;
    type Library = (Object<dyn MTLLibrary>, Variant);
    type Pipeline = Object<dyn MTLRenderPipelineState>;

    fn new_buffer(&mut self, bytes: usize) -> Self::Buffer {
        let shared = MTLResourceOptions::MTLResourceStorageModeShared;
        made(self.device.newBufferWithLength_options(bytes, shared))
    }

    fn write_buffer(&mut self, buffer: &Self::Buffer, offset: usize, bytes: &[u8]) {
        assert!(offset + bytes.len() <= buffer.length());
        let contents = pooled(|| buffer.contents()).cast::<u8>();
        // SAFETY: the buffer has room for the bytes, as asserted above.
        unsafe {
            contents.as_ptr().add(offset).copy_from_nonoverlapping(bytes.as_ptr(), bytes.len())
        };
    }

    fn new_texture(
        &mut self,
        size: [u32; 2],
        format: PixelFormat,
        usage: TextureUse,
    ) -> Self::Texture {
        let ([width, height], has_mipmaps) =
            (size.map(|it| it as usize), usage == TextureUse::Mipmapped);
        let describe =
            MTLTextureDescriptor::texture2DDescriptorWithPixelFormat_width_height_mipmapped;
        // SAFETY: the renderer never exceeds the maximum texture size.
        let it = pooled(|| unsafe { describe(pixel_format(format), width, height, has_mipmaps) });
        if usage == TextureUse::Target {
            it.setUsage(MTLTextureUsage::ShaderRead | MTLTextureUsage::RenderTarget);
            it.setStorageMode(MTLStorageMode::Private);
        }
        made(self.device.newTextureWithDescriptor(&it))
    }

    fn write_texture(&mut self, texture: &Self::Texture, rect: PixelRect, bytes: &[u8]) {
        assert_eq!(bytes.len(), 4 * rect.area());
        let (texels, row) = (NonNull::from(bytes).cast(), 4 * rect.width() as usize);
        // SAFETY: there are four bytes for each texel, and they are copied during the call.
        unsafe {
            texture.replaceRegion_mipmapLevel_withBytes_bytesPerRow(region(rect), 0, texels, row)
        };
    }

    fn make_mipmaps(&mut self, texture: &Self::Texture) {
        self.blit(|encoder| encoder.generateMipmapsForTexture(texture));
    }

    fn read_texture(&mut self, texture: &Self::Texture, size: [u32; 2], bytes: &mut [u8]) {
        let (MTLRegion { origin, size }, length) = (region(PixelRect::of_size(size)), bytes.len());
        assert_eq!(length, 4 * size.width * size.height);
        let buffer = self.new_buffer(length);
        // SAFETY: the buffer has four bytes for each texel.
        self.blit(|encoder| unsafe {
            encoder.copyFromTexture_sourceSlice_sourceLevel_sourceOrigin_sourceSize_toBuffer_destinationOffset_destinationBytesPerRow_destinationBytesPerImage(
                texture, 0, 0, origin, size, &buffer, 0, 4 * size.width, length,
            );
        });
        self.submit();
        self.wait();
        let contents = pooled(|| buffer.contents()).cast::<u8>();
        // SAFETY: the buffer and `bytes` both have that length, and the GPU has finished.
        unsafe { contents.as_ptr().copy_to_nonoverlapping(bytes.as_mut_ptr(), length) };
    }

    fn compile(&mut self, variant: Variant, code: Option<&Code>) -> Result<Self::Library, String> {
        let source = NSString::from_str(&variant.msl(code));
        let library = pooled(|| {
            let library = self.device.newLibraryWithSource_options_error(&source, None);
            library.map_err(|error| error.localizedDescription().to_string())
        });
        let explain = |log: String| code.map(|code| shader::explain_msl(code, &log)).unwrap_or(log);
        Ok((library.map_err(explain)?, variant))
    }

    fn new_pipeline(
        &mut self,
        (library, variant): &Self::Library,
        format: PixelFormat,
        blending: Blending,
    ) -> Result<Self::Pipeline, String> {
        pooled(|| {
            let it = MTLRenderPipelineDescriptor::new();
            it.setVertexFunction(
                library.newFunctionWithName(ns_string!("vertexShader")).as_deref(),
            );
            it.setFragmentFunction(
                library.newFunctionWithName(ns_string!("fragmentShader")).as_deref(),
            );
            it.setVertexDescriptor(variant.has(Features::MESH).then(mesh_descriptor).as_deref());
            // SAFETY: colour attachment 0 always exists.
            let color = unsafe { it.colorAttachments().objectAtIndexedSubscript(0) };
            color.setPixelFormat(pixel_format(format));
            if let Some(equation) = blending.equation() {
                let [source, destination] =
                    [equation.source, equation.destination].map(blend_factor);
                let operation = match equation.operation {
                    Operation::Add => MTLBlendOperation::Add,
                    Operation::Subtract => MTLBlendOperation::ReverseSubtract,
                    Operation::Max => MTLBlendOperation::Max,
                };
                color.setBlendingEnabled(true);
                color.setRgbBlendOperation(operation);
                color.setAlphaBlendOperation(operation);
                color.setSourceRGBBlendFactor(source);
                color.setSourceAlphaBlendFactor(source);
                color.setDestinationRGBBlendFactor(destination);
                color.setDestinationAlphaBlendFactor(destination);
            }
            let pipeline = self.device.newRenderPipelineStateWithDescriptor_error(&it);
            pipeline.map_err(|error| error.localizedDescription().to_string())
        })
    }

    fn window(&mut self) -> Option<(Self::Texture, [u32; 2])> {
        let layer = &self.window.as_ref()?.0;
        // SAFETY: the layer has a device.
        let texture = pooled(|| unsafe {
            self.drawable = self.drawable.take().or_else(|| layer.nextDrawable());
            Some(self.drawable.as_ref()?.texture())
        })?;
        let size = [texture.width(), texture.height()].map(|side| side as u32);
        Some((texture, size))
    }

    fn begin_pass(&mut self, target: &Self::Texture, background: Option<[f32; 4]>) {
        let [red, green, blue, alpha] = background.unwrap_or_default().map(f64::from);
        self.encoder = Some(made(pooled(|| {
            let pass = MTLRenderPassDescriptor::renderPassDescriptor();
            // SAFETY: colour attachment 0 always exists.
            let color = unsafe { pass.colorAttachments().objectAtIndexedSubscript(0) };
            color.setTexture(Some(target));
            color.setLoadAction(background.map_or(MTLLoadAction::Load, |_| MTLLoadAction::Clear));
            color.setClearColor(MTLClearColor { red, green, blue, alpha });
            color.setStoreAction(MTLStoreAction::Store);
            self.commands().renderCommandEncoderWithDescriptor(&pass)
        })));
    }

    fn set_scissor(&mut self, rect: PixelRect) {
        let MTLRegion { origin: MTLOrigin { x, y, .. }, size: MTLSize { width, height, .. } } =
            region(rect);
        self.encoder().setScissorRect(MTLScissorRect { x, y, width, height });
    }

    fn draw(&mut self, command: Command<Self>) {
        let Command { uniforms, indices, index_count, instance_count, .. } = command;
        let (encoder, bytes) = (self.encoder(), NonNull::from(uniforms).cast());
        // SAFETY: see the module. The uniforms are copied during the call.
        pooled(|| unsafe {
            encoder.setRenderPipelineState(command.pipeline);
            encoder.setVertexBytes_length_atIndex(bytes, uniforms.len(), 0);
            encoder.setFragmentBytes_length_atIndex(bytes, uniforms.len(), 0);
            for (index, buffer) in (1..).zip(command.buffers) {
                encoder.setVertexBuffer_offset_atIndex(Some(buffer), 0, index);
            }
            for (index, (texture, sampler)) in command.textures.iter().enumerate() {
                encoder.setFragmentTexture_atIndex(Some(texture), index);
                encoder.setFragmentSamplerState_atIndex(Some(self.sampler(*sampler)), index);
            }
            encoder.drawIndexedPrimitives_indexCount_indexType_indexBuffer_indexBufferOffset_instanceCount(
                MTLPrimitiveType::Triangle, index_count, MTLIndexType::UInt32, indices, 0, instance_count,
            );
        });
    }

    fn end_pass(&mut self) {
        self.encoder.take().inspect(|encoder| pooled(|| encoder.endEncoding()));
    }

    fn commit(&mut self) {
        if let Some(drawable) = self.drawable.take() {
            pooled(|| self.commands().presentDrawable(ProtocolObject::from_ref(&*drawable)));
        }
        self.submit();
    }

    fn wait(&mut self) {
        // SAFETY: the commands have been committed. A queue runs its command buffers in order.
        self.running.take().inspect(|commands| unsafe { commands.waitUntilCompleted() });
    }
}
