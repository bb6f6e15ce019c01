//! What `:expr()` holds: comparisons of an element's size and place. It is data, never script.

use serde::Serialize;

/// What to do about an `:expr()` that is not understood.
pub const EXPR_HINT: &str = ":expr() compares width, height, area, left, top, right or bottom with \
    a number or each other, joined by `and` and `or`: img:expr(width > 400 and top < 900).";

/// It holds if all the comparisons of any one list do.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Condition(Vec<Vec<Comparison>>);

#[derive(Debug, Clone, PartialEq, Serialize)]
struct Comparison {
    sides: [Side; 2],
    /// Whether it holds when the first side is less than, equal to, and more than the second.
    holds: [bool; 3],
}

#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(untagged)]
enum Side {
    Pixels(f64),
    Measure(&'static str),
}

const MEASURES: [&str; 7] = ["width", "height", "area", "left", "top", "right", "bottom"];

/// The longer signs come first.
const SIGNS: [(&str, [bool; 3]); 7] = [
    (">=", [false, true, true]),
    ("<=", [true, true, false]),
    ("==", [false, true, false]),
    ("!=", [true, false, true]),
    (">", [false, false, true]),
    ("<", [true, false, false]),
    ("=", [false, true, false]),
];

impl Condition {
    pub fn parse(text: &str) -> Option<Self> {
        let text = crate::text::collapse(text).to_ascii_lowercase();
        let text = text.replace(" and ", "&&").replace(" or ", "||");
        let all_of = |part: &str| part.split("&&").map(Comparison::parse).collect();
        text.split("||").map(all_of).collect::<Option<_>>().map(Self)
    }
}

impl Comparison {
    fn parse(text: &str) -> Option<Self> {
        let ((first, second), holds) =
            SIGNS.iter().find_map(|(sign, holds)| Some((text.split_once(sign)?, *holds)))?;
        Some(Self { sides: [Side::parse(first)?, Side::parse(second)?], holds })
    }
}

impl Side {
    fn parse(text: &str) -> Option<Self> {
        let word = match text.trim() {
            "x" => "left",
            "y" => "top",
            word => word,
        };
        let pixels = word.trim_suffix("px").parse().ok();
        let measure = MEASURES.into_iter().find(|measure| *measure == word).map(Self::Measure);
        measure.or(pixels.filter(|pixels: &f64| pixels.is_finite()).map(Self::Pixels))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn and_binds_before_or() {
        let parsed = Condition::parse("WIDTH>=400px and y < -1.5 || width != height").unwrap();
        assert_eq!(
            serde_json::to_string(&parsed).unwrap(),
            r#"[[{"sides":["width",400.0],"holds":[false,true,true]},{"sides":["top",-1.5],"holds":[true,false,false]}],[{"sides":["width","height"],"holds":[true,false,true]}]]"#
        );
    }

    #[test]
    fn anything_else_is_refused() {
        for text in ["", "width", "width > nan", "1 < top < 9", "id == 1", "top > 1 &&", "f() > 1"]
        {
            assert_eq!(Condition::parse(text), None, "{text}");
        }
    }
}
