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
/// A tile object is drawn as its fields say, in whichever layer or level it is put. It moves with its
/// `position`, with its `rect`, or with both. [`move_by`](Self::move_by) keeps the two together.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct LevelObject {
    /// The object's ID, which properties use to refer to it.
    pub id: String,
    /// The object's name. Empty for LDtk's entities.
    pub name: String,
    /// Tiled's class or type, which a tile object may have from its tile, or LDtk's identifier.
    pub class: String,
    /// The point that the editor places the object by and rotates it about. It includes the layer's offset.
    pub position: Vec2,
    /// The object's rectangle before rotation. It has no size for a point.
    pub rect: Rect,
    /// The rotation, clockwise in radians.
    pub rotation: f32,
    /// The object's shape within `rect`.
    pub shape: ObjectShape,
    /// Whether the object is drawn, if it is a tile.
    pub is_visible: bool,
    /// The object's properties, which override those of its template and its tile.
    pub properties: Properties,
    pub(super) tile: Option<ObjectTile>,
}

impl LevelObject {
    /// Moves the object's position, rectangle and polygon points by `offset`.
    pub fn move_by(&mut self, offset: Vec2) {
        self.rect = self.moved_rect().translate(offset);
        self.position += offset;
        if let ObjectShape::Polygon(points) | ObjectShape::Polyline(points) = &mut self.shape {
            points.iter_mut().for_each(|point| *point += offset);
        }
    }

    /// `rect`, moved along with a tile object's `position` unless the program has already moved both.
    #[inline]
    pub(super) fn moved_rect(&self) -> Rect {
        let Some(ObjectTile { placed: [position, corner], .. }) = self.tile else {
            return self.rect;
        };
        let (moved, rect_moved) = (self.position - position, self.rect.top_left() - corner);
        let has_followed = rect_moved.distance_squared(moved) <= rect_moved.length_squared();
        if has_followed { self.rect } else { self.rect.translate(moved) }
    }

    /// The transform that rotates the object about its position.
    pub(super) fn turn(&self) -> Affine2 {
        let turn = Affine2::from_angle(self.rotation);
        Affine2::from_translation(self.position - turn.transform_point2(self.position)) * turn
    }

    /// The bounding box of the rotated object.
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
    /// The object's whole rectangle.
    #[default]
    Rect,
    /// The ellipse inscribed in the object's rectangle.
    Ellipse,
    /// The object's rectangle with its two shorter sides rounded.
    Capsule,
    /// The object's position alone.
    Point,
    /// A polygon's points in the level, before rotation. Isometric and oblique rectangles are polygons too.
    Polygon(Vec<Vec2>),
    /// An open line's points in the level, before rotation.
    Polyline(Vec<Vec2>),
    /// A text object, with its text.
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
    /// An integer or a float.
    Number(f64),
    /// A string, a path, the name of an enum's value, or the [`id`](LevelObject::id) of an object.
    Text(String),
    /// A colour, with its alpha.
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
    /// The property called `name`, of any type.
    pub fn get(&self, name: &str) -> Option<&Property> {
        self.0.get(name)
    }

    /// The property called `name`, if it is a boolean.
    pub fn flag(&self, name: &str) -> Option<bool> {
        if let Property::Flag(flag) = self.get(name)? { Some(*flag) } else { None }
    }

    /// The property called `name`, if it is a number.
    pub fn number(&self, name: &str) -> Option<f32> {
        if let Property::Number(number) = self.get(name)? { Some(*number as f32) } else { None }
    }

    /// The property called `name`, if it is text.
    pub fn text(&self, name: &str) -> Option<&str> {
        if let Property::Text(text) = self.get(name)? { Some(text) } else { None }
    }

    /// The property called `name`, if it is a colour.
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
    /// The tile's properties. From LDtk, each enum tag is a flag, and the custom data is the text `data`.
    pub properties: Properties,
    /// Tiled's collision shapes, measured from the top left corner of the tile's picture.
    /// [`LevelLayer::shapes_in`](crate::LevelLayer::shapes_in) gives them as they lie in the level, flipped with
    /// their cells.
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

    /// How far the tile's collision shapes can extend beyond a cell of this `size`, under any flips.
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
    /// None if the tile's image is missing.
    pub look: Option<u32>,
    pub filling: Filling,
    pub opacity: f32,
    /// The object's position and the corner of its box, as its file has them.
    pub placed: [Vec2; 2],
}

/// How the picture lies in the object's box.
#[derive(Clone)]
pub(super) enum Filling {
    /// A tile of Tiled. `cell` is None if only a template names its tileset, so the map has no ID for it.
    Tile { cell: Option<LevelCell>, flips: Flips, fit: TileFit, about: Option<Arc<LevelTile>> },
    /// Scaled by a function of the scale that would fill the box, with its `pivot` on that of the box.
    Scaled { scale: fn(Vec2) -> Vec2, pivot: Vec2, is_cropped: bool },
    /// A nine-patch with these borders, whose middle is tiled.
    Patch([f32; 4]),
}
