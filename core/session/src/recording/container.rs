//! Chunks of messages in an MCAP file: the only code that talks to the mcap crate.

use super::Channel;
use mcap::records::{MessageHeader, Record, op};
use std::collections::BTreeMap;
use std::error::Error;
use std::fs::File;
use std::io::{BufReader, BufWriter, Read, Seek, SeekFrom};
use std::path::Path;

const PROFILE: &str = "footwork";
/// A record's opcode and length.
const PREFIX: u64 = 9;
/// The most that one chunk may hold, packed or unpacked, in bytes.
const MAX_CHUNK: u64 = 1 << 30;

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
}

impl ChunkWriter {
    pub(super) fn create(path: &Path) -> Outcome<Self> {
        let file = File::create(path)?;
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
        Ok(Self { mcap, file })
    }

    /// Writes the messages as one chunk, and hands it to the operating system.
    pub(super) fn chunk(&mut self, seconds: f64, messages: &[Message]) -> Outcome<BlockPlace> {
        let place = BlockPlace(self.file.stream_position()?);
        let time = (seconds * 1e9) as u64;
        for (channel, data) in messages {
            let channel_id = *channel as u16;
            let header =
                MessageHeader { channel_id, sequence: 0, log_time: time, publish_time: time };
            self.mcap.write_to_known_channel(&header, data)?;
        }
        self.mcap.flush()?;
        Ok(place)
    }

    pub(super) fn finish(mut self) -> Outcome<()> {
        self.mcap.finish()?;
        self.mcap.into_inner().into_inner().map_err(|error| error.into_error())?;
        Ok(())
    }
}

/// The chunks of a file, found by walking its records: a file that was cut off has no index.
pub(super) struct Scan {
    /// Each with whether it is a block, as its first message index tells.
    pub chunks: Vec<(BlockPlace, bool)>,
    /// Whether the walk reached the footer.
    pub complete: bool,
}

pub(super) fn scan(file: &File) -> Outcome<Scan> {
    let size = file.metadata()?.len();
    let mut reader = BufReader::with_capacity(512, file);
    check_start(&mut reader)?;
    let mut scan = Scan { chunks: Vec::new(), complete: false };
    let mut unindexed = None;
    let mut at = reader.stream_position()?;
    while let Ok((opcode, length)) = prefix(&mut reader) {
        let Some(next) = (at + PREFIX).checked_add(length).filter(|&next| next <= size) else {
            break;
        };
        let mut unread = length;
        match opcode {
            op::CHUNK => unindexed = Some(BlockPlace(at)),
            op::MESSAGE_INDEX if length >= 2 => {
                let mut id = [0; 2];
                reader.read_exact(&mut id)?;
                unread -= 2;
                let is_block =
                    Channel::from_id(u16::from_le_bytes(id)).is_none_or(Channel::is_in_block);
                scan.chunks.extend(unindexed.take().map(|place| (place, is_block)));
            }
            op::FOOTER => {
                scan.complete = next + mcap::MAGIC.len() as u64 <= size;
                break;
            }
            _ => {}
        }
        reader.seek_relative(unread as i64)?;
        at = next;
    }
    Ok(scan)
}

fn check_start(reader: &mut impl Read) -> Outcome<()> {
    let mut magic = [0; 8];
    if reader.read_exact(&mut magic).is_err() || magic != mcap::MAGIC {
        return Err("not a recording: it does not start as an MCAP file does".into());
    }
    let (opcode, body) =
        record(reader).map_err(|_| "the recording is cut off before its first frame")?;
    match mcap::read::parse_record(opcode, &body) {
        Ok(Record::Header(header)) if header.profile == PROFILE => Ok(()),
        _ => Err("not a recording: an MCAP file, but not one that Footwork wrote".into()),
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
    reader.take(length.min(MAX_CHUNK)).read_to_end(&mut body)?;
    if body.len() as u64 == length { Ok((opcode, body)) } else { Err("a record is cut off".into()) }
}

/// A chunk record as it is in the file.
pub(super) struct PackedChunk(u8, Vec<u8>);

impl PackedChunk {
    pub(super) fn read(mut file: &File, BlockPlace(at): BlockPlace) -> Outcome<Self> {
        file.seek(SeekFrom::Start(at))?;
        record(&mut file).map(|(opcode, body)| Self(opcode, body))
    }

    /// The mcap crate's own readers have no size limit, and skip checksums by default.
    pub(super) fn messages(&self) -> Outcome<Vec<Message>> {
        let Record::Chunk { header, data } = mcap::read::parse_record(self.0, &self.1)? else {
            return Err("it is no chunk".into());
        };
        let mut records = Vec::with_capacity(header.uncompressed_size.min(1 << 24) as usize);
        zstd::Decoder::with_buffer(&*data)?.take(MAX_CHUNK).read_to_end(&mut records)?;
        if crc32fast::hash(&records) != header.uncompressed_crc {
            return Err("its checksum does not match".into());
        }
        let mut messages = Vec::new();
        let mut rest = &records[..];
        while !rest.is_empty() {
            let (opcode, body) = record(&mut rest)?;
            if let Record::Message { header, data } = mcap::read::parse_record(opcode, &body)? {
                messages
                    .extend(Channel::from_id(header.channel_id).map(|id| (id, data.into_owned())));
            }
        }
        Ok(messages)
    }
}
