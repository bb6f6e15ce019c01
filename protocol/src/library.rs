//! Other people's scripts, which the CLI gets through npm on first use.

use std::fmt;

/// One file of one release of an npm package.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Library {
    pub package: &'static str,
    pub version: &'static str,
    /// The script's path in the package.
    pub script: &'static str,
    sha256: &'static str,
}

impl Library {
    pub const AXE: Self = Self {
        package: "axe-core",
        version: "4.14.2",
        script: "axe.min.js",
        sha256: "4f9b0b180ddb9182920e95d5ae9cf1c4d55b71b9ceacf1d1cf42b06b13de7e34",
    };
    pub const VITALS: Self = Self {
        package: "web-vitals",
        version: "6.2.3",
        script: "dist/web-vitals.iife.js",
        sha256: "1e5e9b9af6b8d71cfef508e5a869c53b4cf2bbccad8c9b5ac664c34e93f6151a",
    };

    /// Whether `source` is the pinned script. The engine asks too, since it runs a library where
    /// no client may run a script of its own.
    pub fn is(&self, source: &str) -> bool {
        let digest = hmac_sha256::Hash::hash(source.as_bytes());
        digest.map(|byte| format!("{byte:02x}")).concat() == self.sha256
    }
}

impl fmt::Display for Library {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}@{}", self.package, self.version)
    }
}
