//! The command table. Each module is one heading of the help.

pub mod audits;
pub mod crawling;
pub mod emulation;
pub mod fields;
pub mod files;
pub mod flows;
pub mod harvesting;
pub mod inspecting;
pub mod logs;
pub mod navigation;
pub mod network;
pub mod pointer;
pub mod reading;
pub mod scripting;
pub mod sessions;
pub mod storage;
pub mod tabs;
pub mod user;
pub mod waiting;
pub mod webmcp;

crate::definition::command_groups! {
    navigation::Navigation,
    reading::Reading,
    inspecting::Inspecting,
    pointer::Pointer,
    fields::Fields,
    files::Files,
    waiting::Waiting,
    tabs::Tabs,
    scripting::Scripting,
    user::User,
    logs::Logs,
    network::Networking,
    storage::SiteData,
    emulation::Emulation,
    audits::Audits,
    sessions::Sessions,
    flows::Flows,
}
