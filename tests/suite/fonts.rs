//! Fonts through `dabiao-gen pack`: BDF as it is really saved, TrueType, `--chars` and `--plot`.

use std::fs;

use crate::support::project::Project;

/// Prints a glyph's advance and each inked pixel, as its place from the pen and its level.
const INK: &str = "(lambda g: g and (g.advance, [(g.x_offset + x, g.y_offset + g.height - 1 - y, level) \
    for y in range(g.height) for x in range(g.width) \
    if (level := g.pixels[y * ((g.width * t_DEPTH + 7) // 8) + x * t_DEPTH // 8] << x * t_DEPTH % 8 >> 8 - t_DEPTH & 2 ** t_DEPTH - 1)]))";

const FONT: &str = "\
STARTFONT 2.1
FONT small
SIZE 8 72 72
FONTBOUNDINGBOX 3 4 0 -1
CHARS 2
STARTCHAR A
ENCODING 65
DWIDTH 4 0
BBX 3 2 -1 5
BITMAP
A0
40
ENDCHAR
STARTCHAR other
ENCODING 193
DWIDTH 2 0
BBX 1 1 0 0
BITMAP
80
ENDCHAR
ENDFONT
";

fn ink(project: &Project, arguments: &str, code_point: u32) -> String {
    project.evaluate(arguments, &format!("{INK}(t_get({code_point}))"))
}

fn edited(from: &str, to: &str) -> Project {
    assert!(FONT.contains(from));
    Project::with("f.bdf", &FONT.replacen(from, to, 1))
}

#[test]
fn a_font_gives_its_ink_its_advances_and_its_lines() {
    let project = Project::with("f.bdf", FONT);
    assert_eq!(ink(&project, "f.bdf", 65), "(4, [(-1, 6, 1), (1, 6, 1), (0, 5, 1)])");
    assert_eq!(ink(&project, "f.bdf", 66), "None");
    assert_eq!(project.evaluate("f.bdf", "t_ASCENT, t_DESCENT, t_DEPTH"), "3 1 1");
    let stated =
        edited("CHARS", "STARTPROPERTIES 2\nFONT_ASCENT 7\nFONT_DESCENT 2\nENDPROPERTIES\nCHARS");
    assert_eq!(stated.evaluate("f.bdf", "t_ASCENT, t_DESCENT"), "7 2");
    for grey in ["SIZE 8 72 72 2", "SIZE 8 72 72\nBITS_PER_PIXEL 2"] {
        assert_eq!(
            ink(&edited("SIZE 8 72 72", grey), "f.bdf", 65),
            "(4, [(-1, 6, 2), (0, 6, 2), (-1, 5, 1)])"
        );
    }
}

#[test]
fn a_font_as_it_is_really_saved_gives_the_same_file() {
    let clean: String = Project::with("f.bdf", FONT).pack("f.bdf").ok();
    let utf16: Vec<u8> =
        "\u{feff}".encode_utf16().chain(FONT.encode_utf16()).flat_map(u16::to_le_bytes).collect();
    let saved: [Vec<u8>; 10] = [
        FONT.replace('\n', "\r\n").into(),
        FONT.replace('\n', " \n\n\t").into(),
        FONT.to_lowercase().into(),
        format!("\u{feff}A title\nCOMMENT first\n{}", FONT.trim_end()).into(),
        [b"COMMENT \xa9 1990\n", FONT.as_bytes()].concat(),
        utf16,
        FONT.replace("A0\n40", "BF00\n4000").into(),
        FONT.replace("BBX 1 1 0 0\nBITMAP\n80", "BBX 8 2 -1 0\nBITMAP\n00\n40").into(),
        FONT.replace("DWIDTH 4 0\n", "").replace("CHARS", "DWIDTH 4 0\nCHARS").into(),
        FONT.replace(
            "ENDFONT",
            "STARTCHAR x\nENCODING -1\nDWIDTH 1 0\nBBX 0 0 0 0\nBITMAP\nENDCHAR\nENDFONT",
        )
        .into(),
    ];
    for (number, bytes) in saved.iter().enumerate() {
        assert_eq!(Project::empty().and("f.bdf", bytes).pack("f.bdf").ok(), clean, "{number}");
    }
}

#[test]
fn the_codes_of_a_national_set_become_code_points() {
    let with = |registry: &str, encoding: &str, code: &str| {
        let properties =
            format!("CHARSET_REGISTRY \"{registry}\"\nCHARSET_ENCODING \"{encoding}\"\nCHARS");
        Project::with("f.bdf", &FONT.replace("CHARS", &properties).replace("193", code))
    };
    let sets = [
        ("ISO10646", "1", "193", 'Á'),
        ("ISO8859", "1", "128", '\u{80}'),
        ("KOI8", "R", "193", 'а'),
        ("iso8859", "2", "163", 'Ł'),
        ("Microsoft", "CP1251", "193", 'Б'),
        ("GB2312.1980", "0", "22096", '中'),
        ("JISX0208.1983", "0", "9250", 'あ'),
    ];
    for (registry, encoding, code, character) in sets {
        assert_eq!(
            ink(&with(registry, encoding, code), "f.bdf", character.into()),
            "(2, [(0, 0, 1)])",
            "{registry}"
        );
    }
    with("Adobe", "FontSpecific", "193").pack("f.bdf").ok_with_note("the font's own codes");
}

