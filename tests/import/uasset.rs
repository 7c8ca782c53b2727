//! Writes small `.uasset` files, in the layouts of several versions of Unreal.

pub type Fields = Vec<(&'static str, Property)>;

#[derive(Clone)]
pub enum Property {
    Float(f32),
    Int(i32),
    Byte(u8),
    Bool(bool),
    Enum(&'static str),
    Name(&'static str),
    Str(&'static str),
    Text(&'static str),
    Object(&'static str),
    Export(i32),
    Tags(&'static [&'static str]),
    Key(f32, f32),
    RichKey { mode: u8, time: f32, value: f32, arrive: f32, leave: f32 },
    Struct(Fields),
    Array(Vec<Property>),
    Pairs(Vec<(Property, Property)>),
    Soft(&'static str),
}

/// UE4, and the UE5 file versions at which the layout changes.
pub const VERSIONS: [i32; 6] = [0, 1009, 1011, 1012, 1015, 1017];
pub const ENGINE_EFFECT: &str = "/Script/GameplayAbilities.GameplayEffect";

#[derive(Default)]
pub(super) struct Package {
    pub v5: i32,
    /// From Unreal 5.1, a soft reference is a place in this list.
    soft_paths: Vec<&'static str>,
    names: Vec<String>,
    imports: Vec<(i32, String)>,
    /// Class, parent, template and outer; name; data.
    pub exports: Vec<([i32; 4], String, Vec<u8>)>,
}

pub(super) fn int(value: usize) -> Vec<u8> {
    (value as i32).to_le_bytes().into()
}

pub(super) fn string(text: &str) -> Vec<u8> {
    if text.is_ascii() {
        return [int(text.len() + 1), text.into(), vec![0]].concat();
    }
    let units: Vec<u16> = text.encode_utf16().chain([0]).collect();
    (-(units.len() as i32)).to_le_bytes().into_iter().chain(units.into_iter().flat_map(u16::to_le_bytes)).collect()
}

impl Property {
    fn types(&self) -> Vec<&'static str> {
        match self {
            Self::Float(_) => vec!["FloatProperty"],
            Self::Int(_) => vec!["IntProperty"],
            Self::Byte(_) => vec!["ByteProperty"],
            Self::Bool(_) => vec!["BoolProperty"],
            Self::Enum(_) => vec!["EnumProperty", "SomeEnum"],
            Self::Name(_) => vec!["NameProperty"],
            Self::Str(_) => vec!["StrProperty"],
            Self::Text(_) => vec!["TextProperty"],
            Self::Object(_) | Self::Export(_) => vec!["ObjectProperty"],
            Self::Tags(_) => vec!["StructProperty", "GameplayTagContainer"],
            Self::Key(..) => vec!["StructProperty", "SimpleCurveKey"],
            Self::RichKey { .. } => vec!["StructProperty", "RichCurveKey"],
            Self::Struct(_) => vec!["StructProperty", "SomeStruct"],
            Self::Soft(_) => vec!["SoftObjectProperty"],
            Self::Pairs(_) => vec!["MapProperty"],
            Self::Array(items) => {
                [vec!["ArrayProperty"], items.first().map_or(vec!["IntProperty"], Self::types)].concat()
            }
        }
    }
}

impl Package {
    pub fn name(&mut self, name: &str) -> Vec<u8> {
        let place = self.names.iter().position(|held| held == name).unwrap_or(self.names.len());
        self.names.extend((place == self.names.len()).then(|| name.to_owned()));
        [int(place), int(0)].concat()
    }

    pub fn import(&mut self, path: &str) -> i32 {
        path.split(['.', ':']).fold(0, |outer, name| {
            self.imports.push((outer, name.to_owned()));
            -(self.imports.len() as i32)
        })
    }

    fn data(&mut self, property: &Property) -> Vec<u8> {
        match property {
            Property::Float(value) => value.to_le_bytes().into(),
            Property::Int(value) | Property::Export(value) => value.to_le_bytes().into(),
            Property::Byte(value) => vec![*value],
            Property::Bool(_) => Vec::new(),
            Property::Enum(name) | Property::Name(name) => self.name(name),
            Property::Str(text) => string(text),
            Property::Text(text) => [vec![0; 5], string("namespace"), string("key"), string(text)].concat(),
            Property::Object(path) => self.import(path).to_le_bytes().into(),
            Property::Tags(tags) => [int(tags.len()), tags.iter().flat_map(|tag| self.name(tag)).collect()].concat(),
            Property::Key(level, value) => [level.to_le_bytes(), value.to_le_bytes()].concat(),
            &Property::RichKey { mode, time, value, arrive, leave } => {
                [vec![mode, 0, 0], [time, value, arrive, 0.0, leave, 0.0].map(f32::to_le_bytes).concat()].concat()
            }
            Property::Struct(fields) => self.fields(fields),
            Property::Soft(path) if self.v5 == 0 => [self.name(path), int(0)].concat(),
            Property::Soft(path) => int((self.soft_paths.len(), self.soft_paths.push(path)).0),
            Property::Pairs(entries) => {
                let data = entries.iter().flat_map(|(key, value)| [self.data(key), self.data(value)].concat());
                [int(0), int(entries.len()), data.collect()].concat()
            }
            Property::Array(items) => {
                let data: Vec<u8> = items.iter().flat_map(|item| self.data(item)).collect();
                let of_structs = items.first().filter(|first| self.v5 < 1012 && first.types()[0] == "StructProperty");
                let header = of_structs.map(|first| self.header("Items", first, data.len())).unwrap_or_default();
                [int(items.len()), header, data].concat()
            }
        }
    }

    fn header(&mut self, name: &str, property: &Property, size: usize) -> Vec<u8> {
        let (types, is_true) = (property.types(), matches!(property, Property::Bool(true)));
        let mut header = self.name(name);
        let sides = if let Property::Pairs(entries) = property {
            vec![entries[0].0.types(), entries[0].1.types()]
        } else {
            Vec::new()
        };
        if self.v5 >= 1012 {
            for (types, branches) in [(&types, sides.len())].into_iter().chain(sides.iter().map(|side| (side, 0))) {
                for (index, name) in types.iter().enumerate() {
                    header.extend([self.name(name), int(branches + usize::from(index + 1 < types.len()))].concat());
                }
            }
            return [header, int(size), vec![if is_true { 16 } else { 0 }]].concat();
        }
        let extras = match (types[0], types.get(1)) {
            ("MapProperty", _) => sides.iter().flat_map(|side| self.name(side[0])).collect(),
            ("BoolProperty", _) => vec![is_true.into()],
            ("StructProperty", Some(inner)) => [self.name(inner), vec![0; 16]].concat(),
            (_, inner) => inner.map(|inner| self.name(inner)).unwrap_or_default(),
        };
        [header, self.name(types[0]), int(size), int(0), extras, vec![0; 1 + usize::from(self.v5 >= 1011)]].concat()
    }

    fn fields(&mut self, fields: &Fields) -> Vec<u8> {
        let mut bytes = Vec::new();
        for (name, property) in fields {
            let data = self.data(property);
            bytes.extend([self.header(name, property, data.len()), data].concat());
        }
        [bytes, self.name("None")].concat()
    }

    pub fn export(&mut self, references: [i32; 4], name: &str, fields: &Fields, rest: Vec<u8>) {
        let data = [vec![0; usize::from(self.v5 >= 1011)], self.fields(fields), rest].concat();
        self.exports.push((references, name.to_owned(), data));
    }

    fn summary(&self, path: &str, tables: [usize; 8]) -> Vec<u8> {
        let (v5, [names, at_names, at_soft_paths, exports, at_exports, imports, at_imports, end]) =
            (self.v5, tables.map(int));
        let blank = |is_there: bool, length| vec![0; if is_there { length } else { 0 }];
        let versions = match v5 {
            0 => vec![-7, 864, 517, 0],
            _ => vec![if v5 >= 1016 { -9 } else { -8 }, 864, 522, v5, 0],
        };
        // The editor's and the framework's; then those of releases, and of UE5's two branches.
        let streams =
            [(0xE4B0_68ED_u32, 37), (0xCFFC_743F, 35), (0x9C54_D522, 44), (0x697D_D581, 119), (0xD89B_5E42, 51)];
        let streams = &streams[..if v5 == 0 { 2 } else { 5 }];
        [
            0x9E2A_83C1_u32.to_le_bytes().into(),
            versions.into_iter().flat_map(i32::to_le_bytes).collect(),
            blank(v5 >= 1016, 24),
            int(streams.len()),
            streams
                .iter()
                .flat_map(|(id, version)| [id.to_le_bytes().into(), vec![7; 12], int(*version)].concat())
                .collect(),
            blank(v5 < 1016, 4),
            string(if v5 == 0 { "None" } else { path }),
            [int(0), names, at_names].concat(),
            if v5 >= 1008 { [int(self.soft_paths.len()), at_soft_paths].concat() } else { Vec::new() },
            [string("localisation"), vec![0; 8], exports, at_exports, imports, at_imports].concat(),
            blank(v5 >= 1015, 16),
            blank(v5 >= 1014, 4),
            end,
        ]
        .concat()
    }

    pub fn finish(mut self, path: &str) -> Vec<u8> {
        self.name(path);
        let (imports, exports) = (std::mem::take(&mut self.imports), std::mem::take(&mut self.exports));
        let listed = self.soft_paths.clone();
        let tail = if self.v5 == 0 { 0 } else { 12 };
        let import = |(outer, name): &(i32, String)| {
            [vec![0; 16], outer.to_le_bytes().into(), self.name(name), vec![0; tail]].concat()
        };
        let import_table: Vec<u8> = imports.iter().flat_map(import).collect();
        let export_names: Vec<_> = exports.iter().map(|(_, name, _)| self.name(name)).collect();
        let soft_path = |path: &str| {
            let (package, asset) = path.split_once('.').unwrap();
            [self.name(package), self.name(asset), int(0)].concat()
        };
        let soft_paths: Vec<u8> = listed.into_iter().flat_map(soft_path).collect();
        let names: Vec<u8> = self.names.iter().flat_map(|name| [string(name), int(0)].concat()).collect();

        let at_names = self.summary(path, [0; 8]).len();
        let at_imports = at_names + names.len() + soft_paths.len();
        let at_exports = at_imports + import_table.len();
        let end = at_exports + exports.len() * 64;
        let (mut export_table, mut data) = (Vec::new(), Vec::<u8>::new());
        for ((references, _, bytes), name) in exports.iter().zip(export_names) {
            let extent = [bytes.len(), end + data.len()].map(|size| (size as i64).to_le_bytes()).concat();
            export_table
                .extend([references.map(i32::to_le_bytes).concat(), name, int(0), extent, vec![0; 20]].concat());
            data.extend(bytes);
        }
        let tables = [
            self.names.len(),
            at_names,
            at_names + names.len(),
            exports.len(),
            at_exports,
            imports.len(),
            at_imports,
            end,
        ];
        [self.summary(path, tables), names, soft_paths, import_table, export_table, data].concat()
    }
}

/// Each component is its class and its properties.
pub fn blueprint(v5: i32, path: &str, parent: &str, fields: Fields, components: &[(&str, Fields)]) -> Vec<u8> {
    class(v5, path, parent, fields, components).finish(path)
}

pub(super) fn class(v5: i32, path: &str, parent: &str, mut fields: Fields, components: &[(&str, Fields)]) -> Package {
    let (mut package, name) = (Package { v5, ..Package::default() }, path.rsplit('/').next().unwrap());
    let class = [package.import("/Script/Engine.BlueprintGeneratedClass"), package.import(parent), 0, 0];
    package.export(class, &format!("{name}_C"), &Vec::new(), Vec::new());
    let listed = (3..).take(components.len()).map(Property::Export).collect();
    fields.extend((!components.is_empty()).then_some(("GEComponents", Property::Array(listed))));
    package.export([1, 0, 0, 0], &format!("Default__{name}_C"), &fields, Vec::new());
    for (class, fields) in components {
        let engine = format!("/Script/GameplayAbilities.{class}GameplayEffectComponent");
        let class = package.import(if class.starts_with('/') { class } else { &engine });
        package.export([class, 0, 0, 2], "Component", fields, Vec::new());
    }
    package
}

/// An asset that is no class. It is export 1, and its `parts` follow.
pub fn object(v5: i32, path: &str, class: &str, fields: Fields, parts: &[(&str, Fields)]) -> Vec<u8> {
    let mut package = Package { v5, ..Package::default() };
    let class = package.import(class);
    package.export([class, 0, 0, 0], path.rsplit('/').next().unwrap(), &fields, int(0));
    for (class, fields) in parts {
        let class = package.import(class);
        package.export([class, 0, 0, 1], "Part", fields, int(0));
    }
    package.finish(path)
}

pub fn data_table(v5: i32, path: &str, row_struct: &'static str, rows: &[(&str, Fields)]) -> Vec<u8> {
    let mut package = Package { v5, ..Package::default() };
    let class = package.import("/Script/Engine.DataTable");
    let data = rows.iter().flat_map(|(name, fields)| [package.name(name), package.fields(fields)].concat()).collect();
    let (fields, rest) = (vec![("RowStruct", Property::Object(row_struct))], [int(0), int(rows.len()), data].concat());
    package.export([class, 0, 0, 0], path.rsplit('/').next().unwrap(), &fields, rest);
    package.finish(path)
}

pub fn redirector(path: &str, to: &str) -> Vec<u8> {
    let mut package = Package { v5: 1013, ..Package::default() };
    let (class, to) = (package.import("/Script/CoreUObject.ObjectRedirector"), package.import(to));
    package.export(
        [class, 0, 0, 0],
        path.rsplit('/').next().unwrap(),
        &Vec::new(),
        [int(0), to.to_le_bytes().into()].concat(),
    );
    package.finish(path)
}

pub fn tag(name: &'static str) -> Property {
    Property::Struct(vec![("TagName", Property::Name(name))])
}

pub fn effect(path: &str, fields: Fields) -> Vec<u8> {
    blueprint(1013, path, ENGINE_EFFECT, fields, &[])
}

pub fn curve_table(v5: i32, path: &str, rows: &[(&str, Fields)]) -> Vec<u8> {
    curve_table_in_mode(v5, path, Some(1), rows)
}

/// The mode is 1 for simple curves and 2 for rich ones. An old table has none.
pub fn curve_table_in_mode(v5: i32, path: &str, mode: Option<u8>, rows: &[(&str, Fields)]) -> Vec<u8> {
    let mut package = Package { v5, ..Package::default() };
    let class = package.import("/Script/Engine.CurveTable");
    let data = rows.iter().flat_map(|(name, fields)| [package.name(name), package.fields(fields)].concat()).collect();
    let rest = [int(0), int(rows.len()), Vec::from_iter(mode), data].concat();
    package.export([class, 0, 0, 0], path.rsplit('/').next().unwrap(), &Vec::new(), rest);
    package.finish(path)
}

pub fn float(value: f32) -> Property {
    Property::Struct(vec![("Value", Property::Float(value))])
}

pub fn scalable(value: f32) -> Property {
    Property::Struct(vec![("ScalableFloatMagnitude", float(value))])
}

/// `class` is that of its set.
pub fn attribute(class: &'static str, name: &'static str) -> Property {
    let field = Property::Object(format!("{class}:{name}").leak());
    Property::Struct(vec![
        ("AttributeName", Property::Str(name)),
        ("Attribute", field),
        ("AttributeOwner", Property::Object(class)),
    ])
}

pub fn adding(name: &'static str, magnitude: Property) -> (&'static str, Property) {
    let modifier = vec![("Attribute", attribute("/Script/Game.Vitals", name)), ("ModifierMagnitude", magnitude)];
    ("Modifiers", Property::Array(vec![Property::Struct(modifier)]))
}
