//! A frame is a u32 length in native byte order and then that much JSON, as in native messaging.

use std::io::{self, Read};
use tabwire_protocol::link::MESSAGE_BYTES;
use tokio::io::{AsyncRead, AsyncReadExt};

/// A length is only a claim, so no more than this is reserved before the bytes come.
const RESERVED_BYTES: usize = 1 << 20;

pub fn encode(body: &[u8]) -> io::Result<Vec<u8>> {
    let length = within_limit(body.len())? as u32;
    Ok([&length.to_ne_bytes(), body].concat())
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

pub(crate) fn within_limit(length: usize) -> io::Result<usize> {
    if length <= MESSAGE_BYTES {
        return Ok(length);
    }
    let message = format!("a message is over the limit of {} MiB", MESSAGE_BYTES >> 20);
    Err(io::Error::new(io::ErrorKind::FileTooLarge, message))
}

fn prepare(header: [u8; 4]) -> io::Result<(u64, Vec<u8>)> {
    let length = within_limit(u32::from_ne_bytes(header) as usize)?;
    Ok((length as u64, Vec::with_capacity(length.min(RESERVED_BYTES))))
}

fn finish(length: u64, body: Vec<u8>) -> io::Result<String> {
    if (body.len() as u64) < length {
        return Err(io::ErrorKind::UnexpectedEof.into());
    }
    String::from_utf8(body)
        .map_err(|_| io::Error::new(io::ErrorKind::InvalidData, "a message is not UTF-8"))
}
