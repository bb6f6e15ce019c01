//! The command table. Each module is one heading of the help.

pub mod navigation;
pub mod sessions;

crate::definition::command_groups! {
    navigation::Navigation,
    sessions::Sessions,
}
