//! Installing what a machine with only Rust and Node.js lacks. Each step is quick when it has nothing to do.

use crate::run::{Failure, Result, Run, command, root};
use std::env;
use std::path::Path;

pub const WASM: &str = "wasm32-unknown-unknown";

/// A file or a program, and the Debian package that has it.
type Need = (&'static str, &'static str);

const BROWSER: &[Need] = &[("chromium", "chromium")];
const FONTS: &[Need] = &[
    ("/usr/share/fonts/truetype/liberation", "fonts-liberation"),
    ("/usr/share/fonts/truetype/dejavu", "fonts-dejavu-core"),
];
const DISPLAY: &[Need] = &[("Xvfb", "xvfb")];
const ZIP: &[Need] = &[("zip", "zip")];
const TEST_TOOLS: &[Need] = &[
    ("unzip", "unzip"),
    ("script", "bsdutils"),
    ("ffmpeg", "ffmpeg"),
    ("xdotool", "xdotool"),
    ("/usr/lib/chromium/locales/de.pak", "chromium-l10n"),
];
/// With `php-cgi` and `dbconfig-no-thanks`, these bring no web server and set up no database.
const PHP_APPS: &[Need] = &[
    ("php", "php-cli"),
    ("php-cgi", "php-cgi"),
    ("/usr/share/doc/php-sqlite3", "php-sqlite3"),
    ("/usr/share/doc/dbconfig-no-thanks", "dbconfig-no-thanks"),
    ("/usr/share/doc/roundcube-sqlite3", "roundcube-sqlite3"),
    ("/usr/share/roundcube/index.php", "roundcube-core"),
    ("/usr/share/dokuwiki/doku.php", "dokuwiki"),
];

fn is_present(name: &str) -> bool {
    // Joining an absolute path leaves that path.
    env::split_paths(&env::var_os("PATH").unwrap_or_default()).any(|dir| dir.join(name).exists())
}

fn debian_packages(needs: &[&[Need]]) -> Result {
    let missing = needs.concat().into_iter().filter(|(name, _)| !is_present(name));
    let packages = missing.map(|(_, package)| package).collect::<Vec<_>>().join(" ");
    if packages.is_empty() {
        return Ok(());
    }
    let is_root = command("id -u").read().is_some_and(|id| id.trim() == "0");
    if !Path::new("/etc/debian_version").exists() || !(is_root || is_present("sudo")) {
        let advice =
            "Those are Debian's names: install them, or your system's like, and try again.";
        return Err(Failure::Missing { what: packages, advice: advice.to_owned() });
    }
    let sudo = if is_root { "" } else { "sudo" };
    let apt = format!("{sudo} env DEBIAN_FRONTEND=noninteractive apt-get -qq");
    command(&format!("{apt} update")).run()?;
    command(&format!("{apt} install --yes --no-install-recommends {packages}")).run()
}

/// Any browser that a managed launch can use. Elsewhere than on Linux, tabwire says what is missing.
pub fn any_browser() -> Result {
    let names = "chromium chromium-browser google-chrome google-chrome-stable";
    let found = env::var_os("TABWIRE_CHROME").is_some() || names.split(' ').any(is_present);
    if found || !cfg!(target_os = "linux") { Ok(()) } else { debian_packages(&[BROWSER, FONTS]) }
}

pub fn test_browser() -> Result {
    debian_packages(&[BROWSER, FONTS, DISPLAY])
}

pub fn test_tools() -> Result {
    debian_packages(&[BROWSER, FONTS, DISPLAY, ZIP, TEST_TOOLS])
}

pub fn php_apps() -> Result {
    debian_packages(&[PHP_APPS])
}

/// Installs a package of conda-forge into `folder`, unless that is there.
pub fn conda_package(package: &str, folder: &Path) -> Result {
    if folder.exists() {
        return Ok(());
    }
    if !is_present("micromamba") {
        let advice = format!("Install it, and try again: it fetches {package}.");
        return Err(Failure::Missing { what: "micromamba".to_owned(), advice });
    }
    let mut create = command("micromamba create --quiet --yes --channel conda-forge --prefix");
    create.arg(folder).arg(package).run()
}

/// macOS and Windows come with an archiver.
pub fn packing_tools() -> Result {
    if cfg!(target_os = "linux") { debian_packages(&[ZIP]) } else { Ok(()) }
}

pub fn rust_targets(targets: &[&str]) -> Result {
    for target in targets {
        let folder = command("rustc --print target-libdir --target").arg(target).read();
        if !folder.is_some_and(|folder| Path::new(folder.trim()).exists()) {
            command("rustup target add").arg(target).run()?;
        }
    }
    Ok(())
}

pub fn rust_linters() -> Result {
    for (tool, component) in [("cargo fmt", "rustfmt"), ("cargo clippy", "clippy")] {
        if command(tool).arg("--version").read().is_none() {
            command("rustup component add").arg(component).run()?;
        }
    }
    Ok(())
}

/// Installs what the folder's lock file names, unless that very lock file is installed already.
pub fn npm_packages(folder: &str) -> Result {
    if !is_present("npm") {
        let advice = "Install it from nodejs.org, since Debian's is too old, and try again.";
        return Err(Failure::Missing { what: "Node.js 26".to_owned(), advice: advice.to_owned() });
    }
    let folder = root().join(folder);
    let (lock, installed) =
        (folder.join("package-lock.json"), folder.join("node_modules/.installed-lock.json"));
    if std::fs::read(&installed).ok() != std::fs::read(&lock).ok() {
        command("npm ci --engine-strict --loglevel=error").current_dir(&folder).run()?;
        // Without the copy, the next run only installs again.
        std::fs::copy(lock, installed).ok();
    }
    Ok(())
}

/// Unpacks the wheels that `requirements` pins into `folder`, unless that is there. None is run.
pub fn python_files(requirements: &str, folder: &Path) -> Result {
    if folder.exists() {
        return Ok(());
    }
    debian_packages(&[&[("pip3", "python3-pip")]])?;
    let mut pip = command("pip3 install --quiet --no-deps --no-compile --only-binary :all:");
    pip.args(["--require-hashes", "--requirement", requirements, "--target"]).arg(folder).run()
}

pub fn widgets() -> Result {
    npm_packages("")?;
    command("node tests/widgets/build.mjs").run()
}
