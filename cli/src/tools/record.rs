//! `record`: the engine keeps a tab's frames, and ffmpeg makes them a video.

use crate::failure::{AtPath, output_of};
use crate::{client::Client, files, print::Report};
use base64::prelude::*;
use clap::{Args, Subcommand, value_parser};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use tabwire_protocol::commands::audits::{Film, Footage};
use tabwire_protocol::{Code, Error, Result};

/// Record the tab to a video; needs ffmpeg
#[derive(Debug, Args)]
pub struct Record {
    #[command(subcommand)]
    step: Step,
}

#[derive(Debug, Subcommand)]
enum Step {
    /// Begin recording
    Start {
        /// A .webm or .mp4 file
        path: PathBuf,
        /// Frames a second
        #[arg(long, default_value_t = 30, value_parser = value_parser!(u8).range(1..=60))]
        fps: u8,
    },
    /// End the recording, and write the video
    Stop,
}

impl super::Run for Record {
    const EXAMPLES: &[&str] = &["tabwire record start demo.webm", "tabwire record stop"];

    fn run(self, client: &mut Client) -> Result<Report> {
        ffmpeg(Command::new("ffmpeg").arg("-version"))?;
        if let Step::Start { path, fps } = self.step {
            codec(&path)?;
            let path = files::writable(&path)?;
            client.call(Film::Start { path, fps })?;
            return Ok(Report::text("recording; end it with `tabwire record stop`".to_owned()));
        }
        let footage = client.call(Film::Stop)?;
        encode(&footage)?;
        let mut report = Report::text(format!("{:.1} s", f64::from(footage.millis) / 1e3));
        report.add_path(Ok(footage.path));
        Ok(report)
    }
}

fn codec(path: &Path) -> Result<&'static [&'static str]> {
    match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("webm") => Ok(&["-c:v", "libvpx", "-deadline", "realtime", "-b:v", "2M"]),
        Some("mp4") => Ok(&["-c:v", "libx264", "-preset", "veryfast"]),
        _ => Err(Error::new(
            Code::Usage,
            "a video is a .webm or an .mp4",
            "End the path in one of them.",
        )),
    }
}

fn encode(Footage { path, fps, stills, millis }: &Footage) -> Result<()> {
    if stills.is_empty() {
        return Err(Error::new(
            Code::Browser,
            "the tab drew nothing that may be shown",
            "Record it again.",
        ));
    }
    let folder = tempfile::tempdir().or_cannot("write in", &std::env::temp_dir())?;
    let write = |name: &str, bytes: &[u8]| {
        fs::write(folder.path().join(name), bytes).or_cannot("write in", folder.path())
    };
    let mut list = String::new();
    for (index, still) in stills.iter().enumerate() {
        write(
            &format!("{index}.jpg"),
            &BASE64_STANDARD.decode(&still.base64).map_err(Error::internal)?,
        )?;
        let until = stills.get(index + 1).map_or(*millis, |next| next.at);
        list += &format!(
            "file {index}.jpg\nduration {}ms\n",
            until.saturating_sub(still.at).max(100 / u32::from(*fps).max(1))
        );
    }
    // ffmpeg ignores the duration of the last file in a list.
    write("list", format!("{list}file {}.jpg\n", stills.len() - 1).as_bytes())?;
    let mut command = Command::new("ffmpeg");
    command.current_dir(&folder).args(["-y", "-loglevel", "error", "-f", "concat", "-i", "list"]);
    // Both codecs need even sides.
    command.args([
        "-vf",
        "pad=ceil(iw/2)*2:ceil(ih/2)*2",
        "-r",
        &fps.to_string(),
        "-pix_fmt",
        "yuv420p",
    ]);
    ffmpeg(command.args(codec(path)?).arg(path)).map_err(|error| Error {
        hint: format!("Its frames are kept in {}.", folder.keep().display()),
        ..error
    })
}

fn ffmpeg(command: &mut Command) -> Result<()> {
    output_of(command).map(drop).map_err(|cause| {
        let hint = "Install ffmpeg, and put it on the PATH.";
        Error::new(Code::Io, format!("ffmpeg failed: {cause}"), hint)
    })
}
