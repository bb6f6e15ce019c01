//! How a page differs from a saved snapshot or picture of it.

use regex_lite::Regex;
use similar::{Algorithm, DiffTag, capture_diff_slices};
use tabwire_protocol::text;

const MOST_LINES: usize = 200;

/// The lines that are gone and new, or `None` if there are none. Refs and the tab's number differ
/// from one visit to the next, so they do not count.
pub fn snapshots(saved: &str, now: &str) -> Option<String> {
    let numbers = Regex::new(r"^t\d+ |(\[ref=|, ref=|\]\(@)e\d+").expect("a valid pattern");
    let lines = |text: &str| -> Vec<String> {
        text.lines().map(str::trim_end).filter(|line| !line.is_empty()).map(str::to_owned).collect()
    };
    let plain = |lines: &[String]| -> Vec<String> {
        lines.iter().map(|line| numbers.replace_all(line, "$1").into_owned()).collect()
    };
    let (saved, now) = (lines(saved), lines(now));
    let bare = |line: &str| line.trim_start().trim_start_matches("- ").to_owned();
    // An old ref may be another element's by now.
    let old_refs = Regex::new(r" \[ref=e\d+\]|, ref=e\d+|\(@e\d+\)").expect("a valid pattern");
    let mut changes = Vec::new();
    for change in capture_diff_slices(Algorithm::Patience, &plain(&saved), &plain(&now)) {
        if let (DiffTag::Delete | DiffTag::Insert | DiffTag::Replace, old, new) =
            change.as_tag_tuple()
        {
            let gone = saved[old].iter().map(|line| bare(&old_refs.replace_all(line, "")));
            changes.extend(gone.map(|line| format!("gone: {}", text::inline(&line, 1_000))));
            changes.extend(now[new].iter().map(|line| format!("+ {}", bare(line))));
        }
    }
    if changes.len() > MOST_LINES {
        let more = changes.split_off(MOST_LINES).len();
        changes.push(format!("… {more} more: narrow it with --selector"));
    }
    (!changes.is_empty()).then(|| changes.join("\n"))
}

/// Rows of red, green, blue and alpha.
pub struct Pixels {
    pub width: usize,
    pub height: usize,
    pub bytes: Vec<u8>,
}

impl Pixels {
    fn at(&self, x: usize, y: usize) -> Option<&[u8]> {
        (x < self.width && y < self.height).then(|| &self.bytes[4 * (y * self.width + x)..][..3])
    }
}

/// A pale copy of `now` with each differing pixel red, and what to say of it if there are any.
/// `threshold` is a share of the distance from black to white.
pub fn pictures(saved: &Pixels, now: &Pixels, threshold: f64) -> (Pixels, Option<String>) {
    let (width, height) = (saved.width.max(now.width), saved.height.max(now.height));
    let limit = (threshold * threshold * 3.0 * 255.0 * 255.0) as u32;
    let mut bytes = Vec::with_capacity(4 * width * height);
    let (mut count, mut left, mut top, mut right, mut bottom) = (0_usize, width, height, 0, 0);
    for (x, y) in (0..height).flat_map(|y| (0..width).map(move |x| (x, y))) {
        let distance =
            |a: &[u8], b: &[u8]| (0..3).map(|i| u32::from(a[i].abs_diff(b[i])).pow(2)).sum::<u32>();
        match (saved.at(x, y), now.at(x, y)) {
            (Some(a), Some(b)) if a == b || distance(a, b) <= limit => {
                let pale = 192 + b[1] / 4;
                bytes.extend([pale, pale, pale, 255]);
            }
            (None, None) => bytes.extend([255; 4]),
            _ => {
                bytes.extend([255, 0, 0, 255]);
                count += 1;
                (left, top, right, bottom) = (left.min(x), top.min(y), right.max(x + 1), y + 1);
            }
        }
    }
    let summary = (count > 0).then(|| {
        let share = 100.0 * count as f64 / (width * height) as f64;
        let mut text = format!(
            "{} ({share:.2}%) changed, within {}x{} at {left},{top}",
            text::count(count, "pixel"),
            right - left,
            bottom - top
        );
        if (saved.width, saved.height) != (now.width, now.height) {
            text += &format!(
                "; the size was {}x{} and is {}x{}",
                saved.width, saved.height, now.width, now.height
            );
        }
        text
    });
    (Pixels { width, height, bytes }, summary)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn refs_and_blank_lines_are_no_difference() {
        let saved = "t1 Shop\n\n- heading \"A\" [level=1, ref=e1] \n- button \"Pay\" [ref=e2]\n- [x](@e3)\n";
        let same =
            "t4 Shop\n- heading \"A\" [level=1, ref=e7]\n- button \"Pay\" [ref=e8]\n- [x](@e9)";
        assert_eq!(snapshots(saved, same), None);
        let changed = snapshots(saved, &same.replace("Pay", "Buy")).unwrap();
        assert_eq!(changed, "gone: button \"Pay\"\n+ button \"Buy\" [ref=e8]");
    }

    #[test]
    fn pixels_differ_past_the_threshold_or_the_edge() {
        let row = |greys: &[u8]| {
            let bytes = greys.iter().flat_map(|grey| [*grey, *grey, *grey, 255]).collect();
            Pixels { width: greys.len(), height: 1, bytes }
        };
        assert_eq!(pictures(&row(&[0, 0]), &row(&[0, 25]), 0.1).1, None);
        let (picture, summary) = pictures(&row(&[0, 0, 0]), &row(&[0, 26, 0, 0]), 0.1);
        assert_eq!(
            summary.unwrap(),
            "2 pixels (50.00%) changed, within 3x1 at 1,0; the size was 3x1 and is 4x1"
        );
        assert_eq!(picture.bytes[4..8], [255, 0, 0, 255]);
    }
}
