//! Every colour and size of the window.

use egui::{Color32, CornerRadius, FontFamily, FontId, Margin, Shadow, Stroke, TextStyle, Theme, Ui, vec2};
use egui_phosphor::regular as icon;
use gasworks_core::authoring::{Kind, Name, Severity};

pub const ROW: f32 = 24.0;
pub const PADDING: f32 = 12.0;
pub const GAP: f32 = 4.0;
pub const INDENT: f32 = 14.0;
pub const RADIUS: CornerRadius = CornerRadius::same(4);
pub const TEXT: f32 = 13.0;
pub const SMALL_TEXT: f32 = 11.5;
pub const TITLE_TEXT: f32 = 17.0;
pub const LABEL_COLUMN: f32 = 168.0;
pub const NARROW_LABEL_COLUMN: f32 = 116.0;
pub const WIDEST_FORM: f32 = 920.0;
pub const POPUP_WIDTH: f32 = 320.0;
pub const DIALOG_WIDTH: f32 = 480.0;
pub const PLOT_GUTTER: f32 = 220.0;
pub const SHORTEST_PLOT: f32 = 50.0;

#[derive(Clone, Copy)]
pub struct Palette {
    /// Behind the menu and tab bars.
    pub chrome: Color32,
    pub panel: Color32,
    /// Cards and popups.
    pub raised: Color32,
    /// What can be typed in, dragged or picked.
    pub field: Color32,
    pub hover: Color32,
    pub selected: Color32,
    pub line: Color32,
    pub text: Color32,
    pub label: Color32,
    pub accent: Color32,
    pub on_accent: Color32,
    pub error: Color32,
    pub warning: Color32,
    pub good: Color32,
    /// Red, orange, yellow, green, teal, blue, violet and pink, all legible as text.
    pub hues: [Color32; 8],
}

const fn rgb(hex: u32) -> Color32 {
    Color32::from_rgb((hex >> 16) as u8, (hex >> 8) as u8, hex as u8)
}

const DARK: Palette = Palette {
    chrome: rgb(0x101215),
    panel: rgb(0x181b20),
    raised: rgb(0x1f2329),
    field: rgb(0x2a2f37),
    hover: rgb(0x333943),
    selected: rgb(0x233a5e),
    line: rgb(0x2c313a),
    text: rgb(0xe9ecf1),
    label: rgb(0xa5adba),
    accent: rgb(0x74adff),
    on_accent: rgb(0x0b1524),
    error: rgb(0xff8b85),
    warning: rgb(0xeebf55),
    good: rgb(0x6fd394),
    hues: [
        rgb(0xff8b85),
        rgb(0xffa65e),
        rgb(0xe6cb5c),
        rgb(0x6fd394),
        rgb(0x57d1cb),
        rgb(0x74adff),
        rgb(0xbba0ff),
        rgb(0xf593cd),
    ],
};

const LIGHT: Palette = Palette {
    chrome: rgb(0xe9ebef),
    panel: rgb(0xffffff),
    raised: rgb(0xf7f8fa),
    field: rgb(0xebedf1),
    hover: rgb(0xdee2e8),
    selected: rgb(0xd8e6fc),
    line: rgb(0xdadde3),
    text: rgb(0x171a1f),
    label: rgb(0x535b68),
    accent: rgb(0x1759c2),
    on_accent: rgb(0xffffff),
    error: rgb(0xb9241f),
    warning: rgb(0x835800),
    good: rgb(0x146c37),
    hues: [
        rgb(0xb9241f),
        rgb(0x9f4700),
        rgb(0x756000),
        rgb(0x146c37),
        rgb(0x076b6b),
        rgb(0x1759c2),
        rgb(0x6b3fcb),
        rgb(0xaa2378),
    ],
};

pub fn palette(ui: &Ui) -> &'static Palette {
    if ui.visuals().dark_mode { &DARK } else { &LIGHT }
}

impl Palette {
    pub fn kind(&self, kind: Kind) -> (&'static str, Color32) {
        let [red, orange, yellow, green, teal, blue, violet, pink] = self.hues;
        match kind {
            Kind::Tags => (icon::TAG, teal),
            Kind::AttributeSet => (icon::SLIDERS_HORIZONTAL, green),
            Kind::CurveTable => (icon::CHART_LINE, yellow),
            Kind::Calculation => (icon::MATH_OPERATIONS, violet),
            Kind::Effect => (icon::SPARKLE, orange),
            Kind::Ability => (icon::LIGHTNING, red),
            Kind::Cue => (icon::SPEAKER_HIGH, pink),
            Kind::Actor => (icon::USER, blue),
            Kind::Scenario => (icon::FILM_SLATE, self.label),
        }
    }

