//! The things that a designer places in a level, and their properties.

use std::collections::BTreeMap;
use std::f32::consts::FRAC_PI_2;
use std::sync::Arc;

use glam::{Affine2, Mat2, Vec2, Vec2Swizzles, vec2};

use super::LevelCell;
use super::art::Art;
use super::fit::{Flips, TileFit};
use crate::math::{Color, Rect, edges};

/// An object of Tiled, or an entity of LDtk.
///
/// A tile is drawn as its fields say, in whichever layer or level it is put. It moves with its
/// `position`, with its `rect`, or with both. [`move_by`](Self::move_by) keeps the two together.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct LevelObject {
    /// What a property that refers to it holds.
    pub id: String,
    /// LDtk's entities have none.
    pub name: String,
    /// Tiled's class or type, which a tile object may have from its tile, or LDtk's identifier.
    pub class: String,
    /// The point that the editor places, and that it turns about. It includes its layer's offset.
    pub position: Vec2,
    /// Its box before it is turned. A point's has no size.
    pub rect: Rect,
    /// Clockwise, in radians.
    pub rotation: f32,
    /// What lies in its box.
    pub shape: ObjectShape,
    /// Whether it is drawn, if it is a tile.
    pub is_visible: bool,
    /// Its own, over those of its template and its tile.
    pub properties: Properties,
    pub(super) tile: Option<ObjectTile>,
}

impl LevelObject {
    /// Moves its position, its box and its corners by `offset`.
    pub fn move_by(&mut self, offset: Vec2) {
        self.rect = self.moved_rect().translate(offset);
        self.position += offset;
        if let ObjectShape::Polygon(points) | ObjectShape::Polyline(points) = &mut self.shape {
            points.iter_mut().for_each(|point| *point += offset);
        }
    }

    /// Its box, which follows a tile's position unless the program has moved it along with that.
    #[inline]
    pub(super) fn moved_rect(&self) -> Rect {
        let Some(ObjectTile { placed: [position, corner], .. }) = self.tile else {
            return self.rect;
        };
        let (moved, rect_moved) = (self.position - position, self.rect.top_left() - corner);
        let has_followed = rect_moved.distance_squared(moved) <= rect_moved.length_squared();
        if has_followed { self.rect } else { self.rect.translate(moved) }
    }

    /// Applies its rotation.
    pub(super) fn turn(&self) -> Affine2 {
        let turn = Affine2::from_angle(self.rotation);
        Affine2::from_translation(self.position - turn.transform_point2(self.position)) * turn
    }

    /// The box around it once it is turned.
    pub(super) fn turned_bounds(&self) -> Rect {
        let corners = edges::corners(self.rect.edges());
        bounds(&corners.map(|corner| self.turn().transform_point2(corner)))
    }

    /// The same shape under `transform`. A box that ends up upright has no rotation, one that is
    /// skewed becomes a polygon, and a polygon keeps its winding.
    pub(super) fn transformed(mut self, transform: Affine2) -> Self {
        let whole = transform * self.turn();
        self.position = transform.transform_point2(self.position);
        let (mut across, mut down) = (whole.matrix2.x_axis, whole.matrix2.y_axis);
        let is_skewed = across.dot(down).abs() > 1e-5 * across.length() * down.length();
        if is_skewed && self.shape == ObjectShape::Rect {
            self.shape = ObjectShape::Polygon(edges::corners(self.rect.edges()).into());
        }
        let is_reversed =
            matches!(self.shape, ObjectShape::Polygon(_)) && whole.matrix2.determinant() < 0.0;
        if let ObjectShape::Polygon(points) | ObjectShape::Polyline(points) = &mut self.shape {
            points.iter_mut().for_each(|point| *point = whole.transform_point2(*point));
            if is_reversed {
                points.reverse();
            }
            return Self { rect: bounds(points), rotation: 0.0, ..self };
        } else if transform.matrix2 == Mat2::IDENTITY {
            // Exact, where the general case would round.
            return Self { rect: self.rect.translate(transform.translation), ..self };
        }

        let mut size = self.rect.size();
        if is_skewed && size.min_element() > 0.0 {
            // These are conjugate diameters of an ellipse, from which its axes follow.
            let (a, b) = (across * size.x, down * size.y);
            let turn = Vec2::from_angle((2.0 * a.dot(b)).atan2(a.dot(a) - b.dot(b)) / 2.0);
            (across, down, size) = (a * turn.x + b * turn.y, b * turn.x - a * turn.y, Vec2::ONE);
        }
        size *= vec2(across.length(), down.length());
        let quarters = (across.to_angle() / FRAC_PI_2).round();
        let rotation = across.to_angle() - quarters * FRAC_PI_2;
        self.rotation = if rotation.abs() < 1e-5 { 0.0 } else { rotation };
        let center = whole.transform_point2(self.rect.center());
        let center = self.turn().inverse().transform_point2(center);
        Self {
            rect: Rect::from_center(center, if quarters % 2.0 == 0.0 { size } else { size.yx() }),
            ..self
        }
    }
}

