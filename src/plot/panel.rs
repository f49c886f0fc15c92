//! One framed chart with its two axes, its legend, and the lines and dots that are drawn in it.
//!
//! Callers give points in the axes' own numbers. A panel turns them into pixels, and collects the
//! SVG of each mark in the order of drawing.

use super::axis::Axis;
use super::envelope::Envelope;
use super::number::Millionths;
use crate::plot::svg::{self, Anchor};

/// The width of every panel's frame, in pixels.
pub(super) const WIDTH: usize = 720;

/// What a panel takes beyond its frame: the legend above, and the labels below.
const ABOVE: usize = 34;
const BELOW: usize = 50;

/// The pixels of a letter. It is a generous guess, since only the viewer knows its font.
const LETTER_WIDTH: f64 = 7.0;

/// A series of up to so many numbers shows each as a dot.
const MAX_DOTS: usize = 64;

/// How a line or a dot is drawn.
#[derive(Clone, Copy)]
pub(super) struct Pen {
    pub colour: &'static str,
    pub width: f64,
    pub is_dashed: bool,
}

impl Pen {
    pub const fn solid(colour: &'static str, width: f64) -> Self {
        Self { colour, width, is_dashed: false }
    }

    fn path(self, points: impl Iterator<Item = [f64; 2]>, is_filled: bool) -> String {
        let Self { colour, width, is_dashed } = self;
        let points: Vec<String> = points.map(|[x, y]| format!("{x:.1} {y:.1}")).collect();
        let (fill, end) = if is_filled { (colour, "Z") } else { ("none", "") };
        let dashes: &str = if is_dashed { " stroke-dasharray=\"6 4\"" } else { "" };
        format!(
            "<path fill=\"{fill}\" stroke=\"{colour}\" stroke-width=\"{width}\"{dashes} d=\"M{}{end}\"/>\n",
            points.join(" ")
        )
    }

    /// A circle, whose `tooltip` a viewer shows under the pointer.
    fn dot(self, [x, y]: [f64; 2], tooltip: Option<&str>) -> String {
        let (colour, radius) = (self.colour, self.width / 2.0 + 2.0);
        let tooltip: String = tooltip
            .map_or(String::new(), |tooltip| format!("<title>{}</title>", svg::escaped(tooltip)));
        format!(
            "<circle cx=\"{x:.1}\" cy=\"{y:.1}\" r=\"{radius}\" fill=\"{colour}\">{tooltip}</circle>\n"
        )
    }
}

pub(super) struct Panel {
    height: usize,
    x_axis: Axis,
    y_axis: Axis,
    /// The SVG of all that has been drawn.
    marks: String,
    /// Where the next entry of the legend starts.
    legend_end: f64,
}

impl Panel {
    pub fn new(height: usize, x_axis: Axis, y_axis: Axis) -> Self {
        Self { height, x_axis, y_axis, marks: String::new(), legend_end: 0.0 }
    }

    /// Draws a series as a line, or as a filled band if it has more numbers than there are pixels.
    pub fn series(&mut self, pen: Pen, envelope: &Envelope) {
        let outline: Vec<[f64; 2]> =
            envelope.outline().into_iter().map(|point| self.place(point)).collect();
        self.marks += &pen.path(outline.iter().copied(), envelope.is_condensed());
        if outline.len() <= MAX_DOTS {
            self.marks.extend(outline.into_iter().map(|place| pen.dot(place, None)));
        }
    }

    pub fn line(&mut self, pen: Pen, points: &[[Millionths; 2]]) {
        self.marks += &pen.path(points.iter().map(|&point| self.place(point)), false);
    }

    /// Draws a horizontal line over the whole width.
    pub fn level(&mut self, pen: Pen, level: Millionths) {
        self.line(pen, &[[Millionths::MIN, level], [Millionths::MAX, level]]);
    }

    pub fn dot(&mut self, pen: Pen, point: [Millionths; 2], tooltip: &str) {
        self.marks += &pen.dot(self.place(point), Some(tooltip));
    }

