//! A frame is a u32 length in native byte order and then that much JSON, as in native messaging.

use std::io::{self, Read};
use tabwire_protocol::link::{MESSAGE_BYTES, PART_BYTES};
use tokio::io::{AsyncRead, AsyncReadExt};

/// A length is only a claim, so no more than this is reserved before the bytes come.
const RESERVED_BYTES: usize = 1 << 20;

pub fn encode(body: &[u8]) -> io::Result<Vec<u8>> {
    encode_start(body, 0)
}

/// The start of a frame whose body goes on for `left` more bytes.
pub(crate) fn encode_start(start: &[u8], left: usize) -> io::Result<Vec<u8>> {
    let length = within_limit(start.len().saturating_add(left))? as u32;
    Ok([&length.to_ne_bytes(), start].concat())
}

pub fn read(reader: &mut impl Read) -> io::Result<String> {
    let mut header = [0; 4];
    reader.read_exact(&mut header)?;
    let (length, mut body) = prepare(header)?;
    reader.take(length).read_to_end(&mut body)?;
    finish(length, body)
}

pub(crate) async fn read_async(reader: &mut (impl AsyncRead + Unpin)) -> io::Result<String> {
    let mut header = [0; 4];
    reader.read_exact(&mut header).await?;
    let (length, mut body) = prepare(header)?;
    reader.take(length).read_to_end(&mut body).await?;
    finish(length, body)
}

/// Reads frames a part at a time, so that a large one is never held whole.
pub(crate) struct PartReader<R> {
    reader: R,
    /// How much of the present frame has not been read.
    unread: usize,
    /// The first bytes of a character that the last part was cut in.
    cut_off: Vec<u8>,
}

impl<R: AsyncRead + Unpin> PartReader<R> {
    pub fn new(reader: R) -> Self {
        Self { reader, unread: 0, cut_off: Vec::new() }
    }

    /// The next part, and how many bytes of its frame are still to come.
    pub async fn next(&mut self) -> io::Result<(String, usize)> {
        if self.unread == 0 {
            let mut header = [0; 4];
            self.reader.read_exact(&mut header).await?;
            self.unread = length_in(header)?;
        }
        let mut part = std::mem::take(&mut self.cut_off);
        let (start, wanted) = (part.len(), self.unread.min(PART_BYTES - part.len()));
        part.resize(start + wanted, 0);
        self.reader.read_exact(&mut part[start..]).await?;
        self.unread -= wanted;
        if self.unread > 0
            && let Err(error) = str::from_utf8(&part)
            && error.error_len().is_none()
        {
            self.cut_off = part.split_off(error.valid_up_to());
        }
        Ok((text_of(part)?, self.unread + self.cut_off.len()))
    }
}

fn length_in(header: [u8; 4]) -> io::Result<usize> {
    within_limit(u32::from_ne_bytes(header) as usize)
}

fn within_limit(length: usize) -> io::Result<usize> {
    if length <= MESSAGE_BYTES {
        return Ok(length);
    }
    let message = format!("a message is over the limit of {} MiB", MESSAGE_BYTES >> 20);
    Err(io::Error::new(io::ErrorKind::FileTooLarge, message))
}

fn prepare(header: [u8; 4]) -> io::Result<(u64, Vec<u8>)> {
    let length = length_in(header)?;
    Ok((length as u64, Vec::with_capacity(length.min(RESERVED_BYTES))))
}

fn finish(length: u64, body: Vec<u8>) -> io::Result<String> {
    if (body.len() as u64) < length {
        return Err(io::ErrorKind::UnexpectedEof.into());
    }
    text_of(body)
}

fn text_of(bytes: Vec<u8>) -> io::Result<String> {
    String::from_utf8(bytes)
        .map_err(|_| io::Error::new(io::ErrorKind::InvalidData, "a message is not UTF-8"))
}
