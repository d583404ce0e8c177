//! A rule: stages that are known to work together.

use super::{Count, Filter, Overload, ParseError};

const MAX_FILTERS: usize = 8;

/// The stages of a policy. The default runs every tick that is due.
///
/// ```
/// use tickscope::timestep::{Count, Filter, Overload, Rule};
///
/// let rule = Rule::new(vec![Filter::Mean { frames: 4, guard: None }], Count::Floor, Overload::Drop(8))?;
/// assert_eq!(rule, "mean:4+drop:8".parse()?);
/// assert!(rule.with_overload(Overload::Drop(0)).is_err());
/// # Ok::<(), tickscope::timestep::ParseError>(())
/// ```
#[derive(Debug, Clone, PartialEq, Default)]
pub struct Rule {
    pub(super) filters: Vec<Filter>,
    pub(super) count: Count,
    pub(super) overload: Overload,
    pub(super) sync_start: bool,
    pub(super) skip_idle: bool,
}

impl Rule {
    /// Puts stages together.
    ///
    /// # Errors
    /// If a stage's value is out of range, or two stages cannot work together.
    pub fn new(filters: Vec<Filter>, count: Count, overload: Overload) -> Result<Self, ParseError> {
        Self { filters, count, overload, ..Self::default() }.validated()
    }

    /// The filters, in the order in which they are applied to each delta.
    #[must_use]
    pub fn filters(&self) -> &[Filter] {
        &self.filters
    }

    /// How ticks are counted.
    #[must_use]
    pub fn count(&self) -> Count {
        self.count
    }

    /// What limits the ticks of a frame.
    #[must_use]
    pub fn overload(&self) -> Overload {
        self.overload
    }

    /// `sync-start`: the first frame fires the `reset` or `resync` stage whatever its length.
    #[must_use]
    pub fn syncs_start(&self) -> bool {
        self.sync_start
    }

    /// `skip-idle`: a frame with no tick is not drawn.
    #[must_use]
    pub fn skips_idle(&self) -> bool {
        self.skip_idle
    }

    /// The same rule with other filters.
    ///
    /// # Errors
    /// As for [`Self::new`].
    pub fn with_filters(&self, filters: Vec<Filter>) -> Result<Self, ParseError> {
        Self { filters, ..*self }.validated()
    }

    /// The same rule with another way to count ticks.
    ///
    /// # Errors
    /// As for [`Self::new`].
    pub fn with_count(&self, count: Count) -> Result<Self, ParseError> {
        Self { count, ..self.clone() }.validated()
    }

    /// The same rule with another overload stage.
    ///
    /// # Errors
    /// As for [`Self::new`].
    pub fn with_overload(&self, overload: Overload) -> Result<Self, ParseError> {
        Self { overload, ..self.clone() }.validated()
    }

    /// The same rule with `sync-start`.
    ///
    /// # Errors
    /// If it has no `reset` or `resync` stage.
    pub fn with_sync_start(&self) -> Result<Self, ParseError> {
        Self { sync_start: true, ..self.clone() }.validated()
    }

    /// The same rule with `skip-idle`.
    #[must_use]
    pub fn with_skip_idle(&self) -> Self {
        Self { skip_idle: true, ..self.clone() }
    }

    pub(super) fn validated(self) -> Result<Self, ParseError> {
        if let Some(filter) = self.filters.iter().find(|filter| !filter.is_in_range()) {
            return Err(ParseError::invalid_stage(&filter.to_string()));
        }
        if !self.count.is_in_range() {
            return Err(ParseError::invalid_stage(&self.count.to_string()));
        }
        if !self.overload.is_in_range() {
            return Err(ParseError::invalid_stage(&self.overload.to_string()));
        }
        match self.conflict() {
            Some(reason) => Err(ParseError::Conflict(reason)),
            None => Ok(self),
        }
    }

    fn conflict(&self) -> Option<&'static str> {
        if self.filters.len() > MAX_FILTERS {
            Some("a policy takes at most 8 filters")
        } else if !self.count.is_fixed() && self.overload != Overload::Unbounded {
            Some("variable and semi-fixed have no accumulator to limit; use max-dt, as in max-dt:100ms+variable")
        } else if self.sync_start && !matches!(self.overload, Overload::Reset(_) | Overload::Resync(_)) {
            Some("sync-start needs a reset or resync stage")
        } else {
            None
        }
    }
}