    /// Fills rectangles, each of which is given as its least and greatest x, and then y.
    pub fn rectangles(&mut self, colour: &str, all: &[[[Millionths; 2]; 2]]) {
        let outline = |&[[left, right], [bottom, top]]: &[[Millionths; 2]; 2]| {
            let ([left, top], [right, bottom]) =
                (self.place([left, top]), self.place([right, bottom]));
            format!("M{left:.0} {top:.0}H{right:.0}V{bottom:.0}H{left:.0}Z")
        };
        let path: String = all.iter().map(outline).collect();
        self.marks
            .extend((!all.is_empty()).then(|| format!("<path fill=\"{colour}\" d=\"{path}\"/>\n")));
    }

    pub fn add_colour_to_legend(&mut self, colour: &str, meaning: &str) {
        self.add_to_legend(
            |[x, y]| {
                format!(
                    "<path fill=\"{colour}\" d=\"M{:.0} {:.0}h16v12h-16Z\"/>\n",
                    x - 8.0,
                    y - 6.0
                )
            },
            meaning,
        );
    }

    pub fn add_line_to_legend(&mut self, pen: Pen, meaning: &str) {
        self.add_to_legend(
            |[x, y]| pen.path([[x - 8.0, y], [x + 8.0, y]].into_iter(), false),
            meaning,
        );
    }

    pub fn add_dot_to_legend(&mut self, pen: Pen, meaning: &str) {
        self.add_to_legend(|place| pen.dot(place, None), meaning);
    }

    fn add_to_legend(&mut self, sample: impl FnOnce([f64; 2]) -> String, meaning: &str) {
        self.marks += &sample([self.legend_end + 8.0, -12.0]);
        self.marks += &svg::text([self.legend_end + 22.0, -8.0], Anchor::Start, meaning);
        self.legend_end += 36.0 + width(meaning);
    }

    /// A point's pixels from the frame's top left corner.
    fn place(&self, [x, y]: [Millionths; 2]) -> [f64; 2] {
        [
            self.x_axis.fraction(x) * WIDTH as f64,
            (1.0 - self.y_axis.fraction(y)) * self.height as f64,
        ]
    }

    /// The SVG of the border, the grid, the ticks' labels and both captions.
    fn frame(&self) -> String {
        let (height, bottom) = (self.height, self.height as f64);
        let (mut grid, mut labels) = (String::new(), String::new());
        for (tick, label) in &self.x_axis.ticks {
            let [x, _] = self.place([*tick, 0]);
            grid += &format!("M{x:.1} 0v{}", height + 4);
            labels += &svg::text([x, bottom + 18.0], Anchor::Middle, label);
        }
        for (tick, label) in &self.y_axis.ticks {
            let [_, y] = self.place([0, *tick]);
            grid += &format!("M-4 {y:.1}H{WIDTH}");
            labels += &svg::text([-8.0, y + 4.0], Anchor::End, label);
        }
        let middle: f64 = WIDTH as f64 / 2.0;
        labels += &svg::text([middle, bottom + 36.0], Anchor::Middle, &self.x_axis.caption);
        let widest: f64 =
            self.y_axis.ticks.iter().map(|(_, label)| width(label)).fold(0.0, f64::max);
        labels += &svg::vertical_text([-22.0 - widest, bottom / 2.0], &self.y_axis.caption);
        format!(
            "<path stroke=\"#e2e2e2\" d=\"{grid}\"/>\n\
             <rect width=\"{WIDTH}\" height=\"{height}\" fill=\"none\" stroke=\"#777\"/>\n{labels}"
        )
    }
}

fn width(text: &str) -> f64 {
    text.chars().count() as f64 * LETTER_WIDTH
}

/// The SVG of the panels, one below another from the origin down, and their total height.
pub(super) fn stacked(panels: &[Panel]) -> (String, usize) {
    let (mut text, mut top) = (String::new(), 0_usize);
    for panel in panels {
        text += &format!(
            "<g transform=\"translate(0 {})\" stroke-linejoin=\"round\">\n{}{}</g>\n",
            top + ABOVE,
            panel.frame(),
            panel.marks
        );
        top += ABOVE + panel.height + BELOW;
    }
    (text, top)
}
