//! Every action really happens, or says why not.

mod clicks;
mod dialogs;
mod fields;
mod gestures;
mod keys;
mod replies;
mod settling;
mod tabs;
mod unmarked;
mod widgets;
