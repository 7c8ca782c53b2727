//! A problem with an asset, as data.

use std::fmt;
use std::ops::Range;

use crate::asset::{AssetId, FieldPath};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Severity {
    Error,
    Warning,
}

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, strum::Display, strum::IntoStaticStr, strum::VariantArray,
)]
#[strum(serialize_all = "kebab-case")]
pub enum DiagnosticCode {
    UnreadableFile,
    MissingAsset,
    MissingAttribute,
    MissingCurve,
    MissingNode,
    MissingActor,
    UnknownName,
    InvalidName,
    RepeatedName,
    BadFormula,
    Misplaced,
    Loop,
    BadCurve,
    NoResult,
    FullWithoutMax,
    VariablesNotInstanced,
    BackwardWindow,
    NoActor,
    BadPeriod,
    // The warnings start here.
    UndeclaredTag,
    TagNeverGranted,
    ImpossibleRequirement,
    SelfInhibiting,
    LastingFieldOnInstant,
    ExecutionWithoutPeriod,
    DeadStackingOption,
    DeadOption,
    MaxDurationTooShort,
    ChanceOverOne,
    EffectLoop,
    CallerNeverSet,
    CueWithoutHandler,
    PercentAsMultiplier,
    MultipliersReachZero,
    OverrideConflict,
    LastingModifierOnMeta,
    LastingModifierOnPool,
    PeriodicMultiplier,
    LiveLoop,
    CooldownNotTimed,
    CostGives,
    NeverCommits,
    UnreachableNode,
    AbilityNeverGranted,
    BadStoppingDistance,
    EmptyTeam,
    StepAfterEnd,
    Placeholder,
    UnknownAllow,
}

impl DiagnosticCode {
    pub fn severity(self) -> Severity {
        if self < Self::UndeclaredTag { Severity::Error } else { Severity::Warning }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Diagnostic {
    pub code: DiagnosticCode,
    pub asset: AssetId,
    pub path: FieldPath,
    /// The bytes at fault, when the field holds a formula or a query.
    pub span: Option<Range<usize>>,
    pub message: String,
    /// The name that was probably meant.
    pub suggestion: Option<String>,
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { asset, path, message, .. } = self;
        if path.is_empty() {
            write!(f, "{asset}: {message}")?
        } else {
            write!(f, "{asset}, {path}: {message}")?
        }
        self.suggestion.iter().try_for_each(|near| write!(f, "; did you mean `{near}`?"))
    }
}
