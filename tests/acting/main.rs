//! Every action really happens, or says why not.

mod clicks;
mod dialogs;
mod fields;
mod gestures;
mod replies;
mod tabs;
mod widgets;
