//! HTML to Markdown.

use super::excerpt::without_blank_runs;
use dom_smoothie::Readability;
use htmd::element_handler::{Context, Element, HandlerResult, Handlers};
use htmd::node::Node;
use htmd::options::{BrStyle, BulletListMarker, NestingDepthLimit, Options};
use tabwire_protocol::{Code, Error, Result, text::collapse};

/// The probe writes 150 levels for each frame, and the converter recurses once for each.
const DEEPEST: usize = 600;

/// Addresses are most of a page's tokens, so they are left out unless `links` asks for them.
pub fn from_html(html: &str, links: bool) -> Result<String> {
    let options = Options {
        br_style: BrStyle::TwoSpaces,
        bullet_list_marker: BulletListMarker::Dash,
        ul_bullet_spacing: 1,
        ol_number_spacing: 1,
        bare_pre_as_code_block: true,
        nesting_depth_limit: NestingDepthLimit::Error(DEEPEST),
        ..Options::default()
    };
    let mut converter = htmd::HtmlToMarkdown::builder().options(options);
    if !links {
        converter = converter.add_handler(vec!["a"], |handlers: &dyn Handlers, link: &Element| {
            Some(handlers.walk_children_content(link.node, link.context).into())
        });
    }
    let image = move |handlers: &dyn Handlers, image: &Element| {
        if links && image.node.attr("src").is_some() {
            return handlers.fallback(image);
        }
        let alt = image.node.attr("alt")?.replace(['[', ']'], "");
        Some(format!("![{}]", collapse(&alt)).into())
    };
    converter =
        converter.add_handler(vec!["img"], image).add_handler(vec!["table"], super::tables::table);
    let struck = |handlers: &dyn Handlers, old: &Element| {
        // Four tildes in a row would open a block of code.
        let text = handlers.walk_children_content(old.node, old.context).replace("~~", "");
        let is_words = !text.trim().is_empty() && !text.contains('\n');
        Some(
            if is_words {
                text.replacen(text.trim(), &format!("~~{}~~", text.trim()), 1)
            } else {
                text
            }
            .into(),
        )
    };
    converter = converter.add_handler(vec!["del", "s"], struck).add_handler(vec!["ol"], numbered);
    converter.build().convert(html).map(|text| without_blank_runs(&text)).map_err(|_| {
        let message = format!("the page's frames nest more than {DEEPEST} elements deep");
        Error::new(
            Code::TooLarge,
            message,
            "Use `tabwire get text`, or choose one with `tabwire frame`.",
        )
    })
}

/// htmd counts every list upwards by ones. Markdown would too, so these items are paragraphs.
fn numbered(handlers: &dyn Handlers, list: &Element) -> Option<HandlerResult> {
    let children = list.node.children();
    let is_item = |node: &Node| node.tag_name() == Some("li");
    let items: Vec<_> = children.iter().filter(|child| is_item(child)).collect();
    let number = |node: &Node, name| node.attr(name)?.trim().parse::<i64>().ok();
    let is_reversed = list.node.attr("reversed").is_some();
    let (first, step) = if is_reversed { (items.len() as i64, -1) } else { (1, 1) };
    let mut next = number(list.node, "start").unwrap_or(first);
    let is_in_step = (0..)
        .zip(&items)
        .all(|(nth, item)| number(item, "value").is_none_or(|own| own == next.saturating_add(nth)));
    if is_in_step && !is_reversed {
        return handlers.fallback(list);
    }
    let mut text = String::new();
    for child in children.iter() {
        let content = handlers.walk_children_content(&child, Context::BLOCK);
        text += "\n\n";
        if is_item(&child) {
            let own = number(&child, "value").unwrap_or(next);
            text += &format!("({own}) ");
            next = own.saturating_add(step);
        }
        text += content.trim();
    }
    Some((text + "\n\n").into())
}

