//! Boxes and scroll positions, in CSS pixels.

use serde::{Deserialize, Serialize};

/// A box, measured from the top left of the tab's viewport.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Bounds {
    pub x: i32,
    pub y: i32,
    pub width: i32,
    pub height: i32,
}

impl Bounds {
    pub fn right(self) -> i32 {
        self.x.saturating_add(self.width)
    }

    pub fn bottom(self) -> i32 {
        self.y.saturating_add(self.height)
    }

    pub fn area(self) -> i64 {
        i64::from(self.width) * i64::from(self.height)
    }

    pub(crate) fn shared_area(self, other: Self) -> i64 {
        let width = i64::from(self.right().min(other.right())) - i64::from(self.x.max(other.x));
        let height = i64::from(self.bottom().min(other.bottom())) - i64::from(self.y.max(other.y));
        width.max(0) * height.max(0)
    }
}

/// Where a node is, relative to what the user would see.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Place {
    Above,
    OnScreen,
    /// Below the screen, or beside it.
    Beyond,
}

/// How far a pane can still scroll in each direction.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Scroll {
    pub up: i32,
    pub down: i32,
    pub left: i32,
    pub right: i32,
}
