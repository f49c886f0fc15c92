//! What `dabiao` draws: counting rods, and the map of the game's values as text and as SVG.
//!
//! The drawings are compared with expected text, and the SVG with the one that the manual shows.

use crate::support::programs::dabiao;

#[test]
fn rods_are_drawn_with_their_numerals() {
    let expected = [
        "    │                   ─────────   ───┬─┬───",
        "    │                   ─────────      │ │",
        "    │                   ─────────      │ │",
        "────┴────               ─────────      │ │",
        "─────────               ─────────      │ │",
        "    7           0           5           7",
    ];
    let drawing = dabiao("rod 07057 --draw", "").ok();
    assert_eq!(drawing.lines().take(6).collect::<Vec<_>>(), expected);
    assert!(drawing.ends_with("\u{1D366}〇\u{1D364}\u{1D36F}  8 horizontal, 3 vertical\n"));
    assert!(dabiao("rod 17 --draw", "").ok().contains("\u{1D360}\u{1D36F}"));
    assert!(dabiao("rod 0 --draw", "").ok().ends_with("〇  0 horizontal, 0 vertical\n"));
}

#[test]
fn the_text_map_shows_both_thresholds_without_colour() {
    let map = dabiao("map 1", "").ok();
    // At d = 10 the mixed values are 0.6, 0.785, 0.902, 0.971 and 0.998, from a = 6.
    assert!(map.contains(&format!(" 10 ┤.....[67999]{}\n", "#".repeat(38))), "{map}");
    assert!(!map.contains('\u{1b}') && map.lines().all(|line| line.chars().count() <= 80));
    assert!(dabiao("map 4294967295", "").ok().contains(&".".repeat(50)));
    dabiao("map -1", "").fails(1, "negative");
}

#[test]
fn the_map_in_the_manual_is_current() {
    assert!(dabiao("map 2 --svg", "").ok() == include_str!("../../docs/pictures/map.svg"));
}
