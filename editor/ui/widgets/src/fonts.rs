//! The typefaces: Inter, the icons, and the system's for Korean, Chinese and Japanese.

use egui::epaint::text::{FontInsert, FontPriority, InsertFontFamily};
use egui::{FontData, FontDefinitions, FontFamily};

pub const STRONG: &str = "strong";

/// For each script, the families that Linux, Windows and macOS have, best first.
const FALLBACKS: [&[&str]; 3] = [
    &[
        "Noto Sans CJK SC",
        "Source Han Sans SC",
        "Microsoft YaHei",
        "PingFang SC",
        "Hiragino Sans GB",
        "Noto Sans SC",
        "WenQuanYi Micro Hei",
        "Droid Sans Fallback",
    ],
    &[
        "Noto Sans CJK SC",
        "Source Han Sans SC",
        "Malgun Gothic",
        "Apple SD Gothic Neo",
        "Noto Sans KR",
        "NanumGothic",
        "WenQuanYi Micro Hei",
    ],
    &["Noto Sans CJK SC", "Source Han Sans SC", "Yu Gothic", "Hiragino Sans", "Noto Sans JP"],
];

pub fn install(ctx: &egui::Context) {
    let mut fonts = FontDefinitions::default();
    let faces: [(&str, &'static [u8]); 3] = [
        ("regular", include_bytes!("../fonts/Inter-Regular.otf")),
        (STRONG, include_bytes!("../fonts/Inter-SemiBold.otf")),
        ("icons", egui_phosphor::Variant::Regular.font_bytes()),
    ];
    fonts.font_data.extend(faces.map(|(name, bytes)| (name.to_owned(), FontData::from_static(bytes).into())));
    let built_in = fonts.families[&FontFamily::Proportional].clone();
    for (family, face) in [(FontFamily::Proportional, "regular"), (FontFamily::Name(STRONG.into()), STRONG)] {
        fonts
            .families
            .insert(family, [face.to_owned(), "icons".to_owned()].into_iter().chain(built_in.clone()).collect());
    }
    ctx.set_fonts(fonts);
}

/// For another thread, because listing a system's fonts can take longer than opening the window.
pub fn add_system_fallbacks(ctx: &egui::Context) {
    let mut system = fontdb::Database::new();
    system.load_system_fonts();
    let find =
        |name: &&str| system.query(&fontdb::Query { families: &[fontdb::Family::Name(name)], ..Default::default() });
    let found: indexmap::IndexSet<fontdb::ID> =
        FALLBACKS.iter().filter_map(|names| names.iter().find_map(find)).collect();
    for id in found {
        let Some(data) =
            system.with_face_data(id, |bytes, index| FontData { index, ..FontData::from_owned(bytes.to_vec()) })
        else {
            continue;
        };
        let families = [FontFamily::Proportional, FontFamily::Monospace, FontFamily::Name(STRONG.into())];
        let families = families.map(|family| InsertFontFamily { family, priority: FontPriority::Lowest });
        ctx.add_font(FontInsert::new(&format!("system {id}"), data, families.into()));
    }
}