#[test]
fn a_damaged_font_is_refused_with_its_line() {
    let damages = [
        ("A0\n", "", "line 6: this glyph has 1 rows, but its BBX says 2"),
        ("A0\n", "G0\n", "line 11: a row of a bitmap"),
        ("BBX 3 2", "BBX 9 2", "line 11: this row is too short"),
        ("BBX 3 2", "BBX 300 2", "line 6: this glyph is 300 by 2 pixels"),
        ("BBX 3 2", "BBX -3 2", "line 6: this glyph is -3 by 2 pixels"),
        ("-1 5", "-1 99999", "beyond the limit of 4096"),
        ("-1 5", "-1", "line 9: BBX takes 4 whole numbers"),
        ("DWIDTH 4 0\n", "", "line 6: this glyph has no DWIDTH"),
        ("ENDCHAR\n", "", "line 6: this glyph has no ENDCHAR"),
        ("STARTCHAR other\n", "", "line 14: `ENCODING` stands outside any glyph"),
        ("193", "65", "line 14: U+0041 (A) has another glyph on line 6"),
        ("193", "2000000", "line 14: this glyph's code is beyond"),
        ("72 72", "72 72 3", "line 3: a pixel may have 1, 2, 4 or 8 bits"),
        ("ENDFONT", "", "may be cut short"),
        ("STARTFONT", "START", "no font in BDF"),
        ("A0\n", "A0\0\n", "this is not text"),
    ];
    for (from, to, message) in damages {
        edited(from, to).pack("f.bdf").fails(1, message);
    }
    edited("CHARS 2", "CHARS 3").pack("f.bdf").ok_with_note("CHARS says 3, but the font has 2");
    Project::with("f.pcf", "\x01fcp....").pack("f.pcf").fails(1, "pcf2bdf");
}

#[test]
fn options_that_do_not_suit_a_font_are_refused() {
    let project = Project::with("f.bdf", FONT).and("f.txt", FONT).and("list.txt", "1\n2\n");
    project.pack("f.bdf --max-error 1").fails(2, "--max-error cannot be used with a font");
    project.pack("f.bdf --size 9").fails(2, "takes no --size");
    project.pack("list.txt --chars 65").fails(2, "--chars needs --format font");
    project.pack("f.txt").fails(1, "--format font");
    project.pack("f.txt --format font --with count,entries").ok();
    project.look_up("f.bdf list.txt").fails(1, "it is a font");
}

#[test]
fn chars_takes_ranges_or_a_text_and_names_what_is_lacking() {
    let project =
        Project::with("f.bdf", FONT).and("shown.txt", "Á中\r\n\tÁ\n").and("old.txt", b"A\n\xc1\n");
    let found = |chars: &str| {
        project.evaluate(&format!("f.bdf {chars}"), "[one for one in range(999) if t_get(one)]")
    };
    for chars in ["65", "0x41", "U+0041", "60..70", "0x20-0x7E", "1,65..=66"] {
        assert_eq!(found(&format!("--chars {chars}")), "[65]");
    }
    assert_eq!(found("--chars shown.txt"), "[193]");
    assert_eq!(found("--chars shown.txt --chars 65"), "[65, 193]");
    let ran = project.pack("f.bdf --chars shown.txt --chars 64..70");
    ran.ok_with_note("the font lacks U+0040 (@), U+0042..U+0046, U+4E2D (中)\n");
    project.pack("f.bdf --chars 66").fails(1, "none of the characters of --chars: U+0042 (B)");
    project.pack("f.bdf --chars 70..60").fails(2, "lower end");
    project.pack("f.bdf --chars 0..0x110000").fails(2, "0x10FFFF");
    project.pack("f.bdf --chars abc").fails(1, "--chars takes a file of text, or ranges");
    project.pack("f.bdf --chars old.txt").fails(1, "old.txt: line 2: this is not UTF-8");
    project.pack("f.bdf --chars shown.txt -o shown.txt").fails(2, "would be lost");
}

#[test]
fn a_check_sees_a_changed_pixel_or_text() {
    let project = Project::with("f.bdf", FONT).and("shown.txt", "A");
    let command: &str = "f.bdf --chars shown.txt -o t.h";
    project.pack(command).ok();
    let is_current = |font: &str, shown: &str| {
        fs::write(project.path("f.bdf"), font).unwrap();
        fs::write(project.path("shown.txt"), shown).unwrap();
        project.pack(&format!("{command} --check")).status == Some(0)
    };
    assert!(is_current(&FONT.replace("\n80\n", "\n00\n"), "AA"));
    assert!(!is_current(&FONT.replace("A0", "E0"), "A"));
    assert!(!is_current(&FONT.replace("DWIDTH 4", "DWIDTH 5"), "A"));
    assert!(!is_current(FONT, "AÁ"));
}

