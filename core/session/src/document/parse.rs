//! From TOML and JSON text to a [`Node`].

use super::{Content, Node, Place};
use crate::{Error, FORMAT_VERSION, Result};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

/// A file without it is of version 1.
const VERSION_KEY: &str = "format_version";

/// Finds the line of a byte offset.
struct Lines<'a> {
    place: &'a Place,
    /// Where each line ends; none for text that has no lines to speak of, such as a flag's.
    ends: Option<Vec<usize>>,
}

impl Lines<'_> {
    fn place(&self, offset: usize) -> Place {
        match &self.ends {
            Some(ends) => self.place.on_line(ends.partition_point(|&end| end < offset) + 1),
            None => self.place.clone(),
        }
    }

    fn table(&self, table: DeTable) -> Result<Content> {
        let mut entries: Vec<_> = table.into_iter().collect();
        entries.sort_by_key(|(key, _)| key.span().start);
        let entries = entries.into_iter().map(|(key, value)| {
            let node = Node { place: self.place(key.span().start), ..self.node(value)? };
            Ok((key.into_inner().into_owned(), node))
        });
        entries.collect::<Result<_>>().map(Content::Table)
    }

    fn node(&self, value: Spanned<DeValue>) -> Result<Node> {
        let place = self.place(value.span().start);
        let number = |parsed: Option<f64>| {
            parsed.map(Content::Number).ok_or_else(|| Error::new(&place, "the number is too large"))
        };
        let content = match value.into_inner() {
            DeValue::String(text) => Content::Text(text.into_owned()),
            DeValue::Integer(n) => {
                number(i64::from_str_radix(n.as_str(), n.radix()).ok().map(|n| n as f64))?
            }
            DeValue::Float(n) => number(n.as_str().parse().ok())?,
            DeValue::Boolean(flag) => Content::Flag(flag),
            DeValue::Datetime(date) => Content::Text(date.to_string()),
            DeValue::Array(items) => {
                Content::List(items.into_iter().map(|item| self.node(item)).collect::<Result<_>>()?)
            }
            DeValue::Table(table) => self.table(table)?,
        };
        Ok(Node { content, place })
    }
}

impl Node {
    /// TOML, or JSON where the text starts with a brace.
    pub(crate) fn parse(text: &str, place: &Place) -> Result<Self> {
        let mut root = Self::parse_tree(text, place)?;
        if let Some(node) = root.remove(VERSION_KEY) {
            let cause = match node.content {
                Content::Number(version) if version == f64::from(FORMAT_VERSION) => {
                    return Ok(root);
                }
                Content::Number(version) if version > f64::from(FORMAT_VERSION) => format!(
                    "its format is version {version}, newer than this Footwork reads ({FORMAT_VERSION}); update Footwork"
                ),
                _ => format!("expected {FORMAT_VERSION}, found {}", node.describe()),
            };
            return Err(node.refuse(VERSION_KEY, cause));
        }
        Ok(root)
    }

    fn parse_tree(text: &str, place: &Place) -> Result<Self> {
        if text.trim_start().starts_with('{') {
            let json = serde_json::from_str(text).map_err(|cause| {
                Error::new(place.on_line(cause.line()), format!("not valid JSON: {cause}"))
            })?;
            return Ok(Self::from_json(&json, place));
        }
        let ends = text.match_indices('\n').map(|(offset, _)| offset).collect();
        let lines = Lines { place, ends: Some(ends) };
        let table = DeTable::parse(text).map_err(|cause| {
            let offset = cause.span().map_or(0, |span| span.start);
            Error::new(lines.place(offset), format!("not valid TOML: {}", cause.message()))
        })?;
        Ok(Self { content: lines.table(table.into_inner())?, place: place.clone() })
    }

    /// One TOML value. A bare word is text.
    pub(super) fn parse_value(text: &str, place: &Place) -> Result<Self> {
        match DeValue::parse(text) {
            Ok(value) => Lines { place, ends: None }.node(value),
            Err(cause) if text.is_empty() || text.starts_with(['[', '{', '"', '\'']) => {
                Err(Error::new(place, format!("not a TOML value: {}", cause.message())))
            }
            Err(_) => Ok(Self { content: Content::Text(text.into()), place: place.clone() }),
        }
    }

    /// A null is unset.
    pub(crate) fn from_json(json: &serde_json::Value, place: &Place) -> Self {
        use serde_json::Value as Json;
        let child = |json| Self::from_json(json, place);
        let content = match json {
            Json::Null => Content::Text("none".into()),
            Json::Bool(flag) => Content::Flag(*flag),
            Json::Number(number) => Content::Number(number.as_f64().unwrap_or(f64::NAN)),
            Json::String(text) => Content::Text(text.clone()),
            Json::Array(items) => Content::List(items.iter().map(child).collect()),
            Json::Object(entries) => Content::Table(
                entries.iter().map(|(key, json)| (key.clone(), child(json))).collect(),
            ),
        };
        Self { content, place: place.clone() }
    }
}