    pub fn severity(&self, severity: Severity) -> (&'static str, Color32) {
        match severity {
            Severity::Error => (icon::X_CIRCLE, self.error),
            Severity::Warning => (icon::WARNING, self.warning),
        }
    }

    /// Depends on the name alone, so that an attribute has one colour in every view and project.
    pub fn attribute(&self, name: &Name) -> Color32 {
        const CUSTOMARY: [(&str, usize); 7] =
            [("damage", 0), ("power", 1), ("stamina", 2), ("health", 3), ("speed", 4), ("mana", 5), ("shield", 6)];
        let customary = CUSTOMARY.iter().find(|(word, _)| name.key().contains(word)).map(|(_, hue)| *hue);
        let hashed = || name.key().bytes().fold(0, |hash, byte| (hash * 31 + usize::from(byte)) % 1021);
        self.hues[customary.unwrap_or_else(hashed) % self.hues.len()]
    }

    /// A background in a colour's hue, on which text stays legible.
    pub fn tint(&self, color: Color32) -> Color32 {
        self.panel.lerp_to_gamma(color, 0.2)
    }
}

pub fn strong(size: f32) -> FontId {
    FontId::new(size, FontFamily::Name(crate::fonts::STRONG.into()))
}

pub fn body() -> FontId {
    FontId::proportional(TEXT)
}

pub fn small() -> FontId {
    FontId::proportional(SMALL_TEXT)
}

pub fn code() -> FontId {
    FontId::monospace(TEXT - 0.5)
}

pub fn install(ctx: &egui::Context) {
    ctx.style_mut_of(Theme::Dark, |style| apply(style, &DARK));
    ctx.style_mut_of(Theme::Light, |style| apply(style, &LIGHT));
}

fn apply(style: &mut egui::Style, palette: &Palette) {
    style.text_styles = [
        (TextStyle::Small, small()),
        (TextStyle::Body, body()),
        (TextStyle::Button, body()),
        (TextStyle::Heading, strong(TITLE_TEXT)),
        (TextStyle::Monospace, code()),
    ]
    .into();
    style.interaction.selectable_labels = false;
    style.interaction.tooltip_delay = 0.35;

    let spacing = &mut style.spacing;
    spacing.item_spacing = vec2(6.0, GAP);
    spacing.button_padding = vec2(8.0, 3.0);
    spacing.interact_size = vec2(ROW, ROW);
    spacing.menu_margin = Margin::same(6);
    spacing.window_margin = Margin::same(PADDING as i8);
    spacing.tooltip_width = 340.0;
    spacing.icon_width = 16.0;
    spacing.icon_width_inner = 9.0;
    spacing.icon_spacing = 6.0;
    (spacing.scroll.dormant_handle_opacity, spacing.scroll.active_handle_opacity) = (0.18, 0.25);
    spacing.scroll.interact_handle_opacity = 0.45;
    spacing.scroll.foreground_color = true;

    let visuals = &mut style.visuals;
    let shadow = Shadow {
        offset: [0, 6],
        blur: 20,
        spread: 0,
        color: Color32::from_black_alpha(if visuals.dark_mode { 110 } else { 40 }),
    };
    (visuals.popup_shadow, visuals.window_shadow) = (shadow, shadow);
    (visuals.menu_corner_radius, visuals.window_corner_radius) = (RADIUS, RADIUS);
    (visuals.panel_fill, visuals.window_fill, visuals.faint_bg_color) = (palette.panel, palette.raised, palette.raised);
    (visuals.extreme_bg_color, visuals.code_bg_color) = (palette.field, palette.field);
    visuals.window_stroke = Stroke::new(1.0, palette.hover);
    visuals.weak_text_color = Some(palette.label);
    (visuals.hyperlink_color, visuals.warn_fg_color, visuals.error_fg_color) =
        (palette.accent, palette.warning, palette.error);
    visuals.selection.bg_fill = palette.selected;
    visuals.selection.stroke = Stroke::new(1.0, palette.accent);
    visuals.text_cursor.stroke = Stroke::new(1.5, palette.accent);
    // A blinking cursor would repaint an idle window for ever.
    visuals.text_cursor.blink = false;

    let widgets = &mut visuals.widgets;
    for (widget, fill) in [
        (&mut widgets.noninteractive, palette.panel),
        (&mut widgets.inactive, palette.field),
        (&mut widgets.hovered, palette.hover),
        (&mut widgets.active, palette.selected),
        (&mut widgets.open, palette.hover),
    ] {
        (widget.bg_fill, widget.weak_bg_fill, widget.bg_stroke) = (fill, fill, Stroke::NONE);
        (widget.fg_stroke, widget.corner_radius, widget.expansion) = (Stroke::new(1.4, palette.text), RADIUS, 0.0);
    }
    widgets.noninteractive.bg_stroke = Stroke::new(1.0, palette.line);
}

