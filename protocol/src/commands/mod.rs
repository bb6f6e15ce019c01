//! The command table. Each module is one heading of the help.

pub mod inspecting;
pub mod navigation;
pub mod sessions;

crate::definition::command_groups! {
    navigation::Navigation,
    inspecting::Inspecting,
    sessions::Sessions,
}
