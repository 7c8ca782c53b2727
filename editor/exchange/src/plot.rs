//! A run's curves as an SVG picture.

use gasworks_analysis::report::{Timeline, number, thinned};
use plotters::prelude::*;

const WIDTH: u32 = 900;
const TITLE_HEIGHT: u32 = 40;
const PANEL_HEIGHT: u32 = 190;
const CURRENT: RGBColor = RGBColor(0x1f, 0x62, 0xc9);
const BASE: RGBColor = RGBColor(0x8a, 0x90, 0x99);
const GRID: RGBColor = RGBColor(0xe6, 0xe8, 0xeb);

/// One panel for each attribute that changes, so that no scale flattens another.
pub fn plot_svg(title: &str, timeline: &Timeline) -> Result<String, Box<dyn std::error::Error>> {
    let (mut svg, before) = (String::new(), timeline.start.next_down());
    {
        let panels = timeline.curves.len().max(1);
        let picture =
            SVGBackend::with_string(&mut svg, (WIDTH, TITLE_HEIGHT + PANEL_HEIGHT * panels as u32)).into_drawing_area();
        picture.fill(&WHITE)?;
        let picture = picture.titled(title, ("sans-serif", 22))?;
        if timeline.curves.is_empty() {
            picture.titled("No attribute changes.", ("sans-serif", 16))?;
        }
        for (area, curve) in picture.split_evenly((panels, 1)).iter().zip(&timeline.curves) {
            let (low, high) = curve.padded_range();
            let differs = curve.base_differs();
            let caption =
                format!("{}.{}{}", curve.actor, curve.attribute, if differs { " (base in grey)" } else { "" });
            let mut chart = ChartBuilder::on(area)
                .caption(caption, ("sans-serif", 16))
                .margin(10)
                .margin_right(24)
                .x_label_area_size(24)
                .y_label_area_size(64)
                .build_cartesian_2d(timeline.start..timeline.end.max(timeline.start + 0.001), low..high)?;
            chart
                .configure_mesh()
                .light_line_style(TRANSPARENT)
                .bold_line_style(GRID)
                .axis_style(BASE)
                .label_style(("sans-serif", 14))
                .y_labels(5)
                .x_label_formatter(&|time| format!("{} s", number(*time)))
                .y_label_formatter(&|value| number(*value))
                .draw()?;
            let line = |steps: Vec<[f64; 2]>, style: ShapeStyle| {
                // A point far off the scale would overflow its pixel position.
                LineSeries::new(
                    thinned(&steps, (timeline.end - timeline.start) / f64::from(WIDTH))
                        .into_iter()
                        .map(|[x, y]| (x, y.clamp(low, high))),
                    style,
                )
            };
            if differs {
                chart.draw_series(line(curve.steps(before, timeline.end, |point| point.base), BASE.stroke_width(1)))?;
            }
            chart
                .draw_series(line(curve.steps(before, timeline.end, |point| point.current), CURRENT.stroke_width(2)))?;
        }
        picture.present()?;
    }
    // It says nothing, and ImageMagick fills any line that has it with black.
    Ok(svg.replace(r#" opacity="1""#, ""))
}

/// Whether [`plot_svg`] drew it, going by its size and its background.
pub(super) fn is_plot(svg: &str) -> bool {
    let Some(rest) = svg.strip_prefix(&format!(r#"<svg width="{WIDTH}" height=""#)) else { return false };
    let height = rest.split('"').next().and_then(|height| height.parse::<u32>().ok());
    height.is_some_and(|height| height % PANEL_HEIGHT == TITLE_HEIGHT)
        && rest.lines().nth(1).is_some_and(|line| line.starts_with(r#"<rect x="0" y="0""#) && line.contains("#FFFFFF"))
}
