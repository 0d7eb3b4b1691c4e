//! A category copied from Unreal's Details panel: `{"Tagged":[["path","value"],…]}`.

use footwork_session::{Error, Result};
use serde::Deserialize;
use serde_json::value::RawValue;
use std::ops::Range;

#[derive(Clone, Debug)]
pub struct Category {
    text: String,
    pub(super) rows: Vec<Row>,
}

#[derive(Clone, Debug)]
pub(super) struct Row {
    pub path: String,
    pub value: String,
    /// Where the value stands in the text, with its quotes.
    span: Range<usize>,
}

#[derive(Deserialize)]
struct Copied<'a> {
    #[serde(rename = "Tagged", borrow)]
    tagged: Vec<(String, &'a RawValue)>,
}

impl Category {
    /// `source` names the text in errors.
    pub fn parse(source: &str, text: &str) -> Result<Self> {
        let refuse = |cause: String| {
            let help = "right-click a category's header in the Details panel and copy it";
            Error::new(source, format!("not a Details category: {cause}; {help}"))
        };
        let text = text.trim_start_matches('\u{feff}').trim();
        if !text.starts_with('{') {
            let cause =
                if text.is_empty() { "it is empty" } else { r#"it does not begin {"Tagged":"# };
            return Err(refuse(cause.into()));
        }
        let Copied { tagged } = serde_json::from_str(text).map_err(|e| refuse(e.to_string()))?;
        if tagged.is_empty() {
            return Err(refuse("it has no properties".into()));
        }
        let rows = tagged.into_iter().map(|(path, raw)| {
            let raw = raw.get();
            let value = serde_json::from_str(raw)
                .map_err(|_| refuse(format!("the value of {path:?} is not text in quotes")))?;
            let start = raw.as_ptr().addr() - text.as_ptr().addr();
            Ok(Row { path, value, span: start..start + raw.len() })
        });
        Ok(Self { rows: rows.collect::<Result<_>>()?, text: text.into() })
    }

    /// The same text, with a new value in each row that is given one.
    pub(super) fn with(&self, values: Vec<Option<String>>) -> String {
        let mut text = self.text.clone();
        for (row, value) in self.rows.iter().zip(values).rev() {
            if let Some(value) = value {
                text.replace_range(row.span.clone(), &serde_json::Value::from(value).to_string());
            }
        }
        text + "\n"
    }
}

impl Row {
    /// One that stands in no text.
    pub(super) fn of(path: &str, value: &str) -> Self {
        Self { path: path.into(), value: value.into(), span: 0..0 }
    }

    pub(super) fn name(&self) -> &str {
        name_in(&self.path)
    }
}

/// The path's last part, without the `_3_` and GUID that a Blueprint adds to a name.
pub(super) fn name_in(path: &str) -> &str {
    let name = path.rsplit(['.', '>', '/', ':']).next().unwrap_or_default().trim();
    let is_guid = |part: &str| part.len() == 32 && part.bytes().all(|b| b.is_ascii_hexdigit());
    match name.rsplit_once('_') {
        Some((rest, guid)) if is_guid(guid) => match rest.rsplit_once('_') {
            Some((name, index)) if index.parse::<u32>().is_ok() => name,
            _ => rest,
        },
        _ => name,
    }
}
