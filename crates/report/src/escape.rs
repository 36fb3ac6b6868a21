//! Keeps text from being read as markup.

/// Replaces line breaks, and characters that XML forbids or a terminal would act on, with spaces.
pub(crate) fn one_line(text: &str) -> String {
    text.replace(|c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'), " ")
}

/// Escapes text within a Markdown line. Only what could be markup gets a backslash, so that
/// `thylakoid_lumen` and `p < 0.05` read well in a terminal.
pub(crate) fn inline(text: &str) -> String {
    let chars: Vec<char> = one_line(text).trim().chars().collect();
    let mut escaped = String::new();
    for (i, &c) in chars.iter().enumerate() {
        let before = if i > 0 { chars[i - 1] } else { ' ' };
        let after = chars.get(i + 1).copied().unwrap_or(' ');
        let is_markup = match c {
            '\\' | '`' | '*' | '|' | '~' | '$' | '#' | '[' | ']' => true,
            '_' => !(before.is_alphanumeric() && after.is_alphanumeric()),
            '<' | '&' => after != ' ',
            _ => false,
        };
        if is_markup {
            escaped.push('\\');
        }
        escaped.push(c);
    }
    escaped
}

/// Escapes a paragraph, whose first characters could also open a list or a quotation.
pub(crate) fn paragraph(text: &str) -> String {
    let mut escaped = inline(text);
    let rest = escaped.trim_start_matches(|c: char| c.is_ascii_digit());
    let digits = escaped.len() - rest.len();
    let opens_block = match digits {
        0 => rest.starts_with(['-', '+', '>']),
        _ => matches!(rest.split(' ').next(), Some("." | ")")),
    };
    if opens_block {
        escaped.insert(digits, '\\');
    }
    escaped
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};
    use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { cases: 4000, rng_seed: RngSeed::Fixed(1), ..Default::default() })]
        #[test]
        fn a_markdown_parser_reads_back_plain_text(text in "[ -/:-@\\[-`{-~a1é\n]{0,9}") {
            let mut read = String::new();
            for event in Parser::new_ext(&paragraph(&text), Options::ENABLE_STRIKETHROUGH) {
                match event {
                    Event::Text(part) => read.push_str(&part),
                    Event::Start(Tag::Paragraph) | Event::End(TagEnd::Paragraph) => {}
                    markup => prop_assert!(false, "{markup:?}"),
                }
            }
            prop_assert_eq!(read, one_line(&text).trim().to_owned());
        }
    }

    #[test]
    fn leaves_ordinary_text_alone() {
        let text = "0.5 of thylakoid_lumen (p < 0.05), Sec & Tat";
        assert_eq!(paragraph(text), text);
    }
}