fn bounds(points: &[Vec2]) -> Rect {
    let ends = [Vec2::min, Vec2::max].map(|pick| points.iter().copied().reduce(pick));
    Rect::from_corners(ends[0].unwrap_or_default(), ends[1].unwrap_or_default())
}

/// The form of a [`LevelObject`]. Only a tile is drawn with the level.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum ObjectShape {
    /// All of its box.
    #[default]
    Rect,
    /// The ellipse in its box.
    Ellipse,
    /// Its box with the two shorter sides round.
    Capsule,
    /// Its position alone.
    Point,
    /// Its corners in the level, before it is turned. A box of an isometric or oblique map is one too.
    Polygon(Vec<Vec2>),
    /// The same for an open line.
    Polyline(Vec<Vec2>),
    /// These words.
    Text(String),
    /// A tile, which fills its box or is fitted into it, as its tileset says. Give an entity of LDtk this
    /// shape, and its layer draws its sprite.
    Tile,
}

/// The value of one of Tiled's custom properties or LDtk's fields.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Property {
    /// True or false.
    Flag(bool),
    /// Whole or not.
    Number(f64),
    /// Also a path, the name of an enum's value, or the [`id`](LevelObject::id) of an object.
    Text(String),
    /// With its alpha.
    Color(Color),
    /// The middle of the cell that an LDtk point names.
    Point(Vec2),
    /// An array, without its empty items.
    List(Vec<Property>),
    /// The members of a class, as far as they differ from its defaults.
    Group(Properties),
}

/// [`Property`] values by name. Each getter gives `None` if there is none of its type.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Properties(pub BTreeMap<String, Property>);

impl Properties {
    /// A value of any type.
    pub fn get(&self, name: &str) -> Option<&Property> {
        self.0.get(name)
    }

    /// A flag.
    pub fn flag(&self, name: &str) -> Option<bool> {
        if let Property::Flag(flag) = self.get(name)? { Some(*flag) } else { None }
    }

    /// A number.
    pub fn number(&self, name: &str) -> Option<f32> {
        if let Property::Number(number) = self.get(name)? { Some(*number as f32) } else { None }
    }

    /// A text.
    pub fn text(&self, name: &str) -> Option<&str> {
        if let Property::Text(text) = self.get(name)? { Some(text) } else { None }
    }

    /// A colour.
    pub fn color(&self, name: &str) -> Option<Color> {
        if let Property::Color(color) = self.get(name)? { Some(*color) } else { None }
    }
}

/// What a tileset says about one of its tiles, or LDtk about a value of an IntGrid.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct LevelTile {
    /// Tiled's class or type, or the identifier of an IntGrid's value.
    pub class: String,
    /// From LDtk, each enum tag is a flag, and the custom data is the text `data`.
    pub properties: Properties,
    /// Tiled's collision shapes, measured from the top left corner of the tile's picture.
    /// [`LevelLayer::shapes_in`] gives them as they lie in the level, flipped with their cells.
    pub shapes: Vec<LevelObject>,
    pub(super) fit: TileFit,
}

impl LevelTile {
    pub(super) fn shapes_on(&self, cell: Rect, flips: Flips) -> impl Iterator<Item = LevelObject> {
        self.shapes_under(self.fit.transform(self.fit.box_in(cell), flips))
    }

    pub(super) fn shapes_under(&self, transform: Affine2) -> impl Iterator<Item = LevelObject> {
        self.shapes.iter().map(move |shape| shape.clone().transformed(transform))
    }

    /// How far its shapes can reach beyond a cell of this `size`, however it is flipped.
    pub(super) fn shape_reach(&self, size: Vec2) -> f32 {
        let cell = Rect::from_center(Vec2::ZERO, size);
        let (center, size) = self.fit.place(self.fit.box_in(cell), Flips::default());
        let bounds = self.shapes_on(cell, Flips::default()).map(|it| it.turned_bounds());
        let arms = bounds.map(|it| (it.center() - center).length() + it.size().length() / 2.0);
        arms.map(|arm| arm + center.length() + size.max_element()).fold(0.0, f32::max)
    }
}

#[derive(Clone)]
pub(super) struct ObjectTile {
    pub art: Arc<Art>,
    /// None if its image is missing.
    pub look: Option<u32>,
    pub filling: Filling,
    pub opacity: f32,
    /// The object's position and the corner of its box, as its file has them.
    pub placed: [Vec2; 2],
}

/// How the picture lies in the object's box.
#[derive(Clone)]
pub(super) enum Filling {
    /// One of Tiled's. The map has no number for it if only a template names its tileset.
    Tile { cell: Option<LevelCell>, flips: Flips, fit: TileFit, about: Option<Arc<LevelTile>> },
    /// Scaled by a function of the scale that would fill the box, with its `pivot` on that of the box.
    Scaled { scale: fn(Vec2) -> Vec2, pivot: Vec2, is_cropped: bool },
    /// Repeated between these borders.
    Patch([f32; 4]),
}
