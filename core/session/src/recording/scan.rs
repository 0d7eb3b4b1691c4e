//! Finds a file's chunks. It trusts no index and no single length, since a file may be cut off or
//! damaged anywhere: each chunk is recognised by its own header.

use super::Channel;
use super::container::{BlockPlace, Outcome, PREFIX};
use mcap::records::op;
use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::ops::Range;

/// From a chunk record's start: its compression's name with that name's length, the length of its
/// packed bytes, and those.
const COMPRESSION_AT: usize = 37;
const COMPRESSION: &[u8] = b"\x04\0\0\0zstd";
const PACKED_LENGTH_AT: usize = COMPRESSION_AT + COMPRESSION.len();
const PACKED_AT: usize = PACKED_LENGTH_AT + 8;
/// The footer record and the closing magic.
const ENDING: u64 = PREFIX + 20 + mcap::MAGIC.len() as u64;
/// Bytes read at once: enough for a chunk's indexes and the next one's header, and for a search.
const GLANCE: usize = 1 << 10;
const SEARCH: usize = 1 << 16;

pub(super) enum Piece {
    /// With whether the index after it, which no checksum covers, says that it is a block.
    Chunk { place: BlockPlace, seems_block: bool },
    /// Bytes that are neither a chunk nor an index.
    Damage(Range<u64>),
}

pub(super) struct Scan<'a> {
    file: &'a File,
    size: u64,
    at: u64,
    /// Whether the file ends as a finished one does.
    pub is_closed: bool,
}

impl<'a> Scan<'a> {
    pub(super) fn new(file: &'a File) -> Outcome<Self> {
        let mut scan = Self { file, size: file.metadata()?.len(), at: 0, is_closed: false };
        let ending = scan.read(scan.size.saturating_sub(ENDING), ENDING as usize)?;
        scan.is_closed = ending.first() == Some(&op::FOOTER) && ending.ends_with(mcap::MAGIC);
        // The first chunk follows the MCAP header closely, and a file without one is not searched.
        let start = scan.read(0, GLANCE)?;
        scan.at = scan.chunk_in(&start, 0).unwrap_or(scan.size);
        Ok(scan)
    }

    pub(super) fn next(&mut self) -> Outcome<Option<Piece>> {
        let (at, head) = (self.at, self.read(self.at, PACKED_AT)?);
        if let Some(end) = self.end_of_chunk(&head, at) {
            let (indexes, channel) = self.skip_indexes(end)?;
            self.at = indexes;
            let seems_block = channel.and_then(Channel::from_id).is_none_or(Channel::is_in_block);
            return Ok(Some(Piece::Chunk { place: BlockPlace(at), seems_block }));
        }
        if head.starts_with(&[op::DATA_END, 4, 0, 0, 0, 0, 0, 0, 0]) {
            return Ok(None);
        }
        self.at = self.search(at + 1)?.unwrap_or(self.size);
        // What follows the last chunk of a file that was not closed is the cut, not damage.
        let is_damage = at < self.at && (self.at < self.size || self.is_closed);
        Ok(is_damage.then_some(Piece::Damage(at..self.at)))
    }

    fn read(&self, at: u64, most: usize) -> Outcome<Vec<u8>> {
        let (mut file, mut bytes) = (self.file, Vec::with_capacity(most));
        file.seek(SeekFrom::Start(at))?;
        file.take(most as u64).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    /// If `bytes`, read at `at`, start a whole chunk whose two lengths agree.
    fn end_of_chunk(&self, bytes: &[u8], at: u64) -> Option<u64> {
        let (length, packed) = (number(bytes, 1)?, number(bytes, PACKED_LENGTH_AT)?);
        let whole = length.checked_add(PREFIX)?;
        let is_chunk = bytes[0] == op::CHUNK
            && &bytes[COMPRESSION_AT..PACKED_LENGTH_AT] == COMPRESSION
            && packed.checked_add(PACKED_AT as u64) == Some(whole);
        at.checked_add(whole).filter(|&end| is_chunk && end <= self.size)
    }

    fn chunk_in(&self, bytes: &[u8], at: u64) -> Option<u64> {
        let starts = (0..bytes.len()).filter(|&offset| bytes[offset] == op::CHUNK);
        starts
            .map(|offset| (offset, at + offset as u64))
            .find_map(|(offset, at)| self.end_of_chunk(&bytes[offset..], at).map(|_| at))
    }

    fn search(&self, from: u64) -> Outcome<Option<u64>> {
        for at in (from..self.size).step_by(SEARCH) {
            if let Some(found) = self.chunk_in(&self.read(at, SEARCH + PACKED_AT)?, at) {
                return Ok(Some(found));
            }
        }
        Ok(None)
    }

    /// Where the message indexes at `at` end, and the first one's channel.
    fn skip_indexes(&self, at: u64) -> Outcome<(u64, Option<u16>)> {
        let (mut at, mut channel) = (at, None);
        loop {
            let (bytes, mut offset) = (self.read(at, GLANCE)?, 0);
            // An index is its channel, and a list that gives its own length again.
            while let Some(&[op::MESSAGE_INDEX, _, _, _, _, _, _, _, _, a, b, ref list @ ..]) =
                bytes.get(offset..offset + 15)
                && let Ok(list) = list.try_into().map(u32::from_le_bytes)
                && number(&bytes, offset + 1) == Some(u64::from(list) + 6)
            {
                channel = channel.or(Some(u16::from_le_bytes([a, b])));
                offset += 15 + list as usize;
            }
            at += offset as u64;
            if offset + 15 <= GLANCE {
                return Ok((at, channel));
            }
        }
    }
}

fn number(bytes: &[u8], at: usize) -> Option<u64> {
    Some(u64::from_le_bytes(*bytes.get(at..)?.first_chunk()?))
}