#[test]
fn a_plot_has_each_glyph() {
    let project = Project::with("f.bdf", FONT);
    project.pack("f.bdf -o t.h --plot t.svg").ok();
    let picture: String = fs::read_to_string(project.path("t.svg")).unwrap();
    assert!(picture.contains("<title>U+00C1</title>") && picture.contains("each of the 2 glyphs"));
    assert!(picture.contains(r#"d="M-1 -7h1v1h-1zM1 -7h1v1h-1zM0 -6h1v1h-1z""#), "{picture}");
}

/// A TrueType font of 1,000 units to the em. Its one glyph is for `A`: a rectangle from 100 to 360
/// across and from the baseline to 200, with an advance of 500.
fn true_type() -> Vec<u8> {
    let tables: [(&str, Vec<i32>); 8] = [
        ("cmap", vec![0, 1, 3, 10, 0, 12, 12, 0, 0, 28, 0, 0, 0, 1, 0, 65, 0, 65, 0, 1]),
        (
            "glyf",
            vec![1, 100, 0, 360, 200, 3, 0, 0x0101, 0x0101, 100, 0, 260, 0, 0, 200, 0, -200, 0],
        ),
        (
            "head",
            vec![
                1, 0, 0, 0, 0, 0, 0x5f0f, 0x3cf5, 0, 1000, 0, 0, 0, 0, 0, 0, 0, 0, 100, 0, 360,
                200, 0, 1, 2, 0, 0, 0,
            ],
        ),
        ("hhea", vec![1, 0, 750, -250, 0, 500, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 2]),
        ("hmtx", vec![500, 0, 500, 100]),
        ("loca", vec![0, 0, 17, 0]),
        ("maxp", vec![1, 0, 2, 4, 1, 0, 0, 2, 0, 0, 0, 0, 8, 0, 0, 0]),
        // A program of its own keeps the font from being hinted automatically. It does nothing.
        ("prep", vec![0x4d4d, 0x4d4d]),
    ];
    let bytes =
        |words: &[i32]| Vec::from_iter(words.iter().flat_map(|&word| (word as u16).to_be_bytes()));
    let (mut directory, mut data) = (bytes(&[1, 0, 8, 128, 3, 0]), Vec::<u8>::new());
    for (tag, words) in &tables {
        directory.extend(tag.bytes().chain(bytes(&[
            0,
            0,
            0,
            12 + 16 * 8 + data.len() as i32,
            0,
            2 * words.len() as i32,
        ])));
        data.extend(bytes(words));
    }
    [directory, data].concat()
}

#[test]
fn an_outline_is_drawn_at_its_size_and_depth() {
    let project = Project::empty().and("f.ttf", true_type());
    let grey: &str = "(5, [(1, 1, 15), (2, 1, 15), (3, 1, 9), (1, 0, 15), (2, 0, 15), (3, 0, 9)])";
    assert_eq!(ink(&project, "f.ttf --size 10 --depth 4", 65), grey);
    let rows = (0..4).rev().flat_map(|y| (2..7).map(move |x| format!("({x}, {y}, 1)")));
    assert_eq!(
        ink(&project, "f.ttf --size 20", 65),
        format!("(10, [{}])", Vec::from_iter(rows).join(", "))
    );
    assert_eq!(project.evaluate("f.ttf --size 10", "t_ASCENT, t_DESCENT, t_get(66)"), "8 3 None");
    // At this size it covers a fifth of one pixel.
    assert_eq!(ink(&project, "f.ttf --size 2", 65), "(1, [(0, 0, 1)])");
    project.pack("f.ttf").fails(2, "needs a --size");
    project.pack("f.ttf --size 0").fails(2, "from 1 to 255");
}

#[test]
fn a_damaged_outline_font_is_refused_without_a_panic() {
    let (whole, mut random) = (true_type(), fastrand::Rng::with_seed(1));
    let pack = |bytes: &[u8]| Project::empty().and("f.ttf", bytes).pack("f.ttf --size 12");
    pack(&whole[..whole.len() - 9]).fails(1, "cut short");
    pack(&whole[..8]).fails(1, "damaged");
    for _ in 0..60 {
        let mut bytes: Vec<u8> = whole.clone();
        (0..3).for_each(|_| bytes[random.usize(4..whole.len())] = random.u8(..));
        let ran = pack(&bytes);
        assert!(
            ran.status == Some(0) || (ran.status == Some(1) && ran.err.starts_with("error: f.ttf")),
            "{}",
            ran.err
        );
    }
}
