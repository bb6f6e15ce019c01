//! Uploads and downloads, and the browser's own dialogs that would stop a page unseen.

mod blobs;
mod browser;
mod chooser;
mod claims;
mod download;
mod ledger;
mod notices;
mod responses;
mod upload;

pub use browser::{becomes_download, on_download_begun};
pub use chooser::on_chooser_opened;
pub use claims::{Hold, TabFiles, claim, on_shown};
pub use download::{holds_up_page, let_downloads_arrive, wait_for_download};
pub use ledger::Ledger;
pub use notices::{Called, on_notice, target_setup, watch_prompts};
pub use responses::offer_response;
