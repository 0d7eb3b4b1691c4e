//! The cells of a row, as places in its text.

use memchr::memchr;
use std::ops::{Index, Range};

#[derive(Clone, Default)]
pub(super) struct Cells {
    text: String,
    places: Vec<Range<usize>>,
    /// What `text` has between the cells, and never in one.
    delimiter: Option<u8>,
}

impl Cells {
    pub(super) fn set<'a>(&mut self, cells: impl Iterator<Item = &'a str>) {
        self.start("", None);
        for cell in cells {
            self.places.push(self.text.len()..self.text.len() + cell.len());
            self.text.push_str(cell);
        }
    }

    /// Trims each cell of a line that has no quote. A run of spaces is one delimiter.
    pub(super) fn split(&mut self, line: &str, delimiter: u8) {
        self.start(line, Some(delimiter));
        let mut start = 0;
        for cell in line.as_bytes().split(|&byte| byte == delimiter) {
            let mut place = start..start + cell.len();
            start = place.end + 1;
            if ![cell.first(), cell.last()].into_iter().flatten().all(u8::is_ascii_graphic) {
                place.start = place.end - line[place.clone()].trim_start().len();
                place.end = place.start + line[place.clone()].trim_end().len();
            }
            if !(delimiter == b' ' && place.is_empty()) {
                self.places.push(place);
            }
        }
    }

    fn start(&mut self, text: &str, delimiter: Option<u8>) {
        text.clone_into(&mut self.text);
        self.places.clear();
        self.delimiter = delimiter;
    }

    pub(super) fn len(&self) -> usize {
        self.places.len()
    }

    /// How many there are before any empty ones at the end.
    pub(super) fn filled(&self) -> usize {
        self.places.iter().rposition(|place| !place.is_empty()).map_or(0, |last| last + 1)
    }

    pub(super) fn get(&self, index: usize) -> Option<&str> {
        (index < self.len()).then(|| &self[index])
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &str> {
        (0..self.len()).map(|index| &self[index])
    }

    pub(super) fn has_comma(&self) -> bool {
        self.delimiter != Some(b',') && memchr(b',', self.text.as_bytes()).is_some()
    }
}

impl Index<usize> for Cells {
    type Output = str;

    #[inline]
    fn index(&self, index: usize) -> &str {
        &self.text[self.places[index].clone()]
    }
}

/// The cells of many rows. They lie end to end, which another thread reads fastest.
#[derive(Default)]
pub(super) struct Batch {
    text: String,
    places: Vec<Range<usize>>,
    rows: Vec<Entry>,
}

struct Entry {
    line: usize,
    text: Range<usize>,
    places: Range<usize>,
    delimiter: Option<u8>,
}

impl Batch {
    pub(super) fn push(&mut self, line: usize, cells: &Cells) {
        let text = self.text.len()..self.text.len() + cells.text.len();
        let places = self.places.len()..self.places.len() + cells.len();
        self.rows.push(Entry { line, text, places, delimiter: cells.delimiter });
        self.text.push_str(&cells.text);
        self.places.extend_from_slice(&cells.places);
    }

    /// About as many as the rows have in the file, where even an empty cell has a delimiter.
    pub(super) fn bytes(&self) -> usize {
        self.text.len() + self.places.len()
    }

    /// Puts a row in `cells`, and returns its line.
    pub(super) fn get(&self, index: usize, cells: &mut Cells) -> Option<usize> {
        let row = self.rows.get(index)?;
        cells.start(&self.text[row.text.clone()], row.delimiter);
        cells.places.extend_from_slice(&self.places[row.places.clone()]);
        Some(row.line)
    }
}
