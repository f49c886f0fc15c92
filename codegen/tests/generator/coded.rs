//! Coded blocks, unpacked arrays and fonts, compiled and run in all three languages.

use dabiao_codegen::builder::{Builder, Font, Glyph};
use dabiao_codegen::{Extra, Goal, Lookup, Options, Table, Target};

use crate::compiled::{Subject, as_c, as_python, as_rust, printed_by, run_python};

/// Tables that coded blocks suit, each after what is to be coded of it.
fn tables() -> Vec<(&'static str, Vec<i64>)> {
    let mut random = fastrand::Rng::with_seed(1);
    let mut skewed = move || i64::from(random.u32(..).trailing_zeros());
    let mut sums =
        |count: usize, each: &mut dyn FnMut(&mut dyn FnMut() -> i64) -> i64| -> Vec<i64> {
            let add = |sum: &mut i64, _| {
                *sum += each(&mut skewed);
                Some(*sum)
            };
            (0..count).scan(0, add).collect()
        };
    let rising = sums(6000, &mut |skewed| skewed().pow(4) + (1 << 33));
    let slopes = sums(6000, &mut |skewed| 40 * (skewed() - skewed()));
    let smooth = slopes.iter().scan(-999, |sum, slope| Some(std::mem::replace(sum, *sum + slope)));
    let nearly_even = sums(20_000, &mut |skewed| 1 + skewed() / 4 * 77);
    let ends = sums(3000, &mut |skewed| 1 + skewed().pow(3));
    let run_of = |index: i64| ends.partition_point(|&end| end <= index) as i64;
    let runs = |value: fn(i64) -> i64| (0..ends[2999]).map(|at| value(run_of(at))).collect();
    vec![
        ("entries", rising.windows(2).map(|two| (two[0] - two[1]) * 1000).collect()),
        ("second differences", smooth.collect()),
        ("differences", rising),
        ("toggles", runs(|run| run % 2 * 70_000 - 5)),
        ("runs", runs(|run| [3, -1000, 99_999, 12][(run * run * run % 1009 % 4) as usize])),
        ("differences that are mostly the same", nearly_even),
    ]
}

fn table(name: &str, values: &[i64]) -> Table {
    Table::from_slice(name, 0..values.len(), values).unwrap()
}

#[test]
fn both_coders_give_every_entry_in_rust_in_c_and_in_python() {
    let (mut subjects, mut expected, mut layouts) = (Vec::new(), Vec::new(), String::new());
    for (number, (_, values)) in tables().into_iter().enumerate() {
        let name = format!("t{number}");
        let target = [Target::Generic, Target::Avr][number % 2];
        let table = table(&name, &values);
        let trade_offs = table.trade_offs_with(Options::new().target(target).prefer(Goal::Size));
        let chosen = trade_offs.chosen().unwrap();
        layouts += &format!("{chosen}\n");
        assert!(chosen.to_string().starts_with("coded/"), "{chosen}");
        subjects.push(Subject::new(
            &name,
            &chosen.lookup().unwrap(),
            &[0..=values.len() as i64 - 1],
        ));
        expected.push(Vec::from_iter(values.into_iter().map(i128::from)));
    }
    assert!(layouts.contains("huffman") && layouts.contains("arithmetic"), "{layouts}");
    let subjects: Vec<&Subject> = subjects.iter().collect();
    for results in [as_rust(&subjects), as_c(&subjects), as_python(&subjects)] {
        assert!(results.into_iter().map(|one| one.values).eq(expected.clone()), "{layouts}");
    }
}

#[test]
fn only_the_goal_of_size_and_a_budget_of_flash_take_coded_blocks() {
    let table = table("t", &tables()[2].1);
    let layout = |table: &Table, options: Options| {
        table.trade_offs_with(options).chosen().unwrap().to_string()
    };
    let smallest =
        table.trade_offs_with(Options::new().prefer(Goal::Size)).chosen().unwrap().flash();
    assert!(layout(&table, Options::new().max_bytes(smallest)).contains("coded/"));
    for options in [
        Options::new(),
        Options::new().target(Target::Avr),
        Options::new().max_cycles(1_000_000),
        Options::new().max_bytes(1 << 20),
    ] {
        assert!(!layout(&table, options).contains("coded/"));
    }
    let with_many = table.otherwise(0).unwrap().with(Extra::Many).unwrap();
    assert!(!layout(&with_many, Options::new().prefer(Goal::Size)).contains("coded/"));
}

