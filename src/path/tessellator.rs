//! Takes a fill or a stroke through the stages, in memory that is kept from call to call.

use std::hash::{BuildHasher, Hash};
use std::mem;

use bytemuck::cast_slice;
use foldhash::quality::RandomState;
use glam::{Affine2, DAffine2, DVec2, IVec2, Vec2, Vec4, dvec2};

use super::boundary::{Keep, Resolver, STEPS, to_pixels};
use super::cache::Cache;
use super::clip::Bounds;
use super::contours::Contours;
use super::dash::{self, Joint};
use super::flatten::{Flattener, Node};
use super::ribbon::Ribbon;
use super::sweep::Sweep;
use super::{BezierPath, Fault, FillRule, Patch, Stroke, TOLERANCE, outline};
use crate::math::{Color, edges};

/// Dashes that repeat within this many device pixels are drawn as an even tone.
const FINEST_PERIOD: f64 = 0.5;

/// No border is taken to reach farther than this many device pixels, which keeps points in range.
const MAX_MARGIN: f64 = 100_000.0;

#[derive(Clone, Copy)]
pub(crate) enum Geometry<'a> {
    Points(&'a [Vec2]),
    Path(&'a BezierPath),
}

impl Geometry<'_> {
    fn fill_rule(self) -> FillRule {
        match self {
            Self::Points(_) => FillRule::NonZero,
            Self::Path(path) => path.fill_rule,
        }
    }
}

/// The part of an area that lies between two depths from its edge.
#[derive(Clone, Copy)]
pub(crate) struct Band {
    pub from: f32,
    /// None for all the rest.
    pub to: Option<f32>,
}

/// How geometry reaches the screen.
pub(crate) struct View {
    to_device: DAffine2,
    /// The clip and the fringes that reach into it, in device pixels.
    clip: Bounds,
    /// The largest factor on any length.
    scale: f64,
    is_uniform: bool,
    /// Pixels are wholly in or out.
    pub is_hard: bool,
    /// Covering a pixel twice with an opaque colour is the same as covering it once.
    pub hides_overlap: bool,
}

impl View {
    /// None if nothing can be seen.
    pub fn new(transform: Affine2, clip: Vec4) -> Result<Option<Self>, Fault> {
        if !transform.is_finite() {
            return Err(Fault::NotFinite);
        }
        let to_device = transform.as_daffine2();
        let (x, y) = (to_device.matrix2.x_axis, to_device.matrix2.y_axis);
        let (a, b) = ((x.perp() + y).length(), (x.perp() - y).length());
        let is_seen = x.perp_dot(y) != 0.0 && edges::size(clip).min_element() > 0.0;
        Ok(is_seen.then(|| Self {
            to_device,
            clip: Bounds::around(edges::corners(clip).map(|corner| corner.as_dvec2())).grown(2.0),
            scale: a.midpoint(b),
            is_uniform: a.min(b) <= 1e-5 * a.max(b),
            is_hard: false,
            hides_overlap: false,
        }))
    }

    /// What can be seen, in the geometry's units, of ink that lies `reach` from it.
    fn visible(&self, reach: f64) -> Bounds {
        let (Bounds { min, max }, inverse) = (self.clip, self.to_device.inverse());
        let corners = [min, dvec2(max.x, min.y), max, dvec2(min.x, max.y)];
        Bounds::around(corners.map(|corner| inverse.transform_point2(corner))).grown(reach)
    }

    /// The side of a device pixel, in the geometry's units.
    pub fn pixel(&self) -> f32 {
        self.scale.recip() as f32
    }

    fn tolerance(&self) -> f64 {
        TOLERANCE / self.scale
    }
}

#[derive(Default)]
pub(crate) struct Tessellator {
    stages: Stages,
    ribbon: Vec<Patch>,
    cache: Cache,
    hasher: RandomState,
}

#[derive(Default)]
struct Stages {
    nodes: Contours<Node>,
    stretches: Contours<Joint>,
    polygons: Contours<DVec2>,
    clipped: [Vec<DVec2>; 2],
    /// The polygons in steps of a device pixel.
    area: Contours<IVec2>,
    /// A stroke along the edge of the area.
    edging: Contours<IVec2>,
    resolver: Resolver,
    sweep: Sweep,
}

impl Tessellator {
    pub fn begin_frame(&mut self) {
        self.cache.begin_frame();
    }

    /// The patches of one band of the area that `geometry` encloses.
    pub fn fill(&mut self, geometry: Geometry, band: Band, view: &View) -> Result<&[Patch], Fault> {
        let edging = |depth: f32| Stroke::new(depth.min(f32::MAX / 2.0) * 2.0, Color::WHITE);
        let (rule, reach) = (geometry.fill_rule(), edging(band.to.unwrap_or(band.from)).reach());
        self.stages.enclose(geometry, view, reach)?;
        if band.to.is_some_and(|to| to <= band.from) || self.stages.area.chains.is_empty() {
            return Ok(&[]);
        } else if reach == 0.0 {
            return self.cover(rule, view);
        }
        let (depths, matrix) = ([band.from, band.to.unwrap_or(-1.0)], view.to_device.matrix2);
        let lengths = [depths.map(f64::from).into(), matrix.x_axis, matrix.y_axis];
        let place = [view.clip.min, view.clip.max];
        let [lengths, place]: [&[u8]; 2] = [cast_slice::<DVec2, _>(&lengths), cast_slice(&place)];
        let key = self.key((rule, view.is_hard, lengths, place));
        let stages = &mut self.stages;
        self.cache.get_or_make(key, |patches| {
            stages.resolver.resolve(&mut stages.area, rule)?;
            stages.take_edge(view);
            if let Some(to) = band.to {
                stages.trace_edge(&edging(to), view)?;
                stages.resolver.combine(&mut stages.area, Keep::Inside, &stages.edging)?;
            }
            if band.from > 0.0 {
                stages.trace_edge(&edging(band.from), view)?;
                stages.resolver.combine(&mut stages.area, Keep::Outside, &stages.edging)?;
            }
            stages.sweep.run(&stages.area, view.is_hard, patches)
        })
    }

