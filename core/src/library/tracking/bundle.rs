//! A bundle that logs what is asked of it, and indexes itself as it is asked.

use std::cell::{OnceCell, RefCell};
use std::collections::{HashMap, HashSet};

use super::*;
use crate::asset::*;
use crate::library::Redirects;

const KINDS: usize = Kind::ALL.len();

/// The rules, the vitals, the redirects and the repeated names are not logged: all work is taken to depend on them.
pub struct TrackedBundle<'a> {
    pub rules: Rules,
    pub vitals: &'a Vitals,
    bundle: &'a Bundle,
    is_logging: bool,
    log: RefCell<Vec<Access>>,
    redirects: OnceCell<Redirects>,
    /// The names that more than one asset has, each as its second asset spells it.
    repeats: HashSet<&'a AssetId>,
    names: [OnceCell<NameList>; KINDS],
    /// The first and the last declaration of each attribute, by its key.
    attributes: OnceCell<HashMap<Box<str>, [AttributePosition; 2]>>,
    attribute_names: OnceCell<NameList>,
    /// The rows of each curve table, by the table's position.
    rows: RefCell<HashMap<usize, NameList>>,
    curve_names: OnceCell<NameList>,
}

#[derive(Clone, Copy)]
struct AttributePosition {
    set: usize,
    row: usize,
}

impl<'a> TrackedBundle<'a> {
    pub fn new(bundle: &'a Bundle) -> Self {
        Self { is_logging: true, ..Self::for_one_use(bundle) }
    }

    /// For work that is not kept, and so needs no log.
    pub fn for_one_use(bundle: &'a Bundle) -> Self {
        let (log, redirects, names, attributes, attribute_names, rows, curve_names) = Default::default();
        Self {
            rules: bundle.rules,
            vitals: &bundle.vitals,
            bundle,
            is_logging: false,
            log,
            redirects,
            repeats: bundle.repeats.iter().map(|(id, _)| id).collect(),
            names,
            attributes,
            attribute_names,
            rows,
            curve_names,
        }
    }

    /// Gives `work` a log of its own. Any work around it sees none of that, unless it is replayed.
    pub fn track<R>(&self, work: impl FnOnce() -> R) -> (R, AccessLog) {
        let outer = self.log.take();
        let result = work();
        let mut log = self.log.replace(outer);
        log.sort_unstable();
        log.dedup();
        (result, AccessLog(log.into()))
    }

    /// Logs a question. One about something derived from the bundle is answered by [`BundleDiff::add`].
    pub fn log(&self, question: impl Hash) {
        if self.is_logging {
            self.log.borrow_mut().push(Access::of(question));
        }
    }

    /// For work that may depend on any asset.
    pub fn log_all(&self) {
        for &kind in Kind::ALL {
            self.log(Question::All(kind));
        }
    }

