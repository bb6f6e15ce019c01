//! Programs that end with the test, however the test ends.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

/// Runs a program, and signals its own process group when standard input closes. The kernel closes
/// that pipe even if the test is killed, which no destructor could promise.
const GUARD: &str = r#"
signal=$1 ended=$2; shift 2
("$@" </dev/null; : >"$ended") &
read -r _
kill -s "$signal" -- "-$$"
"#;

/// A program and its descendants, in a process group of their own.
pub struct Guarded {
    guard: Child,
    log: PathBuf,
}

impl Guarded {
    /// Both output streams go to `log`. `signal` is what ends the group.
    pub fn spawn(
        program: impl AsRef<OsStr>,
        signal: &str,
        log: &Path,
        configure: impl FnOnce(&mut Command) -> &mut Command,
    ) -> Self {
        let output = File::create(log).expect("create a log");
        let ended = log.with_extension("ended");
        fs::remove_file(&ended).ok();
        let mut command = Command::new("/bin/sh");
        command.args(["-c", GUARD, "guard", signal]).arg(ended).arg(program).process_group(0);
        command.stdin(Stdio::piped()).stdout(output.try_clone().expect("share a log"));
        let guard = configure(command.stderr(output)).spawn().expect("start /bin/sh");
        Self { guard, log: log.to_owned() }
    }

    pub fn log(&self) -> String {
        String::from_utf8_lossy_owned(fs::read(&self.log).unwrap_or_default())
    }

    pub fn has_ended(&self) -> bool {
        self.log.with_extension("ended").exists()
    }

    /// The live processes of the group, with their arguments.
    pub fn members(&self) -> Vec<(u32, Vec<String>)> {
        let group = self.guard.id().to_string();
        let member = |entry: fs::DirEntry| {
            let id = entry.file_name().to_str()?.parse().ok()?;
            let stat = fs::read_to_string(entry.path().join("stat")).ok()?;
            // After the program's name come its state, its parent and its group.
            let is_member = stat.rsplit_once(") ")?.1.split(' ').nth(2)? == group;
            is_member.then(|| (id, arguments_of(id))).filter(|(_, words)| !words.is_empty())
        };
        fs::read_dir("/proc").expect("list processes").flatten().filter_map(member).collect()
    }
}

impl Drop for Guarded {
    fn drop(&mut self) {
        // Waiting closes the guard's standard input first.
        self.guard.wait().ok();
    }
}

/// Removes a folder if this process is killed, and so cannot do that itself.
pub struct Sweeper(Child);

impl Sweeper {
    pub fn of(folder: &Path) -> Self {
        // The pause lets the guarded programs end first.
        let mut command = Command::new("/bin/sh");
        command.args(["-c", r#"read -r _; sleep 1; rm -rf -- "$0""#]).arg(folder).process_group(0);
        command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        Self(command.spawn().expect("start /bin/sh"))
    }
}

impl Drop for Sweeper {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).ok();
    }
}

/// Empty for a process that has ended.
pub(crate) fn arguments_of(id: u32) -> Vec<String> {
    let line = fs::read(format!("/proc/{id}/cmdline")).unwrap_or_default();
    String::from_utf8_lossy(&line).split_terminator('\0').map(str::to_owned).collect()
}

pub(crate) fn kill(id: u32) {
    let script = ["-c", r#"kill -s KILL "$0""#, &id.to_string()];
    Command::new("/bin/sh").args(script).stderr(Stdio::null()).status().expect("start /bin/sh");
}
