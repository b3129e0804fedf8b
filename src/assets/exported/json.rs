//! JSON whose objects keep their order and their repeated keys, and whose values know their path.
//!
//! `serde_json::Value` drops repeated keys, and keeps order only under a feature that would change
//! it for the whole program.

use std::borrow::Cow;
use std::fmt::{self, Display};

use serde::de::{self, DeserializeSeed, MapAccess, SeqAccess, Visitor};

use super::{MAX_DEPTH, corrupt};
use crate::error::{Error, ErrorKind, Result};

pub(crate) enum Value {
    Null,
    Flag(bool),
    Number(f64),
    Text(String),
    List(Vec<Value>),
    Object(Vec<(String, Value)>),
}

impl Value {
    /// The member called `key`, if this is an object that has one.
    pub fn into_member(self, key: &str) -> Option<Self> {
        let Self::Object(members) = self else { return None };
        members.into_iter().rfind(|member| member.0 == key).map(|member| member.1)
    }
}

pub(crate) fn parse(text: &str) -> Result<Value> {
    let mut parser = serde_json::Deserializer::from_str(text);
    let value = Depth(0).deserialize(&mut parser).and_then(|value| parser.end().map(|()| value));
    value.map_err(|error| match error.is_data() {
        true => Error::new(ErrorKind::TooLarge, error),
        false => Error::new(ErrorKind::Corrupt, format!("the JSON is broken: {error}")),
    })
}

/// Deserialises a value at this depth of nesting.
#[derive(Clone, Copy)]
struct Depth(usize);

impl Depth {
    fn inner<E: de::Error>(self) -> Result<Self, E> {
        let too_deep = || E::custom(format!("the nesting is past the limit of {MAX_DEPTH} levels"));
        (self.0 < MAX_DEPTH).then_some(Self(self.0 + 1)).ok_or_else(too_deep)
    }
}

impl<'de> DeserializeSeed<'de> for Depth {
    type Value = Value;

    fn deserialize<D: de::Deserializer<'de>>(self, parser: D) -> Result<Value, D::Error> {
        parser.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Depth {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("JSON")
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_bool<E>(self, flag: bool) -> Result<Value, E> {
        Ok(Value::Flag(flag))
    }

    fn visit_i64<E>(self, number: i64) -> Result<Value, E> {
        Ok(Value::Number(number as f64))
    }

    fn visit_u64<E>(self, number: u64) -> Result<Value, E> {
        Ok(Value::Number(number as f64))
    }

    fn visit_f64<E>(self, number: f64) -> Result<Value, E> {
        Ok(Value::Number(number))
    }

    fn visit_str<E>(self, text: &str) -> Result<Value, E> {
        Ok(Value::Text(text.into()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Value, A::Error> {
        let (inner, mut items) = (self.inner()?, Vec::new());
        while let Some(item) = list.next_element_seed(inner)? {
            items.push(item);
        }
        Ok(Value::List(items))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut object: A) -> Result<Value, A::Error> {
        let (inner, mut members) = (self.inner()?, Vec::new());
        while let Some(key) = object.next_key()? {
            members.push((key, object.next_value_seed(inner)?));
        }
        Ok(Value::Object(members))
    }
}

/// A value and its path from the root. It displays as that path: `frames[3].frame.w`.
#[derive(Clone, Copy)]
pub(crate) struct Node<'a> {
    value: &'a Value,
    parent: Option<(&'a Node<'a>, JsonPathPart<'a>)>,
}

#[derive(Clone, Copy)]
enum JsonPathPart<'a> {
    Key(&'a str),
    Index(usize),
}

impl<'a> Node<'a> {
    pub fn root(value: &'a Value) -> Self {
        Self { value, parent: None }
    }

    /// The node's key, if it is a member of an object.
    pub fn key(&self) -> Option<&'a str> {
        if let Some((_, JsonPathPart::Key(key))) = self.parent { Some(key) } else { None }
    }

    /// The member called `key`, unless it is absent or null.
    pub fn find(&self, key: &str) -> Option<Node<'_>> {
        let Value::Object(members) = self.value else { return None };
        let (key, value) = members.iter().rfind(|member| member.0 == key)?;
        (!matches!(value, Value::Null)).then(|| self.child(JsonPathPart::Key(key), value))
    }

    pub fn get(&self, key: &str) -> Result<Node<'_>> {
        self.find(key).ok_or_else(|| corrupt(self, format!("`{key}` is missing")))
    }

    /// The items of a list or the members of an object, in the file's order.
    pub fn children(&self) -> Result<impl Iterator<Item = Node<'_>>> {
        let (items, members) = match self.value {
            Value::List(items) => (&items[..], &[][..]),
            Value::Object(members) => (&[][..], &members[..]),
            _ => return Err(corrupt(self, "this must be a list or an object")),
        };
        let items =
            items.iter().enumerate().map(|(i, item)| self.child(JsonPathPart::Index(i), item));
        Ok(items
            .chain(members.iter().map(|(key, value)| self.child(JsonPathPart::Key(key), value))))
    }