pub fn dock(ui: &Ui) -> egui_dock::Style {
    let palette = palette(ui);
    let mut style = egui_dock::Style::from_egui(ui.style());
    style.main_surface_border_stroke = Stroke::NONE;
    style.separator.width = 1.0;
    style.separator.extra = 110.0;
    style.separator.extra_interact_width = 5.0;
    (style.separator.color_idle, style.separator.color_hovered, style.separator.color_dragged) =
        (palette.line, palette.accent, palette.accent);
    style.tab_bar.show_scroll_bar_on_overflow = false;
    (style.tab_bar.bg_fill, style.tab_bar.hline_color) = (palette.chrome, palette.chrome);
    (style.tab_bar.height, style.tab_bar.corner_radius, style.tab_bar.inner_margin) =
        (ROW + GAP, CornerRadius::ZERO, Margin::ZERO);
    let tab = &mut style.tab;
    for (state, fill, text) in [
        (&mut tab.active, palette.panel, palette.text),
        (&mut tab.focused, palette.panel, palette.text),
        (&mut tab.inactive, palette.chrome, palette.label),
        (&mut tab.hovered, palette.raised, palette.text),
        (&mut tab.active_with_kb_focus, palette.selected, palette.text),
        (&mut tab.focused_with_kb_focus, palette.selected, palette.text),
        (&mut tab.inactive_with_kb_focus, palette.selected, palette.text),
    ] {
        (state.bg_fill, state.outline_color, state.text_color) = (fill, fill, text);
        state.corner_radius = CornerRadius { sw: 0, se: 0, ..RADIUS };
    }
    (tab.tab_body.inner_margin, tab.tab_body.stroke) = (Margin::ZERO, Stroke::NONE);
    (tab.tab_body.bg_fill, tab.tab_body.corner_radius) = (palette.panel, CornerRadius::ZERO);
    (style.buttons.close_tab_color, style.buttons.close_tab_active_color) = (palette.label, palette.text);
    style.buttons.close_tab_bg_fill = palette.hover;
    // The middle has no tab bar of its own, and nothing to bring one back with.
    (style.buttons.show_tab_bar_size, style.buttons.show_tab_bar_hover_expand) = (0.0, 0.0);
    style.overlay.selection_color = palette.accent.gamma_multiply(0.3);
    style
}

#[cfg(test)]
mod tests {
    use super::*;

    fn contrast(one: Color32, other: Color32) -> f32 {
        let luminance = |color: Color32| {
            let linear = egui::Rgba::from(color);
            0.2126 * linear.r() + 0.7152 * linear.g() + 0.0722 * linear.b() + 0.05
        };
        (luminance(one) / luminance(other)).max(luminance(other) / luminance(one))
    }

    #[test]
    fn text_is_legible_on_every_background() {
        for palette in [DARK, LIGHT] {
            let inks = [palette.text, palette.label, palette.accent, palette.error, palette.warning, palette.good];
            for ink in inks.into_iter().chain(palette.hues) {
                for paper in
                    [palette.chrome, palette.panel, palette.raised, palette.field, palette.hover, palette.selected]
                {
                    assert!(contrast(ink, paper) >= 4.5, "{ink:?} on {paper:?}: {}", contrast(ink, paper));
                }
                assert!(contrast(palette.text, palette.tint(ink)) >= 4.5);
            }
            assert!(contrast(palette.on_accent, palette.accent) >= 4.5);
        }
    }
}