#[test]
fn a_map_of_ranges_is_coded_with_its_gaps() {
    let mut random = fastrand::Rng::with_seed(2);
    let mut next = -1_i64 << 40;
    let mut range = |_| {
        let first = next + random.i64(..).trailing_zeros() as i64 * 1000 + 1;
        next = first + random.i64(1..4);
        (first..next, random.u8(..2))
    };
    let entries: Vec<_> = (0..2000).map(&mut range).collect();
    let table = Table::from_map("t", entries.clone()).unwrap();
    let trade_offs = table.trade_offs_with(Options::new().prefer(Goal::Size));
    let chosen = trade_offs.chosen().unwrap();
    assert!(chosen.to_string().starts_with("dense(coded/"), "{chosen}");
    let lookup = chosen.lookup().unwrap();
    for (keys, value) in entries {
        assert_eq!(lookup.get(&[keys.start.into()]), Some(vec![value.into()]));
        assert_eq!(lookup.get(&[keys.end.into()]), None);
    }
}

#[test]
fn unpacked_tables_are_short_and_right_in_rust_in_c_and_in_python() {
    let mut random = fastrand::Rng::with_seed(3);
    let mut all = tables();
    all.push(("noise", (0..900).map(|_| random.i64(..)).collect()));
    all.push(("cubes", (0..5000_i64).map(|at| at.pow(3)).collect()));
    let parts: Vec<Vec<i64>> =
        (0..9).map(|_| (0..70).map(|_| random.i64(-999..999)).collect()).collect();
    let repeated: Vec<i64> = (0..90).flat_map(|_| parts[random.usize(..9)].clone()).collect();
    all.push((
        "repeated steps",
        (0..repeated.len()).map(|end| (1 << 40) + repeated[..end].iter().sum::<i64>()).collect(),
    ));
    all.push(("repeated", repeated));
    all.push(("short", vec![5, -3, 8]));
    let (mut lookups, mut expected) = (Vec::<Lookup>::new(), String::new());
    let [mut rust, mut c, mut python] = [(); 3].map(|()| String::new());
    for (number, (kind, values)) in all.into_iter().enumerate() {
        let (table, count) = (table(&format!("t{number}"), &values), values.len());
        let lookup = table.pack_with(Options::new().unpacked()).unwrap();
        let compact = table.pack_with(Options::new().max_loads(99)).unwrap().compact();
        let [short, longer] = [&lookup, &compact].map(|one| one.to_python().len());
        assert!(short < longer || kind == "cubes", "{kind}: {short} for {longer}");
        assert!(
            !kind.starts_with("repeated") || lookup.bytes() < 1300,
            "{kind}: {}",
            lookup.bytes()
        );
        expected.extend(values.iter().map(|value| format!("{value}\n")));
        rust += &format!(
            "for i in 0..={count} {{ t{number}_get(i).inspect(|v| println!(\"{{v}}\")); }}\n"
        );
        c += &format!(
            "for (int i = 0; i <= {count}; i++) {{ t{number}_value v; \
             if (t{number}_get(i, &v)) printf(\"%lld\\n\", (long long)v); }}\n"
        );
        python += &format!(
            "{}print(*map(t{number}_get, range({count})), sep='\\n')\n",
            lookup.to_python()
        );
        lookups.push(lookup);
    }
    let [from_rust, from_c] = printed_by(&lookups, &format!("pub fn main() {{ {rust} }}"), &c);
    assert!(from_rust == expected && from_c == expected && run_python(&python) == expected);
}

#[test]
fn a_map_of_texts_and_records_is_unpacked_in_c_too() {
    let entries = (0..400_u32).map(|at| (format!("key{}", at * at), (at / 3, f64::from(at) / 8.0)));
    let lookup =
        Table::from_map("t", entries).unwrap().pack_with(Options::new().unpacked()).unwrap();
    let rust = r#"pub fn main() { print!("{:?} {}", t_get("key900").unwrap(), t_get("key901").is_some() as u8); }"#;
    let c = r#"t_value v; t_get("key900", 6, &v); printf("(%d, %.2f) %d", (int)v._0, v._1, t_get("key901", 6, &v));"#;
    assert_eq!(printed_by(&[lookup], rust, c), ["(10, 3.75) 0"; 2]);
}

/// Glyphs of bars and rings, some of which are an earlier one under an accent.
fn font(depth: u32, is_of_fixed_width: bool) -> Font {
    let mut random = fastrand::Rng::with_seed(depth.into());
    let mut glyphs = vec![Glyph { advance: 4, ..Glyph::default() }];
    for _ in 0..70 {
        let (width, height) =
            if is_of_fixed_width { (13, 18) } else { (random.u8(3..23), random.u8(4..24)) };
        let (centre, radius, bar) = (random.i32(0..20), random.i32(3..14), random.u8(..width));
        let level = |at: u32| {
            let (x, y) = ((at % u32::from(width)) as i32, (at / u32::from(width)) as i32);
            let distance = ((x - centre).pow(2) + (y - 9).pow(2) - radius.pow(2)).abs();
            (if x == bar.into() { 255 } else { (400 - 12 * distance).clamp(0, 255) } >> (8 - depth))
                as u8
        };
        let levels = (0..u32::from(width) * u32::from(height)).map(level).collect();
        let [x_offset, y_offset] =
            [(); 2].map(|()| if is_of_fixed_width { 0 } else { random.i16(-3..3) });
        glyphs.push(Glyph {
            width,
            height,
            x_offset,
            y_offset,
            advance: i16::from(width) + 1,
            levels,
        });
    }
    for base in (1..30).filter(|_| !is_of_fixed_width) {
        let mut accented: Glyph = glyphs[base].clone();
        accented.levels.splice(..0, (0..accented.width).map(|x| x % 2));
        glyphs.push(Glyph { height: accented.height + 1, ..accented });
    }
    Font { depth, ascent: 24, descent: 3, glyphs }
}