    /// The members that are numbers, flags or text, as text.
    pub fn scalars(&self) -> Vec<(&'a str, Cow<'a, str>)> {
        let Value::Object(members) = self.value else { return Vec::new() };
        let scalar = |(key, value): &'a (String, Value)| match value {
            Value::Flag(flag) => Some((&key[..], u8::from(*flag).to_string().into())),
            Value::Number(number) => Some((&key[..], number.to_string().into())),
            Value::Text(text) => Some((&key[..], text.into())),
            _ => None,
        };
        members.iter().filter_map(scalar).collect()
    }

    #[cfg(feature = "levels")]
    pub fn is_null(&self) -> bool {
        matches!(self.value, Value::Null)
    }

    #[cfg(feature = "levels")]
    pub fn is_text(&self, text: &str) -> bool {
        matches!(self.value, Value::Text(own) if own == text)
    }

    pub fn number(&self) -> Result<f32> {
        self.exact().map(|number| number as f32)
    }

    /// The number as an `f64`. Text is parsed too, because Aseprite writes some numbers in quotes.
    pub fn exact(&self) -> Result<f64> {
        let number = match self.value {
            Value::Number(number) => Some(*number),
            Value::Text(text) => text.trim().parse().ok(),
            _ => None,
        };
        number
            .filter(|it| (*it as f32).is_finite())
            .ok_or_else(|| corrupt(self, "this must be a number"))
    }

    pub fn count(&self) -> Result<usize> {
        let number = self.number()?;
        let cause = || corrupt(self, format!("{number} is not a whole number from 0 up"));
        (number >= 0.0 && number.fract() == 0.0).then_some(number as usize).ok_or_else(cause)
    }

    pub fn text(&self) -> Result<&'a str> {
        let Value::Text(text) = self.value else { return Err(corrupt(self, "this must be text")) };
        Ok(text)
    }

    pub fn flag(&self) -> Result<bool> {
        match self.value {
            Value::Flag(flag) => Ok(*flag),
            _ => Err(corrupt(self, "this must be true or false")),
        }
    }

    fn child<'b>(&'b self, step: JsonPathPart<'b>, value: &'b Value) -> Node<'b> {
        Node { value, parent: Some((self, step)) }
    }
}

impl Display for Node<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some((parent, step)) = self.parent else { return f.write_str("the top level") };
        match step {
            JsonPathPart::Key(key) if parent.parent.is_none() => f.write_str(key),
            JsonPathPart::Key(key) if key.chars().all(char::is_alphabetic) => {
                write!(f, "{parent}.{key}")
            }
            JsonPathPart::Key(key) => write!(f, "{parent}[{key:?}]"),
            JsonPathPart::Index(index) => write!(f, "{parent}[{index}]"),
        }
    }
}
