//! The phones and tablets that `set device` knows.

use crate::overrides::Screen;
use tabwire_protocol::{Code, Error, Result, text};

const IPHONE: &str = "Mozilla/5.0 (iPhone; CPU iPhone OS 18_0 like Mac OS X) AppleWebKit/605.1.15 \
                      (KHTML, like Gecko) Version/18.0 Mobile/15E148 Safari/604.1";
const IPAD: &str = "Mozilla/5.0 (iPad; CPU OS 18_0 like Mac OS X) AppleWebKit/605.1.15 \
                    (KHTML, like Gecko) Version/18.0 Mobile/15E148 Safari/604.1";
const ANDROID: &str = "Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 \
                       (KHTML, like Gecko) Chrome/140.0.0.0 Mobile Safari/537.36";

/// The whole screen in CSS pixels, its scale, and the user agent.
const DEVICES: &[(&str, u32, u32, f64, &str)] = &[
    ("iPhone SE", 375, 667, 2.0, IPHONE),
    ("iPhone 12", 390, 844, 3.0, IPHONE),
    ("iPhone 13", 390, 844, 3.0, IPHONE),
    ("iPhone 14", 390, 844, 3.0, IPHONE),
    ("iPhone 15", 393, 852, 3.0, IPHONE),
    ("iPhone 16", 393, 852, 3.0, IPHONE),
    ("iPhone 16 Pro", 402, 874, 3.0, IPHONE),
    ("iPhone 17", 402, 874, 3.0, IPHONE),
    ("iPad", 820, 1180, 2.0, IPAD),
    ("iPad Pro", 1024, 1366, 2.0, IPAD),
    ("Pixel 5", 393, 851, 2.75, ANDROID),
    ("Pixel 7", 412, 915, 2.625, ANDROID),
    ("Pixel 9", 412, 923, 2.625, ANDROID),
    ("Galaxy S25", 360, 780, 3.0, ANDROID),
];

/// A device's screen and user agent, by its name in any case and spacing.
pub fn named(typed: &str) -> Result<(Screen, &'static str)> {
    let plain = |name: &str| name.replace([' ', '-', '_'], "").to_lowercase();
    let found = DEVICES.iter().find(|device| plain(device.0) == plain(typed));
    let &(_, width, height, scale, agent) = found.ok_or_else(|| {
        let names: Vec<_> = DEVICES.iter().map(|device| device.0).collect();
        let hint = format!("Use `set viewport`, or one of: {}.", names.join(", "));
        Error::new(Code::Usage, format!("no device is named {:?}", text::shorten(typed, 60)), hint)
    })?;
    Ok((Screen { width, height, scale, is_mobile: true }, agent))
}