    /// The patches of a stroke, and the colour to draw them in.
    pub fn stroke(
        &mut self,
        geometry: Geometry,
        mut stroke: Stroke,
        view: &View,
    ) -> Result<(&[Patch], Color), Fault> {
        stroke.check()?;
        let mut color = stroke.color;
        if stroke.period() > 0.0 && stroke.period() * view.scale < FINEST_PERIOD {
            color.a = color.a.min(1.0) * stroke.duty() as f32;
            stroke = stroke.dashes(&[]);
        }
        let (stages, visible) = (&mut self.stages, view.visible(stroke.reach()));
        stages.flatten(geometry, view, visible, stroke.half_width())?;
        if stroke.width == 0.0 {
            return Ok((&[], color));
        }
        dash::cut(&stages.nodes, &stroke, visible, &mut stages.stretches)?;

        let half = stroke.half_width() * view.scale;
        let is_opaque = view.hides_overlap && color.a >= 1.0;
        if is_opaque && view.is_uniform && half * 2.0 <= Ribbon::MAX_WIDTH {
            let turn = view.to_device.matrix2 / view.scale;
            for joint in &mut stages.stretches.points {
                joint.at = view.to_device.transform_point2(joint.at);
                joint.heading = turn * joint.heading;
            }
            self.ribbon.clear();
            let mut ribbon = Ribbon::new(&stroke, half, &mut self.ribbon);
            stages
                .stretches
                .iter()
                .try_for_each(|(joints, closes)| ribbon.stretch(joints, closes))?;
            return Ok((&self.ribbon, color));
        }
        outline::trace(&stages.stretches, &stroke, view.tolerance(), &mut stages.polygons)?;
        stages.project(view, 0.0);
        Ok((self.cover(FillRule::NonZero, view)?, color))
    }

    /// The patches of the area.
    fn cover(&mut self, rule: FillRule, view: &View) -> Result<&[Patch], Fault> {
        if self.stages.area.chains.is_empty() {
            return Ok(&[]);
        }
        let key = self.key((rule, view.is_hard));
        let Stages { area, resolver, sweep, .. } = &mut self.stages;
        self.cache.get_or_make(key, |patches| {
            resolver.resolve(area, rule)?;
            sweep.run(area, view.is_hard, patches)
        })
    }

    fn key(&self, manner: impl Hash) -> u64 {
        let area = &self.stages.area;
        self.hasher.hash_one((manner, &area.chains, cast_slice::<_, u8>(&area.points)))
    }
}

impl Stages {
    fn flatten(
        &mut self,
        geometry: Geometry,
        view: &View,
        visible: Bounds,
        half_width: f64,
    ) -> Result<(), Fault> {
        let (nodes, tolerance) = (&mut self.nodes, view.tolerance());
        let mut flattener = Flattener { nodes, visible, tolerance, half_width };
        match geometry {
            Geometry::Points(points) => flattener.points(points),
            Geometry::Path(path) => flattener.steps(&path.steps),
        }
    }

    /// Makes the area that of `geometry`, as far as `reach` outside the view.
    fn enclose(&mut self, geometry: Geometry, view: &View, reach: f64) -> Result<(), Fault> {
        self.flatten(geometry, view, view.visible(reach), 0.0)?;
        self.polygons.clear();
        for (nodes, _) in self.nodes.iter() {
            self.polygons.points.extend(nodes.iter().map(|node| node.at));
            self.polygons.finish(true);
        }
        self.project(view, (reach * view.scale).min(MAX_MARGIN));
        Ok(())
    }

    /// Makes the area that of the polygons, as far as `margin` device pixels outside the view.
    fn project(&mut self, view: &View, margin: f64) {
        self.area.clear();
        let (clip, [points, spare]) = (view.clip.grown(margin), &mut self.clipped);
        for (polygon, _) in self.polygons.iter() {
            points.clear();
            points.extend(polygon.iter().map(|point| view.to_device.transform_point2(*point)));
            clip.clip_polygon(points, spare);
            if points.len() > 2 {
                let snapped = |p: &DVec2| (p.clamp(clip.min, clip.max) * STEPS).round().as_ivec2();
                self.area.points.extend(points.iter().map(snapped));
                self.area.finish(true);
            }
        }
    }

    /// Makes the nodes those of the area's edge.
    fn take_edge(&mut self, view: &View) {
        let inverse = view.to_device.inverse();
        self.nodes.clear();
        for (points, _) in self.area.iter() {
            let node = |point: &IVec2| Node::corner(inverse.transform_point2(to_pixels(*point)));
            self.nodes.points.extend(points.iter().map(node));
            self.nodes.finish(true);
        }
    }

    /// Makes the edging a stroke along the nodes.
    fn trace_edge(&mut self, stroke: &Stroke, view: &View) -> Result<(), Fault> {
        dash::cut(&self.nodes, stroke, view.visible(stroke.reach()), &mut self.stretches)?;
        outline::trace(&self.stretches, stroke, view.tolerance(), &mut self.polygons)?;
        mem::swap(&mut self.area, &mut self.edging);
        self.project(view, 0.0);
        mem::swap(&mut self.area, &mut self.edging);
        Ok(())
    }
}
