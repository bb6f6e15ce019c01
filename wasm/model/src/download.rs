//! What a response's headers say about saving it: whether it is a download, and under what name.

use percent_encoding::percent_decode_str;

/// Text that Chrome saves rather than shows.
const SAVED_TEXT: &[&str] = &[
    "calendar",
    "comma-separated-values",
    "csv",
    "ofx",
    "qif",
    "rtf",
    "tab-separated-values",
    "tsv",
    "vcard",
    "x-csv",
    "x-vcard",
];

/// The `application/` types that Chrome shows, plays or looks into, by how they end.
const SHOWN: &[&str] = &["json", "xml", "script", "pdf", "ogg", "mpegurl", "unknown", "exchange"];

/// The type alone, in lower case: `text/csv`.
pub fn media_type(content_type: &str) -> String {
    content_type.split(';').next().unwrap_or_default().trim().to_ascii_lowercase()
}

/// Whether Chrome is sure to save a navigation's response. In doubt this says no, since a page
/// that is taken for a download would never be shown.
pub fn is_saved(media_type: &str, disposition: &str) -> bool {
    let manner = disposition.split(';').next().unwrap_or_default().trim();
    manner.eq_ignore_ascii_case("attachment")
        || match media_type.split_once('/') {
            Some(("application", kind)) => !SHOWN.iter().any(|end| kind.ends_with(end)),
            Some(("text", kind)) => SAVED_TEXT.contains(&kind),
            _ => false,
        }
}

/// The name that a download suggests: the server's, else the link's, else the URL's.
pub fn name(disposition: &str, from_link: &str, url: &str) -> String {
    let decoded = |text: &str| percent_decode_str(text).decode_utf8_lossy().into_owned();
    let extended = parameter(disposition, "filename*").and_then(|value| {
        let (charset, rest) = value.split_once('\'')?;
        let encoded = rest.split_once('\'')?.1;
        Some(if charset.eq_ignore_ascii_case("utf-8") {
            decoded(encoded)
        } else {
            percent_decode_str(encoded).map(char::from).collect()
        })
    });
    let path = url.split(['?', '#']).next().filter(|_| url.starts_with("http"));
    let candidates = [
        extended,
        parameter(disposition, "filename").map(|name| decoded(&name)),
        Some(from_link.to_owned()),
        path.and_then(|path| path.rsplit('/').next()).map(decoded),
    ];
    candidates.into_iter().flatten().find(|name| !name.is_empty()).unwrap_or("download".into())
}

/// A parameter's value, bare or quoted.
fn parameter(header: &str, wanted: &str) -> Option<String> {
    let (mut fields, mut is_quoted) = (vec![String::new()], false);
    let mut characters = header.chars();
    while let Some(character) = characters.next() {
        match character {
            '"' => is_quoted = !is_quoted,
            ';' if !is_quoted => fields.push(String::new()),
            '\\' if is_quoted => fields.last_mut()?.extend(characters.next()),
            other => fields.last_mut()?.push(other),
        }
    }
    let mut pairs = fields.iter().filter_map(|field| field.split_once('='));
    let (_, value) = pairs.find(|(key, _)| key.trim().eq_ignore_ascii_case(wanted))?;
    Some(value.trim().to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    #[test]
    fn pages_are_never_taken_for_downloads() {
        for shown in ["text/html", "application/xhtml+xml", "application/ld+json", "image/png", ""]
        {
            assert!(!is_saved(shown, "inline; filename=attachment"), "{shown}");
            assert!(is_saved(shown, "Attachment ; filename=a"), "{shown}");
        }
        assert!(is_saved(&media_type("Text/CSV; charset=utf-8"), ""));
        assert!(is_saved("application/zip", "inline"));
    }

    #[test]
    fn the_server_names_a_file_before_the_link_and_the_url_do() {
        let url = "https://shop.example/files/a%20b.zip?token=x/y";
        let both = "attachment; filename=plain.txt; FILENAME*=UTF-8''r%C3%A9sum%C3%A9.txt";
        assert_eq!(name(both, "link.txt", url), "résumé.txt");
        assert_eq!(name("attachment; filename*=iso-8859-1'fr'caf%E9", "", url), "café");
        assert_eq!(name("attachment; filename=\"\"", "link.txt", url), "link.txt");
        assert_eq!(name("attachment", "", url), "a b.zip");
        assert_eq!(name("", "", "data:text/plain,a/b"), "download");
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn a_quoted_name_comes_back_whole(file in r#"a[a ;="\\é]{0,12}z"#) {
            let quoted = file.replace('\\', r"\\").replace('"', "\\\"");
            let header = format!("attachment; size=1; filename=\"{quoted}\"; x=y");
            prop_assert_eq!(name(&header, "", ""), file);
        }
    }
}
