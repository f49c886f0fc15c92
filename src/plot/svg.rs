//! The few SVG elements that this module's plots and `dabiao map --svg` share, as text.
//!
//! The `svg` crate would not replace these functions. Its version 0.18 passes control characters
//! through, which no XML parser accepts, and prints an `f64` to 16 digits, so the escaping and the
//! rounding would both stay here.

/// A whole picture on white, under its title. `corner` is its top left, in the `body`'s
/// coordinates.
pub(crate) fn document(title: &str, corner: [i32; 2], size: [usize; 2], body: &str) -> String {
    let (title, [x, y], [width, height]) = (escaped(title), corner, size);
    format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="{x} {y} {width} {height}" font-family="sans-serif" font-size="12">
<title>{title}</title>
<rect x="{x}" y="{y}" width="{width}" height="{height}" fill="#fff"/>
<text y="{}" font-size="15">{title}</text>
{body}</svg>
"##,
        y + 28
    )
}

/// Which part of a text lies at its place.
#[derive(Clone, Copy)]
pub(crate) enum Anchor {
    Start,
    Middle,
    End,
}

pub(crate) fn text([x, y]: [f64; 2], anchor: Anchor, words: &str) -> String {
    let anchor: &str = match anchor {
        Anchor::Start => "",
        Anchor::Middle => " text-anchor=\"middle\"",
        Anchor::End => " text-anchor=\"end\"",
    };
    format!("<text x=\"{x:.0}\" y=\"{y:.0}\"{anchor}>{}</text>\n", escaped(words))
}

/// Text that is centred on its place, and reads from the bottom up.
pub(crate) fn vertical_text([x, y]: [f64; 2], words: &str) -> String {
    format!(
        "<text transform=\"translate({x:.0} {y:.0}) rotate(-90)\" text-anchor=\"middle\">{}</text>\n",
        escaped(words)
    )
}

/// Escapes the content of an element. XML cannot hold most control characters, so they are
/// replaced.
pub(crate) fn escaped(words: &str) -> String {
    let escape = |character: char| match character {
        '&' => "&amp;".to_owned(),
        '<' => "&lt;".to_owned(),
        '>' => "&gt;".to_owned(),
        '\0'..' ' | '\u{fffe}' | '\u{ffff}' => char::REPLACEMENT_CHARACTER.to_string(),
        _ => character.to_string(),
    };
    words.chars().map(escape).collect()
}

#[test]
fn text_cannot_break_out_of_its_element() {
    let element = text([1.0, 2.0], Anchor::Start, "</text>&\u{1b}");
    assert_eq!(element, "<text x=\"1\" y=\"2\">&lt;/text&gt;&amp;\u{fffd}</text>\n");
}
