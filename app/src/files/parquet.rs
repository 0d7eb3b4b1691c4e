//! Flat tables as Parquet, written in row groups so that memory does not grow with the rows.

use footwork_session::{AtomicFile, Error, Result};
use parquet::basic::{Compression, LogicalType, Type as Physical, ZstdLevel};
use parquet::data_type::{BoolType, ByteArray, ByteArrayType, DoubleType, Int64Type};
use parquet::errors::ParquetError;
use parquet::file::properties::WriterProperties;
use parquet::file::writer::{SerializedColumnWriter, SerializedFileWriter};
use parquet::schema::types::Type;
use serde_json::Value as Json;
use std::collections::HashSet;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// A row group ends at this many cells, or at this many bytes of text.
const GROUP_CELLS: usize = 4 << 20;
const GROUP_TEXT: usize = 4 << 20;
/// In characters. BigQuery allows 300, and a repeated name gets a number.
const LONGEST_NAME: usize = 280;

#[derive(Clone, Copy)]
pub(crate) enum ColumnType {
    Text,
    Number,
    Integer,
    Flag,
}

enum Values {
    Texts(Vec<ByteArray>),
    Numbers(Vec<f64>),
    Integers(Vec<i64>),
    Flags(Vec<bool>),
}

struct Column {
    name: String,
    values: Values,
    /// Parquet's definition levels: 1 for each row with a value, and 0 for a null.
    levels: Vec<i16>,
}

impl Column {
    fn new(name: String, of: ColumnType) -> Self {
        let values = match of {
            ColumnType::Text => Values::Texts(Vec::new()),
            ColumnType::Number => Values::Numbers(Vec::new()),
            ColumnType::Integer => Values::Integers(Vec::new()),
            ColumnType::Flag => Values::Flags(Vec::new()),
        };
        Self { name, values, levels: Vec::new() }
    }

    fn field(&self) -> parquet::errors::Result<Arc<Type>> {
        let (physical, logical) = match self.values {
            Values::Texts(_) => (Physical::BYTE_ARRAY, Some(LogicalType::String)),
            Values::Numbers(_) => (Physical::DOUBLE, None),
            Values::Integers(_) => (Physical::INT64, None),
            Values::Flags(_) => (Physical::BOOLEAN, None),
        };
        Type::primitive_type_builder(&self.name, physical)
            .with_logical_type(logical)
            .build()
            .map(Arc::new)
    }

    /// Returns the bytes of text that it now holds more.
    fn push(&mut self, cell: &Json) -> parquet::errors::Result<usize> {
        self.levels.push((!cell.is_null()).into());
        let bytes = match &mut self.values {
            _ if cell.is_null() => Some(0),
            Values::Texts(all) => cell.as_str().map(|text| {
                // A text that repeats shares its bytes.
                let last = all.last().filter(|last| last.data() == text.as_bytes()).cloned();
                let bytes = if last.is_some() { 0 } else { text.len() + size_of::<ByteArray>() };
                all.push(last.unwrap_or_else(|| text.into()));
                bytes
            }),
            Values::Numbers(all) => cell.as_f64().map(|it| all.push(it)).and(Some(0)),
            Values::Integers(all) => cell.as_i64().map(|it| all.push(it)).and(Some(0)),
            Values::Flags(all) => cell.as_bool().map(|it| all.push(it)).and(Some(0)),
        };
        bytes.ok_or_else(|| {
            ParquetError::General(format!("{cell} does not fit the column {}", self.name))
        })
    }

    fn drain_into(&mut self, mut to: SerializedColumnWriter) -> parquet::errors::Result<()> {
        use std::mem::take;
        let levels = take(&mut self.levels);
        let levels = Some(&levels[..]);
        match &mut self.values {
            Values::Texts(all) => to.typed::<ByteArrayType>().write_batch(&take(all), levels, None),
            Values::Numbers(all) => to.typed::<DoubleType>().write_batch(&take(all), levels, None),
            Values::Integers(all) => to.typed::<Int64Type>().write_batch(&take(all), levels, None),
            Values::Flags(all) => to.typed::<BoolType>().write_batch(&take(all), levels, None),
        }?;
        to.close()
    }
}

/// Nothing is at its path until [`Self::finish`].
pub(crate) struct ParquetFile {
    path: PathBuf,
    file: AtomicFile,
    writer: SerializedFileWriter<File>,
    columns: Vec<Column>,
    /// Not yet written.
    rows: usize,
    text_bytes: usize,
}

impl ParquetFile {
    pub(crate) fn create<'a>(
        path: &Path,
        columns: impl IntoIterator<Item = (&'a str, ColumnType)>,
    ) -> Result<Self> {
        let mut taken = HashSet::new();
        let columns =
            columns.into_iter().map(|(name, of)| Column::new(column_name(name, &mut taken), of));
        let (columns, file) = (Vec::from_iter(columns), AtomicFile::of(path)?);
        let start = |to| {
            let fields =
                columns.iter().map(Column::field).collect::<parquet::errors::Result<_>>()?;
            let schema = Type::group_type_builder("footwork").with_fields(fields).build()?;
            let properties = WriterProperties::builder()
                .set_compression(Compression::ZSTD(ZstdLevel::default()));
            SerializedFileWriter::new(to, schema.into(), properties.build().into())
        };
        let writer = start(file.file()?).map_err(|cause| Error::writing(path, cause))?;
        Ok(Self { path: path.into(), file, writer, columns, rows: 0, text_bytes: 0 })
    }

    /// Takes a cell for each column, in their order.
    pub(crate) fn push(&mut self, cells: impl IntoIterator<Item = Json>) -> Result<()> {
        for (column, cell) in self.columns.iter_mut().zip(cells) {
            self.text_bytes +=
                column.push(&cell).map_err(|cause| Error::writing(&self.path, cause))?;
        }
        self.rows += 1;
        if self.rows * self.columns.len() >= GROUP_CELLS || self.text_bytes >= GROUP_TEXT {
            self.write_group().map_err(|cause| Error::writing(&self.path, cause))?;
        }
        Ok(())
    }

    /// Takes each column's cell from the key of its name.
    pub(crate) fn push_object(&mut self, mut row: Json) -> Result<()> {
        let cells =
            self.columns.iter().map(|it| row.get_mut(&it.name).map_or(Json::Null, Json::take));
        self.push(Vec::from_iter(cells))
    }

    fn write_group(&mut self) -> parquet::errors::Result<()> {
        if self.rows > 0 {
            let (mut group, mut columns) = (self.writer.next_row_group()?, self.columns.iter_mut());
            while let (Some(to), Some(column)) = (group.next_column()?, columns.next()) {
                column.drain_into(to)?;
            }
            group.close()?;
        }
        (self.rows, self.text_bytes) = (0, 0);
        Ok(())
    }

    pub(crate) fn finish(mut self) -> Result<()> {
        let closed = self.write_group().and_then(|()| self.writer.close());
        closed.map_err(|cause| Error::writing(&self.path, cause))?;
        self.file.persist()
    }
}

/// Spark and BigQuery ignore the case of a name, and refuse most punctuation in one.
fn column_name(wanted: &str, taken: &mut HashSet<String>) -> String {
    let lower = wanted.to_lowercase();
    let letters = lower.chars().map(|letter| if letter.is_alphanumeric() { letter } else { '_' });
    let plain = String::from_iter(letters.take(LONGEST_NAME));
    let numbered = (2..).map(|number| format!("{plain}_{number}"));
    let mut names = std::iter::once(plain.clone()).chain(numbered);
    names.find(|name| taken.insert(name.clone())).unwrap_or_default()
}
