//! The area of any fill or stroke, however it crosses itself.

use std::mem;

use glam::{DVec2, IVec2, Vec2};

use super::boundary::{Keep, Resolver, STEPS, to_pixels};
use super::contours::Contours;
use super::dash::{self, StrokePoint};
use super::flatten::{Flattener, Node};
use super::frame::PixelSpace;
use super::{Fault, FillRule, PathData, Stroke, outline};
use crate::math::Color;

/// No border is taken to reach farther than this many pixels, which keeps points in range.
const MAX_MARGIN: f64 = 100_000.0;

/// The working memory of each stage.
#[derive(Default)]
pub(super) struct Stages {
    nodes: Contours<Node>,
    stretches: Contours<StrokePoint>,
    polygons: Contours<DVec2>,
    clipped: [Vec<DVec2>; 2],
    /// The polygons in steps of a pixel.
    area: Contours<IVec2>,
    /// A stroke along the edge of the area.
    edging: Contours<IVec2>,
    resolver: Resolver,
}

impl Stages {
    /// Makes `out` the stretches that `stroke` inks, in the geometry's units.
    pub fn stretches(
        &mut self,
        geometry: PathData,
        stroke: &Stroke,
        frame: &PixelSpace,
        out: &mut Contours<StrokePoint>,
    ) -> Result<(), Fault> {
        self.flatten(geometry, frame, stroke.reach(), stroke.half_width())?;
        dash::cut(&self.nodes, stroke, frame.visible(stroke.reach()), out)
    }

    /// Adds to `out` the area that `stroke` inks, in the frame's pixels.
    pub fn stroke(
        &mut self,
        geometry: PathData,
        stroke: &Stroke,
        frame: &PixelSpace,
        out: &mut Contours<Vec2>,
    ) -> Result<(), Fault> {
        self.flatten(geometry, frame, stroke.reach(), stroke.half_width())?;
        self.trace(stroke, frame)?;
        self.resolver.resolve(&mut self.edging, FillRule::NonZero)?;
        deliver(&self.edging, out);
        Ok(())
    }

    /// Adds to `out` the part of what `geometry` encloses that lies between two depths from its
    /// edge, in the frame's pixels.
    pub fn fill(
        &mut self,
        geometry: PathData,
        (from, to): (f32, Option<f32>),
        frame: &PixelSpace,
        out: &mut Contours<Vec2>,
    ) -> Result<(), Fault> {
        let edging = |depth: f32| Stroke::new(depth.min(f32::MAX / 2.0) * 2.0, Color::WHITE);
        let reach = edging(to.unwrap_or(from)).reach();
        self.flatten(geometry, frame, reach, 0.0)?;
        self.polygons.clear();
        for (nodes, _) in self.nodes.iter() {
            self.polygons.points.extend(nodes.iter().map(|node| node.at));
            self.polygons.finish(true);
        }
        self.project(frame, (reach * frame.scale).min(MAX_MARGIN));
        self.resolver.resolve(&mut self.area, geometry.fill_rule())?;

        self.take_edge(frame);
        for (depth, keep) in
            [(to, Keep::Inside), (Some(from).filter(|it| *it > 0.0), Keep::Outside)]
        {
            if let Some(depth) = depth {
                self.trace(&edging(depth), frame)?;
                self.resolver.combine(&mut self.area, keep, &self.edging)?;
            }
        }
        deliver(&self.area, out);
        Ok(())
    }

    /// Fills the nodes with the flattened `geometry`, whose ink lies within `reach` of it.
    fn flatten(
        &mut self,
        geometry: PathData,
        frame: &PixelSpace,
        reach: f64,
        half_width: f64,
    ) -> Result<(), Fault> {
        let (nodes, visible, tolerance) =
            (&mut self.nodes, frame.visible(reach), frame.tolerance());
        let mut flattener = Flattener { nodes, visible, tolerance, half_width };
        match geometry {
            PathData::Points(points) => flattener.points(points),
            PathData::Path(path) => flattener.steps(&path.steps),
        }
    }

    /// Makes the area that of the polygons, as far as `margin` pixels outside the frame's clip.
    fn project(&mut self, frame: &PixelSpace, margin: f64) {
        self.area.clear();
        let (clip, [points, spare]) = (frame.clip.grown(margin), &mut self.clipped);
        for (polygon, _) in self.polygons.iter() {
            points.clear();
            points.extend(polygon.iter().map(|point| frame.to_pixels.transform_point2(*point)));
            clip.clip_polygon(points, spare);
            if points.len() > 2 {
                let snapped = |p: &DVec2| (p.clamp(clip.min, clip.max) * STEPS).round().as_ivec2();
                self.area.points.extend(points.iter().map(snapped));
                self.area.finish(true);
            }
        }
    }

    /// Fills the nodes with the area's outline.
    fn take_edge(&mut self, frame: &PixelSpace) {
        let inverse = frame.to_pixels.inverse();
        self.nodes.clear();
        for (points, _) in self.area.iter() {
            let node = |point: &IVec2| Node::corner(inverse.transform_point2(to_pixels(*point)));
            self.nodes.points.extend(points.iter().map(node));
            self.nodes.finish(true);
        }
    }

    /// Makes the edging a stroke along the nodes.
    fn trace(&mut self, stroke: &Stroke, frame: &PixelSpace) -> Result<(), Fault> {
        dash::cut(&self.nodes, stroke, frame.visible(stroke.reach()), &mut self.stretches)?;
        outline::trace(&self.stretches, stroke, frame.tolerance(), &mut self.polygons)?;
        mem::swap(&mut self.area, &mut self.edging);
        self.project(frame, 0.0);
        mem::swap(&mut self.area, &mut self.edging);
        Ok(())
    }
}

fn deliver(area: &Contours<IVec2>, out: &mut Contours<Vec2>) {
    for (points, _) in area.iter() {
        out.points.extend(points.iter().map(|point| to_pixels(*point).as_vec2()));
        out.finish(true);
    }
}