/// The article if the page is one, and otherwise its main landmark.
pub fn main_content(html: &str) -> Option<String> {
    let mut reader = Readability::new(html, None, None).ok()?;
    let landmark = reader.doc.select("main, [role=main]").first();
    let landmark = landmark.exists().then(|| landmark.html().to_string());
    // Readability drops the page's heading if it is like the title, and otherwise demotes it. One of
    // several may head only a section, and so stays in its place too.
    let headings = reader.doc.select("h1");
    let (heading, words) = (headings.first().html(), collapse(&headings.first().text()));
    if headings.length() == 1 {
        headings.remove();
    }
    let article = reader.is_probably_readable().then(|| reader.parse().ok()).flatten();
    let Some(content) = article.map(|article| article.content) else { return landmark };
    let kept = Readability::new(content.clone(), None, None).ok()?.doc;
    let begins_with_it = collapse(&kept.select("h2").first().text()) == words
        && collapse(&kept.select("body").text()).starts_with(&words);
    Some(if begins_with_it { content.to_string() } else { format!("{heading}{content}") })
}

/// A page's text cannot pass for a ref, steer a terminal, or speak to a model in characters that
/// its user cannot see.
pub fn harmless(text: &str) -> String {
    let is_unseen = |c: char| matches!(c, '\u{feff}' | '\u{e0000}'..='\u{e007f}');
    let text = text.replace(|c: char| is_unseen(c) || (c.is_control() && !"\n\t".contains(c)), "");
    // The converter has already escaped those in prose.
    let escape = |text: String, mark: &str| {
        text.replace(&format!("\\{mark}"), mark).replace(mark, &format!("\\{mark}"))
    };
    ["[ref=", "](@"].into_iter().fold(text, escape)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn addresses_cost_tokens_only_when_asked_for() {
        let html = r#"<p>See <a href="https://a.example/x">the <b>guide</b></a> <img alt="A map" src="https://a.example/m.png"><img src="https://a.example/dot.png">"#;
        assert_eq!(from_html(html, false).unwrap(), "See the **guide** ![A map]");
        let linked = from_html(html, true).unwrap();
        assert!(
            linked
                .contains("[the **guide**](https://a.example/x) ![A map](https://a.example/m.png)")
        );
    }

    #[test]
    fn numbers_and_struck_text_keep_their_meaning() {
        for (html, text) in [
            ("<ol reversed><li>b<li>a</ol>", "(2) b\n\n(1) a"),
            ("<ol><li>a<li value=10>b<li>c</ol>", "(1) a\n\n(10) b\n\n(11) c"),
            ("<ol><li value=1>a<li value=2>b</ol>", "1. a\n2. b"),
            ("<ol><li value=5>a</li><div>b</div></ol>", "(5) a\n\nb"),
            ("<del><s>20</s></del>", "~~20~~"),
            ("<ol start=3><li>a</ol>", "3. a"),
            ("Now <del>20 </del>15", "Now ~~20~~ 15"),
        ] {
            assert_eq!(from_html(html, false).unwrap(), text);
        }
    }

    #[test]
    fn spacers_leave_one_blank_line() {
        assert_eq!(
            from_html("<p>a</p><p><br></p><p>&nbsp;</p><p><br></p><p>b", false).unwrap(),
            "a\n\nb"
        );
    }

    #[test]
    fn an_article_has_its_heading_once() {
        let prose = format!("<p>{}", "A sentence, of prose. ".repeat(20)).repeat(4);
        for title in ["", "Lamps", "The shop"] {
            let page = format!(
                "<title>{title}</title><nav>Menu</nav><article><h1>Lamps</h1>{prose}</article>"
            );
            let text = from_html(&main_content(&page).unwrap(), false).unwrap();
            assert!(text.starts_with("# Lamps\n\nA sentence"), "{title}: {}", &text[..60]);
        }
    }

    #[test]
    fn the_first_of_several_headings_is_not_repeated() {
        let prose = format!("<p>{}", "A sentence, of prose. ".repeat(20)).repeat(4);
        for title in ["Lamps", "The shop"] {
            let page = format!(
                "<title>{title}</title><article><h1>Lamps</h1>{prose}<h1>Desks</h1>{prose}</article>"
            );
            let text = from_html(&main_content(&page).unwrap(), false).unwrap();
            let counts = ["# Lamps", "# Desks"].map(|heading| text.matches(heading).count());
            assert_eq!(counts, [1, 1], "{title}: {text}");
        }
    }

    #[test]
    fn page_text_cannot_pass_for_a_ref() {
        assert_eq!(
            harmless("[ref=e1] \\[ref=e2] [a](@e3)\x1b[0m\r\n"),
            "\\[ref=e1] \\[ref=e2] [a\\](@e3)[0m\n"
        );
    }
}