/// A glyph as the programs below print it.
fn line_of(font: &Font, glyph: &Glyph) -> String {
    let Glyph { width, height, x_offset, y_offset, advance, .. } = glyph;
    let bytes: String = font.bytes_of(glyph).iter().map(|byte| format!(" {byte}")).collect();
    format!("{width} {height} {x_offset} {y_offset} {advance}{bytes}\n")
}

#[test]
fn each_coding_of_a_font_gives_its_glyphs_in_rust_in_c_and_in_python() {
    let (mut lookups, mut expected, mut layouts) =
        (Vec::<Lookup>::new(), String::new(), String::new());
    let [mut rust, mut c, mut python] = [(); 3].map(|()| String::new());
    let goals =
        [Options::new().prefer(Goal::Speed), Options::new(), Options::new().prefer(Goal::Size)];
    let kinds =
        [(1, Target::Avr), (2, Target::Generic), (4, Target::CortexM0), (8, Target::Generic)];
    let mut cases: Vec<(Font, Options)> = Vec::new();
    for (depth, target) in kinds {
        cases.extend(
            goals.iter().map(|goal| (font(depth, depth == 2), goal.clone().target(target))),
        );
    }
    cases.push((font(4, false), Options::new().unpacked()));
    cases.push((Font { glyphs: vec![Glyph::default()], ..font(1, false) }, Options::new()));
    for (number, (font, options)) in cases.into_iter().enumerate() {
        let (t, depth) = (format!("t{number}"), font.depth);
        let code_points: Vec<u32> =
            (0..font.glyphs.len() as u32).map(|at| 32 + at + at / 40 * 300).collect();
        let table = Builder::of_font(&code_points, font.clone()).build(&t).unwrap();
        let trade_offs = table.trade_offs_with(options);
        let chosen = trade_offs.chosen().unwrap();
        layouts += &format!("{chosen}\n");
        let lookup = chosen.lookup().unwrap();
        expected += &format!("24 3 {depth}\n");
        for (place, given) in font.glyphs.iter().enumerate() {
            let glyph: Glyph = lookup.glyph(place).unwrap();
            assert!(glyph.ink().eq(given.ink()) && glyph.advance == given.advance);
            expected += &line_of(&font, &glyph);
        }
        rust += &format!(
            "println!(\"{{}} {{}} {{}}\", {t}_ASCENT, {t}_DESCENT, {t}_DEPTH);
            for g in (0..999).filter_map({t}_get) {{
                print!(\"{{}} {{}} {{}} {{}} {{}}\", g.width, g.height, g.x_offset, g.y_offset, g.advance);
                let size = (g.width as usize * {depth} + 7) / 8 * g.height as usize;
                g.pixels[..size].iter().for_each(|byte| print!(\" {{byte}}\"));
                println!();
            }}\n"
        );
        c += &format!(
            "printf(\"%d %d %d\\n\", {t}_ASCENT, {t}_DESCENT, {t}_DEPTH);
            for (int point = 0; point < 999; point++) {{
                {t}_value g;
                memset(&g, 0x55, sizeof g);
                if (!{t}_get(point, &g)) continue;
                printf(\"%d %d %d %d %d\", g.width, g.height, g.x_offset, g.y_offset, g.advance);
                for (int at = 0; at < (g.width * {depth} + 7) / 8 * g.height; at++) printf(\" %d\", g.pixels[at]);
                puts(\"\");
            }}\n"
        );
        python += &format!(
            "{}print({t}_ASCENT, {t}_DESCENT, {t}_DEPTH)\n\
             for g in filter(None, map({t}_get, range(999))): print(*g[:5], *g.pixels)\n",
            lookup.to_python()
        );
        lookups.push(lookup);
    }
    for word in ["linked-glyphs", "cells", "bits)", "huffman", "arithmetic"] {
        assert!(layouts.contains(word), "{word} is not among {layouts}");
    }
    let [from_rust, from_c] = printed_by(&lookups, &format!("pub fn main() {{ {rust} }}"), &c);
    assert!(
        from_rust == expected && from_c == expected && run_python(&python) == expected,
        "{layouts}"
    );
}
