//! The things that a designer places in a level, and their properties.

use std::collections::BTreeMap;

use glam::Vec2;

use super::art::Piece;
use crate::{Color, Rect};

/// An object of Tiled, or an entity of LDtk.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct LevelObject {
    /// What a property that refers to it holds.
    pub id: String,
    /// LDtk's entities have none.
    pub name: String,
    /// Tiled's class or type, or LDtk's identifier.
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
    /// Its look, with the factor on its opacity.
    pub(super) piece: Option<(Piece, f32)>,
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
    /// Its corners in the level, before it is turned. A box of an isometric map is one too.
    Polygon(Vec<Vec2>),
    /// The same for an open line.
    Polyline(Vec<Vec2>),
    /// These words.
    Text(String),
    /// A tile, stretched over its box.
    Tile,
}

impl ObjectShape {
    pub(super) fn bounds(&self) -> Option<Rect> {
        let (Self::Polygon(points) | Self::Polyline(points)) = self else { return None };
        let ends = [Vec2::min, Vec2::max].map(|pick| points.iter().copied().reduce(pick));
        Some(Rect::from_corners(ends[0]?, ends[1]?))
    }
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
