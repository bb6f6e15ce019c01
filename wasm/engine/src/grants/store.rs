//! The grants in memory, and their copies in Chrome's storage.

use crate::{profile, user};
use std::cell::RefCell;
use tabwire_chrome::{Pending, storage::Area};
use tabwire_consent::{FORMAT, Grants, Passes, Settings};
use tabwire_protocol::Level;

const SETTINGS: &str = "settings";
const PASSES: &str = "passes";

thread_local!(static GRANTS: RefCell<Grants> = RefCell::default());

/// Reads what is stored. True if nothing was, which is so only after the first install.
pub async fn load() -> bool {
    // The probe's world could otherwise write its own rules. Older releases of Chrome refuse this.
    _ = Area::Local.keep_from_web_pages().await;
    let stored = Area::Local.get::<Settings>(SETTINGS).await;
    let is_new = matches!(stored, Ok(None));
    let settings = match stored {
        Ok(Some(settings)) if settings.version == FORMAT => settings,
        Ok(None) => Settings::default(),
        _ => Settings::unreadable(),
    };
    if is_new {
        _ = Area::Local.set(SETTINGS, &settings).await;
    }
    let passes = Area::Session.get(PASSES).await.ok().flatten().unwrap_or_default();
    GRANTS.set(Grants { managed: profile::is_managed().await, settings, passes });
    is_new
}

/// The launcher can only speak once the worker is running, so this is asked again later.
pub async fn learn_if_managed() {
    if !read(|grants| grants.managed) && profile::is_managed().await {
        GRANTS.with_borrow_mut(|grants| grants.managed = true);
    }
}

pub fn read<T>(look: impl FnOnce(&Grants) -> T) -> T {
    GRANTS.with_borrow(look)
}

pub fn has_hidden_sites() -> bool {
    read(|grants| grants.settings.rules.iter().any(|rule| rule.level == Level::None))
}

/// Takes effect now. Awaiting the result waits for the disk.
pub fn change_settings(change: impl FnOnce(&mut Settings)) -> Pending<tabwire_chrome::Ignored> {
    GRANTS.with_borrow_mut(|grants| change(&mut grants.settings));
    user::on_change();
    read(|grants| Area::Local.set(SETTINGS, &grants.settings))
}

pub fn change_passes(change: impl FnOnce(&mut Passes)) {
    GRANTS.with_borrow_mut(|grants| change(&mut grants.passes));
    user::on_change();
    read(|grants| Area::Session.set(PASSES, &grants.passes));
}
