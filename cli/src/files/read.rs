//! Reads what a command sends to the browser.

use crate::failure::AtPath;
use base64::prelude::*;
use std::io::{self, Read};
use std::{env, fs, path::Path};
use tabwire_protocol::{Code, Error, File, Local, Result, TextInput};

/// The most text that one command takes.
const TEXT_BYTES: u64 = 32 << 20;

/// The most that one command's files may hold together. As base64 it still fits one message.
const FILE_BYTES: u64 = 140 << 20;

pub fn read_inputs(local: Local<'_>) -> Result<()> {
    match local {
        Local::ReadText(input) => fill_text(input),
        Local::ReadFiles { paths, into } => {
            let mut room = FILE_BYTES;
            for path in paths {
                let bytes = read_at_most(open(path)?, room, path, FILE_BYTES)?;
                room -= bytes.len() as u64;
                into.push(File {
                    name: path.file_name().unwrap_or_default().to_string_lossy().into_owned(),
                    mime: mime_guess::from_path(path).first_or_octet_stream().to_string(),
                    base64: BASE64_STANDARD.encode(bytes),
                });
            }
            Ok(())
        }
        _ => Ok(()),
    }
}

fn fill_text(input: &mut TextInput) -> Result<()> {
    // A flow gives a secret's text together with its name.
    if let Some(name) = input.env.as_ref().filter(|_| input.text.is_none()) {
        let message = format!("the environment variable {name} is not set, or is not text");
        let missing = Error::new(Code::Usage, message, "Export it, then run the command again.");
        input.text = Some(env::var(name).map_err(|_| missing)?);
    } else if let Some(path) = &input.file {
        input.text = Some(without_lone_newline(read_text(Some(path))?));
    } else if input.stdin {
        input.text = Some(without_lone_newline(read_text(None)?));
    }
    Ok(())
}

/// Reads a file, or with none standard input, as the same text however an editor saved it.
pub fn read_text(path: Option<&Path>) -> Result<String> {
    let name = path.unwrap_or(Path::new("standard input"));
    let bytes = match path {
        Some(path) => read_at_most(open(path)?, TEXT_BYTES, name, TEXT_BYTES)?,
        None if crate::caller::streams_are_taken() => {
            let message = "there is no standard input over MCP";
            return Err(Error::new(Code::Usage, message, "Give the text as an argument."));
        }
        None => read_at_most(io::stdin().lock(), TEXT_BYTES, name, TEXT_BYTES)?,
    };
    // A byte order mark is honoured. UTF-16 without one passes for UTF-8, but for its zero bytes.
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
    if is_malformed || text.contains('\0') {
        let message = format!("{} is not UTF-8 text", name.display());
        return Err(Error::new(Code::Io, message, "Save it as UTF-8."));
    }
    Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
}

/// `echo` and editors end a single line with a newline that nobody means to type.
fn without_lone_newline(text: String) -> String {
    text.strip_suffix('\n').filter(|line| !line.contains('\n')).map(str::to_owned).unwrap_or(text)
}

fn open(path: &Path) -> Result<fs::File> {
    fs::File::open(path).or_cannot("read", path)
}

fn read_at_most(source: impl Read, room: u64, name: &Path, limit: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    source.take(room + 1).read_to_end(&mut bytes).or_cannot("read", name)?;
    if bytes.len() as u64 > room {
        let message = format!("{} takes the command past {} MiB", name.display(), limit >> 20);
        return Err(Error::new(Code::TooLarge, message, "Send less at a time."));
    }
    Ok(bytes)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn text_of(bytes: &[u8]) -> Result<String> {
        let file = tempfile::NamedTempFile::new().unwrap();
        fs::write(&file, bytes).unwrap();
        let mut input = TextInput { file: Some(file.path().into()), ..TextInput::default() };
        fill_text(&mut input).map(|()| input.as_str().to_owned())
    }

    #[test]
    fn text_reads_the_same_however_it_was_saved() {
        assert_eq!(text_of(b"\xef\xbb\xbfone\r\ntwo\r\n").unwrap(), "one\ntwo\n");
        assert_eq!(text_of(b" secret \r\n").unwrap(), " secret ");
        assert_eq!(text_of(b"\xff\xfe\xe9\0").unwrap(), "é");
        for other_encoding in [b"a\0b\0", b"caf\xe9"] {
            assert!(text_of(other_encoding).unwrap_err().message.ends_with("is not UTF-8 text"));
        }
    }

    #[test]
    fn an_endless_source_is_refused() {
        let error = read_at_most(io::repeat(b'a'), 10, Path::new("x"), 10).unwrap_err();
        assert_eq!(error.code, Code::TooLarge);
    }

    #[test]
    fn a_file_travels_with_its_name_and_type() {
        let folder = tempfile::tempdir().unwrap();
        let paths = [folder.path().join("Scan.PDF")];
        fs::write(&paths[0], [0, 255]).unwrap();
        let mut into = Vec::new();
        read_inputs(Local::ReadFiles { paths: &paths, into: &mut into }).unwrap();
        let expected =
            File { name: "Scan.PDF".into(), mime: "application/pdf".into(), base64: "AP8=".into() };
        assert_eq!(into, [expected]);
    }
}
