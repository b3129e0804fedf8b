//! Records triangles that were placed on the CPU.

use glam::{Vec2, Vec4};

use crate::assets::Texture;
use crate::canvas::{Canvas, Scope};
use crate::math::edges;
use crate::report::limits::MAX_FRAME_BYTES;
use crate::report::{CallSite, ProblemKind};
use crate::stream::{
    Command, Kind, Meta, Order, PlacedVertex, Quadrilateral, RecordFeatures, RunKey, Stream,
};

/// One call of many wide records.
pub(super) struct Patches<'a> {
    stream: &'a mut Stream,
    scope: Scope,
    command: Command,
    texture: Option<&'a Texture>,
    pub meta: Meta,
    /// The centre of the whole mesh or ribbon, in device pixels.
    pub center: Vec2,
    /// An estimate of the number of records.
    count: usize,
    site: CallSite,
    /// Whether the stream has room for the records; none until one is in view.
    has_room: Option<bool>,
}

/// The kind and flags of triangles that show `texture`.
pub(super) fn surface(canvas: &Canvas, texture: Option<&Texture>) -> Meta {
    texture.map_or(canvas.scope.meta(Kind::Solid), |texture| {
        canvas.scope.meta(Kind::Sprite).with_sampler(texture)
    })
}

impl<'a> Patches<'a> {
    pub fn new(
        canvas: &'a mut Canvas,
        command: Command,
        texture: Option<&'a Texture>,
        count: usize,
        site: CallSite,
    ) -> Self {
        let (mut scope, meta) = (canvas.scope, surface(canvas, texture).with(Meta::MESH));
        // The call is sorted by its lowest record, in view or not.
        if scope.state.order == Order::LowestPoint {
            scope.limits = Vec4::INFINITY;
        }
        Self {
            stream: canvas.stream(),
            scope,
            command,
            texture,
            meta,
            center: Vec2::ZERO,
            count,
            site,
            has_room: None,
        }
    }

    /// Adds the two triangles that share the first and third corner.
    #[inline]
    pub fn push(&mut self, corners: [PlacedVertex; 4]) {
        let points = corners.map(|corner| corner.0);
        if self.scope.sees(edges::around(points)) && self.has_room.unwrap_or_else(|| self.begin()) {
            let wide = Quadrilateral::new(self.meta, points, corners.map(|corner| corner.1));
            let bounds = self.texture.map_or([0; 4], Texture::bounds);
            let wide = wide.textured(bounds, corners.map(|corner| corner.2));
            self.stream.arenas.wides.push(Quadrilateral { center: self.center, ..wide }.into());
        }
    }

    fn begin(&mut self) -> bool {
        let features = RecordFeatures::WIDE
            | self.texture.map_or(RecordFeatures::SOLID, |_| RecordFeatures::SPRITE);
        let key = RunKey::new(self.scope.state_id, self.command, features, self.texture);
        let fits = self.count <= MAX_FRAME_BYTES / size_of::<Quadrilateral>();
        if !fits {
            self.stream.tally.skip(ProblemKind::FrameFull, self.site);
        }
        *self
            .has_room
            .insert(fits && self.stream.make_room(key, self.texture, self.count, self.site))
    }

    pub fn is_refused(&self) -> bool {
        self.has_room == Some(false)
    }

    pub fn finish(self) {
        match self.has_room {
            None => self.stream.cull(self.scope.state_id, 1),
            Some(false) => {}
            Some(true) => self.stream.end_call(),
        }
        // Each mesh stands alone in the batch rules.
        if self.command == Command::Mesh {
            self.stream.end_run();
        }
    }
}
