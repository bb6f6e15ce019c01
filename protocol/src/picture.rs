//! The reply to `screenshot`.

use crate::Output;
use serde::{Deserialize, Serialize};
use std::fmt;

/// A picture's size, and how its pixels map to those of `click X,Y`: `x = left + pixel / scale`.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Picture {
    pub width: u32,
    pub height: u32,
    /// Pixels of the picture for each CSS pixel.
    pub scale: f64,
    /// Where its corner is in the viewport.
    pub left: f64,
    pub top: f64,
    /// The line of each control that is labelled in it.
    pub labels: Vec<String>,
}

impl Output for Picture {}

impl fmt::Display for Picture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { width, height, scale, left, top, labels } = self;
        let term = |axis: &str, offset: f64| {
            let scaled = if *scale == 1.0 { axis.to_owned() } else { format!("{axis}/{scale}") };
            if offset.round() == 0.0 { scaled } else { format!("{scaled}{:+}", offset.round()) }
        };
        let (x, y) = (term("X", *left), term("Y", *top));
        write!(f, "{width}x{height}, scale {scale}: pixel X,Y is click {x},{y}")?;
        labels.iter().try_for_each(|line| write!(f, "\n- {line}"))
    }
}
