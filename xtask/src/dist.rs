//! What a release is made of: an archive, an npm package, and the extension for the Web Store.

use crate::install;
use crate::run::{AtPath, Result, Run, command, root};
use std::env::consts::{ARCH, EXE_SUFFIX, OS};
use std::fs;
use std::path::{self, Path, PathBuf};
use std::process::{Command, Stdio};

const VERSION: &str = env!("CARGO_PKG_VERSION");

/// Each shell, and the name under which it looks for completions.
const COMPLETIONS: [(&str, &str); 4] = [
    ("bash", "tabwire.bash"),
    ("zsh", "_tabwire"),
    ("fish", "tabwire.fish"),
    ("powershell", "tabwire.ps1"),
];

struct Release {
    /// It must run here, since it writes the man page, the completions and the extension.
    binary: PathBuf,
    out: PathBuf,
    staging: PathBuf,
}

/// Packs the binary for this system, and prints the path of each package.
pub fn build(binary: &Path, out: &Path) -> Result {
    install::packing_tools()?;
    let out = path::absolute(out).at(out)?;
    let staging = out.join(format!("staging-{}", std::process::id()));
    let release = Release { binary: path::absolute(binary).at(binary)?, out, staging };
    let made = (|| Ok([release.archive()?, release.npm_package()?, release.store_zip()?]))();
    let _ = fs::remove_dir_all(&release.staging);
    made.map(|paths| paths.iter().for_each(|path| println!("{}", path.display())))
}

impl Release {
    fn archive(&self) -> Result<PathBuf> {
        let name = format!("tabwire-{VERSION}-{OS}-{ARCH}");
        let folder = self.stage(&name, "")?;
        for page in fs::read_dir(root().join("docs")).at(&root())?.flatten() {
            if page.path().is_file() {
                copy(&page.path(), &folder.join("docs").join(page.file_name()))?;
            }
        }
        self.print_into(&["man"], &folder.join("tabwire.1"))?;
        for (shell, file) in COMPLETIONS {
            self.print_into(&["completions", shell], &folder.join("completions").join(file))?;
        }
        if cfg!(windows) {
            return self.zip(&self.staging, &format!("{name}.zip"), &name);
        }
        let path = self.out.join(format!("{name}.tar.gz"));
        command("tar -czf").arg(&path).arg(name).current_dir(&self.staging).run()?;
        Ok(path)
    }

    /// One package for each system, whose `bin` is the binary. One for all systems would need an
    /// install script, which may be switched off, or Node's start-up on every call.
    fn npm_package(&self) -> Result<PathBuf> {
        let os = OS.replace("macos", "darwin").replace("windows", "win32");
        let cpu = ARCH.replace("x86_64", "x64").replace("aarch64", "arm64");
        let (name, license) = (format!("tabwire-{os}-{cpu}"), env!("CARGO_PKG_LICENSE"));
        let manifest = format!(
            r#"{{
  "name": "{name}",
  "version": "{VERSION}",
  "description": "Lets an AI agent work in the Chrome that its user is already logged in to",
  "license": "{license}",
  "bin": {{ "tabwire": "bin/tabwire{EXE_SUFFIX}" }},
  "os": ["{os}"],
  "cpu": ["{cpu}"]
}}
"#
        );
        let folder = self.stage("npm", "bin")?;
        fs::write(folder.join("package.json"), manifest).at(&folder)?;
        let mut pack = command(if cfg!(windows) { "npm.cmd" } else { "npm" });
        pack.args(["pack", "--loglevel=error", "--pack-destination"]).arg(&self.out);
        pack.current_dir(folder).stdout(Stdio::null()).run()?;
        Ok(self.out.join(format!("{name}-{VERSION}.tgz")))
    }

    fn store_zip(&self) -> Result<PathBuf> {
        let folder = self.staging.join("extension");
        self.tabwire().arg("unpack").arg(&folder).run()?;
        copy(&root().join("docs/privacy.md"), &self.out.join("privacy.md"))?;
        // Windows' tar would keep `./` before each name, so it is left to expand a wildcard.
        let all = if cfg!(windows) { "*" } else { "." };
        self.zip(&folder, &format!("tabwire-extension-{VERSION}.zip"), all)
    }

    /// A folder with the binary, the licences and the README.
    fn stage(&self, name: &str, binary_folder: &str) -> Result<PathBuf> {
        let folder = self.staging.join(name);
        copy(&self.binary, &folder.join(binary_folder).join(format!("tabwire{EXE_SUFFIX}")))?;
        for file in fs::read_dir(root()).at(&root())?.flatten() {
            let name = file.file_name().to_string_lossy().into_owned();
            if name.starts_with("LICENSE") || name == "README.md" {
                copy(&file.path(), &folder.join(name))?;
            }
        }
        Ok(folder)
    }

    fn zip(&self, folder: &Path, name: &str, members: &str) -> Result<PathBuf> {
        // zip adds to an archive that is already there, so it gets a new one.
        let (draft, path) = (self.staging.join(name), self.out.join(name));
        let mut zip = command(if cfg!(windows) { "tar -a -cf" } else { "zip -q -r -X" });
        zip.arg(&draft).arg(members).current_dir(folder).run()?;
        fs::rename(draft, &path).at(&path)?;
        Ok(path)
    }

    /// The binary, untouched by the settings of whoever makes the release.
    fn tabwire(&self) -> Command {
        let mut tabwire = Command::new(&self.binary);
        tabwire.env("TABWIRE_HOME", self.staging.join("state"));
        tabwire
    }

    fn print_into(&self, words: &[&str], path: &Path) -> Result {
        create_folder_of(path)?;
        self.tabwire().args(words).stdout(fs::File::create(path).at(path)?).run()
    }
}

fn create_folder_of(path: &Path) -> Result {
    fs::create_dir_all(path.parent().unwrap_or(path)).at(path)
}

fn copy(from: &Path, to: &Path) -> Result {
    create_folder_of(to)?;
    fs::copy(from, to).map(drop).at(from)
}