    /// Whoever reads this has to [`replay`](Self::replay) a log of what they read, or else [`log_all`](Self::log_all).
    pub fn unlogged(&self) -> &'a Bundle {
        self.bundle
    }

    /// For work that uses the result of earlier work.
    pub fn replay(&self, log: &AccessLog) {
        if self.is_logging {
            self.log.borrow_mut().extend_from_slice(&log.0);
        }
    }

    pub fn redirects(&self) -> &Redirects {
        self.redirects.get_or_init(|| Redirects::of(self.bundle))
    }

    /// The id of a later asset with the same name.
    pub fn repeat_of(&self, id: &AssetId) -> Option<&'a AssetId> {
        self.repeats.get(id).copied()
    }

    /// Only for sorting and for caches, since it is not logged. Assets that stay keep their order.
    pub fn position(&self, id: &AssetId) -> Option<usize> {
        self.bundle.assets.position(id)
    }

    /// The id as the asset itself spells it.
    pub fn id(&self, id: &AssetId) -> Option<&'a AssetId> {
        self.log(Question::Exists(id.kind, id.name.key()));
        self.bundle.assets.get_key_value(id).map(|(id, _)| id)
    }

    pub fn asset(&self, id: &AssetId) -> Option<&'a Asset> {
        self.entry(id).map(|(.., asset)| asset)
    }

    /// An asset with its position, and its id as it spells it.
    pub fn entry(&self, id: &AssetId) -> Option<(usize, &'a AssetId, &'a Asset)> {
        self.log(Question::Asset(id.kind, id.name.key()));
        let position = self.position(id)?;
        let (id, asset) = self.bundle.assets.at(position);
        Some((position, id, asset))
    }

    pub fn find<T: AssetType>(&self, name: &Name) -> Option<(&'a AssetId, &'a T)> {
        let (_, id, asset) = self.entry(&AssetId::new(T::KIND, name.clone()))?;
        Some((id, T::of(asset)?))
    }

    pub fn get<T: AssetType>(&self, name: &Name) -> Option<&'a T> {
        self.find(name).map(|(_, asset)| asset)
    }

    pub fn assets(&self) -> impl Iterator<Item = (&'a AssetId, &'a Asset)> + use<'a> {
        self.log_all();
        self.bundle.assets.iter()
    }

    pub fn all<T: AssetType>(&self) -> impl Iterator<Item = (&'a Name, &'a T)> + use<'a, T> {
        self.log(Question::All(T::KIND));
        self.bundle.all()
    }

    pub fn names(&self, kind: Kind) -> &NameList {
        self.log(Question::Names(kind));
        self.names[kind as usize].get_or_init(|| self.bundle.names(kind).cloned().collect())
    }

    fn at<T: AssetType>(&self, position: usize) -> (&'a Name, &'a T) {
        let (id, asset) = self.bundle.assets.at(position);
        (&id.name, T::of(asset).expect("an asset is of its id's kind"))
    }

    /// The first set that declares the attribute with this key, and the name as it has it.
    pub fn declaration(&self, key: &str) -> Option<(&'a Name, &'a AttributeName)> {
        self.log(Question::Declaration(key));
        let [first, _] = self.attribute_positions().get(key)?;
        let (name, set) = self.at::<AttributeSet>(first.set);
        Some((name, &set.attributes[first.row].0))
    }

    /// The attribute with this key. Of several, which is an error, it is the last.
    pub fn attribute(&self, key: &str) -> Option<&'a Attribute> {
        self.log(Question::Attribute(key));
        let [_, last] = self.attribute_positions().get(key)?;
        Some(&self.at::<AttributeSet>(last.set).1.attributes[last.row].1)
    }

    fn attribute_positions(&self) -> &HashMap<Box<str>, [AttributePosition; 2]> {
        self.attributes.get_or_init(|| {
            let mut positions = HashMap::new();
            for &set in self.bundle.assets.positions(Kind::AttributeSet) {
                for (row, name) in self.at::<AttributeSet>(set).1.attributes.names().enumerate() {
                    let position = AttributePosition { set, row };
                    positions.entry(name.key().into()).or_insert([position; 2])[1] = position;
                }
            }
            positions
        })
    }

    pub fn attributes(&self) -> impl Iterator<Item = &'a (AttributeName, Attribute)> {
        self.all::<AttributeSet>().flat_map(|(_, set)| set.attributes.iter())
    }

    pub fn attribute_names(&self) -> &NameList {
        self.log(Question::All(Kind::AttributeSet));
        self.attribute_names.get_or_init(|| self.bundle.attributes().map(|(name, _)| name.0.clone()).collect())
    }

    /// The table of a curve that is named as `Table.Row`, and the index of its row.
    pub fn curve(&self, name: &Name) -> Option<(&'a AssetId, &'a CurveTable, usize)> {
        let (table, row) = name.as_str().split_once('.')?;
        let (position, id, table) = self.entry(&AssetId::new(Kind::CurveTable, table))?;
        let (table, mut rows) = (CurveTable::of(table)?, self.rows.borrow_mut());
        let rows = rows.entry(position).or_insert_with(|| table.curves.names().cloned().collect());
        Some((id, table, rows.position(&row.into())?))
    }

    pub fn curve_names(&self) -> &NameList {
        self.log(Question::All(Kind::CurveTable));
        self.curve_names.get_or_init(|| self.bundle.curve_names().collect())
    }

    pub fn ancestors<T: AssetType + Inherits>(&self, asset: &T) -> Ancestors<'a, T> {
        ancestors_of(asset, |name| self.find(name))
    }

    pub fn whole_effect(&self, effect: &Effect) -> Effect {
        with_inherited(effect, self.ancestors(effect), Effect::inheriting)
    }

    pub fn whole_actor(&self, actor: &Actor) -> Actor {
        with_inherited(actor, self.ancestors(actor), Actor::inheriting)
    }

    pub fn sets_of(&self, whole: &Actor) -> Vec<(&'a Name, &'a AttributeSet)> {
        let Some(listed) = &whole.attribute_sets else { return self.all().collect() };
        with_implied_sets(whole, listed.iter().filter_map(|name| self.find(name)), |attribute| {
            let (set, _) = self.declaration(attribute.key())?;
            Some((set, self.get(set)?))
        })
    }
}

/// The set that declares each attribute, by the attribute's key.
pub(in crate::library) struct Declarations<'a>(pub &'a TrackedBundle<'a>);

impl<'a> Declarations<'a> {
    pub fn get(&self, key: &str) -> Option<(&'a Name, &'a AttributeName)> {
        self.0.declaration(key)
    }
}
