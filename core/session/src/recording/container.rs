//! Writes and reads the chunks of an MCAP file.

use super::Channel;
use crate::limits::CHUNK_MIB;
use mcap::records::{MessageHeader, Record, op};
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::error::Error;
use std::fs::File;
use std::io::{BufWriter, Read, Seek, SeekFrom};
use std::path::Path;
use zstd::bulk::Decompressor;

const PROFILE: &str = "footwork";
/// A record's opcode and length.
pub(super) const PREFIX: u64 = 9;
const MAX_CHUNK: u64 = CHUNK_MIB.bytes();

pub(super) type Outcome<T> = Result<T, Box<dyn Error>>;
pub(super) type Message = (Channel, Vec<u8>);

/// Where a chunk record starts in the file.
#[derive(Clone, Copy, Debug)]
pub(crate) struct BlockPlace(pub(super) u64);

/// Whether the file starts as an MCAP file does.
pub fn is_recording(path: &Path) -> bool {
    let mut start = [0; 8];
    File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && start == mcap::MAGIC
}

pub(super) struct ChunkWriter {
    mcap: mcap::Writer<BufWriter<File>>,
    /// Shares its position with the file that `mcap` writes.
    file: File,
    /// After a failed write the mcap crate's writer is in no state to go on.
    has_failed: bool,
}

impl ChunkWriter {
    pub(super) fn create(file: File) -> Outcome<Self> {
        let mut mcap = mcap::WriteOptions::new()
            .profile(PROFILE)
            .library(concat!("footwork ", env!("CARGO_PKG_VERSION")))
            .compression(Some(mcap::Compression::Zstd))
            .compression_level(1)
            .compression_threads(0)
            .chunk_size(None)
            // A chunk is then built in memory and written in one piece, never patched.
            .disable_seeking(true)
            .create(BufWriter::new(file.try_clone()?))?;
        for (channel, topic, encoding) in Channel::ALL {
            mcap.add_channel_with_id(channel as u16, 0, topic, encoding, &BTreeMap::new())?;
        }
        Ok(Self { mcap, file, has_failed: false })
    }

    /// Writes the messages as one chunk, and hands it to the operating system.
    pub(super) fn chunk(&mut self, seconds: f64, messages: &[Message]) -> Outcome<BlockPlace> {
        if std::mem::replace(&mut self.has_failed, true) {
            return Err("an earlier write failed".into());
        }
        let place = BlockPlace(self.file.stream_position()?);
        let size: usize = messages.iter().map(|(_, data)| data.len()).sum();
        if size as u64 > MAX_CHUNK / 2 {
            return Err(
                format!("a second of it is over the limit of {} MiB", MAX_CHUNK >> 21).into()
            );
        }
        let time = (seconds * 1e9) as u64;
        for (channel, data) in messages {
            let channel_id = *channel as u16;
            let header =
                MessageHeader { channel_id, sequence: 0, log_time: time, publish_time: time };
            self.mcap.write_to_known_channel(&header, data)?;
        }
        self.mcap.flush()?;
        self.has_failed = false;
        Ok(place)
    }

    pub(super) fn finish(mut self) -> Outcome<()> {
        if self.has_failed {
            return Err("an earlier write failed".into());
        }
        self.mcap.finish()?;
        self.mcap.into_inner().into_inner().map_err(|error| error.into_error())?;
        Ok(())
    }
}

/// Why a file in which no recording was found is none.
pub(super) fn refusal(mut file: &File) -> &'static str {
    let mut magic = [0; 8];
    if file.rewind().and_then(|()| file.read_exact(&mut magic)).is_err() || magic != mcap::MAGIC {
        return "not a recording: it does not start as an MCAP file does";
    }
    let header = record(&mut file).ok().filter(|&(opcode, _)| opcode == op::HEADER);
    match header.as_ref().map(|(opcode, body)| mcap::read::parse_record(*opcode, body)) {
        Some(Ok(Record::Header(header))) if header.profile != PROFILE => {
            "not a recording: an MCAP file, but not one that Footwork wrote"
        }
        _ => "the recording is cut off before its first frame",
    }
}

fn prefix(reader: &mut impl Read) -> std::io::Result<(u8, u64)> {
    let mut bytes = [0; PREFIX as usize];
    reader.read_exact(&mut bytes)?;
    let [opcode, length @ ..] = bytes;
    Ok((opcode, u64::from_le_bytes(length)))
}

fn record(reader: &mut impl Read) -> Outcome<(u8, Vec<u8>)> {
    let (opcode, length) = prefix(reader)?;
    let mut body = Vec::with_capacity(length.min(1 << 20) as usize);
    CHUNK_MIB.check_bytes(length)?;
    reader.take(length).read_to_end(&mut body)?;
    if body.len() as u64 == length { Ok((opcode, body)) } else { Err("a record is cut off".into()) }
}

thread_local! {
    /// Making one takes longer than unpacking a small chunk.
    static UNPACKER: RefCell<Decompressor<'static>> = RefCell::default();
}

/// A chunk record as it is in the file.
pub(super) struct PackedChunk(u8, Vec<u8>);

impl PackedChunk {
    pub(super) fn read(mut file: &File, BlockPlace(at): BlockPlace) -> Outcome<Self> {
        file.seek(SeekFrom::Start(at))?;
        record(&mut file).map(|(opcode, body)| Self(opcode, body))
    }

    /// The mcap crate's own readers have no size limit, and skip checksums by default.
    pub(super) fn unpack(&self) -> Outcome<Vec<u8>> {
        let Record::Chunk { header, data } = mcap::read::parse_record(self.0, &self.1)? else {
            return Err("it is no chunk".into());
        };
        let size = header.uncompressed_size;
        CHUNK_MIB.check_bytes(size).map_err(|cause| format!("unpacked, it is {cause}"))?;
        let records = UNPACKER.with_borrow_mut(|zstd| zstd.decompress(&data, size as usize))?;
        if records.len() as u64 != size || crc32fast::hash(&records) != header.uncompressed_crc {
            return Err("its checksum does not match".into());
        }
        Ok(records)
    }

    pub(super) fn messages(&self) -> Outcome<Vec<Message>> {
        let records = self.unpack()?;
        let mut messages = Vec::new();
        let mut rest = &records[..];
        while !rest.is_empty() {
            let (opcode, body) = record(&mut rest)?;
            // The crate panics on some other records that are cut short.
            if opcode == op::MESSAGE
                && let Record::Message { header, data } = mcap::read::parse_record(opcode, &body)?
            {
                messages
                    .extend(Channel::from_id(header.channel_id).map(|id| (id, data.into_owned())));
            }
        }
        Ok(messages)
    }
}
