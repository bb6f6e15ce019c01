//! Which browser profile this is.

use serde::{Deserialize, Serialize};
use tabwire_chrome::{Result, runtime, storage::Area};
use tabwire_protocol::{PROTOCOL, VERSION, link::Hello};

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Profile {
    /// The version of this stored format.
    version: u32,
    /// Belongs to the installation, so that two signed-out profiles are still two.
    id: String,
    pub name: String,
}

impl Profile {
    const KEY: &str = "profile";

    pub async fn load() -> Result<Self> {
        if let Some(profile) = Area::Local.get(Self::KEY).await? {
            return Ok(profile);
        }
        let id = format!("{:08x}{:08x}", random(), random());
        let profile =
            Self { version: 1, name: format!("{}-{}", brand(&runtime::brands()), &id[..4]), id };
        profile.save().await?;
        Ok(profile)
    }

    pub async fn save(&self) -> Result<()> {
        Area::Local.set(Self::KEY, self).await.map(drop)
    }

    pub fn hello(&self) -> Hello {
        let (profile, name) = (self.id.clone(), self.name.clone());
        Hello { protocol: PROTOCOL, version: VERSION.to_owned(), profile, name }
    }
}

/// "chrome", "edge", "brave". Each also claims to be Chromium, and a made-up "Not A Brand".
fn brand(brands: &[String]) -> String {
    let own = brands.iter().find(|name| *name != "Chromium" && !name.contains("Brand"));
    own.and_then(|name| name.split(' ').next_back()).unwrap_or("chromium").to_lowercase()
}

/// Good for telling things apart, not for secrets.
pub fn random() -> u32 {
    (js_sys::Math::random() * f64::from(u32::MAX)) as u32
}

/// Whether tabwire launched this browser. Only the launcher can say so, over its debugging pipe.
pub async fn is_managed() -> bool {
    matches!(Area::Session.get("managed").await, Ok(Some(true)))
}

/// Whether the browser runs on macOS, whose shortcuts differ. The CLI may be on another system.
pub fn is_mac() -> bool {
    thread_local!(static IS_MAC: bool = runtime::user_agent().contains("Macintosh"));
    IS_MAC.with(|is_mac| *is_mac)
}
