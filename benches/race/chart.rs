//! Draws the bar chart in docs/figures.md, as SVG.

use crate::Figures;

const PLOT_WIDTH: f64 = 420.0;
const GROUP_HEIGHT: usize = 46;

/// Two bars for each workload, for all cores and for one thread. A dashed line marks the speed of
/// the scalar C.
pub fn draw(all: &[Figures]) -> String {
    let scale = PLOT_WIDTH
        / all.iter().map(|figures| figures.speedup.max(figures.one_thread)).fold(1.0, f64::max);
    let bar = |y: usize, ratio: f64, colour: &str, label: &str| -> String {
        let width = ratio * scale;
        format!(
            "<rect y=\"{y}\" width=\"{width:.0}\" height=\"16\" fill=\"{colour}\"/>\n\
             <text x=\"{:.0}\" y=\"{}\">{ratio:.1}× {label}</text>\n",
            width + 6.0,
            y + 12
        )
    };
    let mut bars = String::new();
    for (figures, y) in all.iter().zip((0..).step_by(GROUP_HEIGHT)) {
        bars += &format!(
            "<text x=\"-8\" y=\"{}\" text-anchor=\"end\">{}</text>\n",
            y + 21,
            figures.name
        );
        bars += &bar(y, figures.speedup, "#31688e", "all cores");
        bars += &bar(y + 17, figures.one_thread, "#90d743", "one thread");
    }
    let bottom = all.len() * GROUP_HEIGHT;
    let (height, label) = (bottom + 66, bottom + 12);
    format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" width="660" height="{height}" viewBox="-110 -44 660 {height}" font-family="sans-serif" font-size="12">
<rect x="-110" y="-44" width="660" height="{height}" fill="#fff"/>
<text y="-18" font-size="15">Batch speed, relative to scalar C that checks nothing</text>
{bars}<path d="M{scale:.0} -6V{bottom}" stroke="#000" stroke-dasharray="3"/>
<text x="{scale:.0}" y="{label}" text-anchor="middle">scalar C</text>
</svg>
"##
    )
}
