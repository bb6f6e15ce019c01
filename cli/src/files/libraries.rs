//! Gets a pinned library through npm on first use, and keeps its script in the state folder.

use crate::failure::{AtPath, output_of};
use crate::home::{self, Home};
use crate::print;
use std::fs;
use std::process::Command;
use tabwire_protocol::{Code, Error, Library, Result};

pub fn library_source(home: &Home, library: Library) -> Result<String> {
    let folder = home.libraries();
    let path = folder.join(format!("{library}.js"));
    if let Some(source) = fs::read_to_string(&path).ok().filter(|source| library.is(source)) {
        return Ok(source);
    }
    print::progress(&format!("getting {library} through npm, this once"));
    home::create_own_folder(&folder)?;
    let work = tempfile::tempdir_in(&folder).or_cannot("write in", &folder)?;
    let run = |program: &str, arguments: &[&str]| {
        output_of(Command::new(program).args(arguments).current_dir(&work)).map_err(|cause| {
            let hint = "The first use needs npm, tar and a connection to npm's registry.";
            Error::new(Code::Io, format!("cannot get {library}: {program}: {cause}"), hint)
        })
    };
    let npm = if cfg!(windows) { "npm.cmd" } else { "npm" };
    let flags = ["--ignore-scripts", "--prefer-offline", "--fetch-retries=0", "--loglevel=error"];
    run(npm, &[&["pack", &library.to_string()][..], &flags].concat())?;
    let archive = format!("{}-{}.tgz", library.package, library.version);
    let source = run("tar", &["-xzOf", &archive, &format!("package/{}", library.script)])?;
    let source = String::from_utf8_lossy_owned(source);
    if !library.is(&source) {
        let message = format!("the {library} that npm gave does not have the pinned checksum");
        return Err(Error::new(Code::Io, message, "Check which registry npm uses."));
    }
    home::replace_file(&path, |draft| fs::write(draft, &source))?;
    Ok(source)
}
