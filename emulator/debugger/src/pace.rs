//! How fast the command `run` animates the machine.

use std::time::Duration;

use b6700_inspect::text::counted;
use serde::Serialize;

/// The size of an animated run's steps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::EnumString, strum::VariantNames, Serialize)]
#[strum(serialize_all = "lowercase")]
pub enum StepSize {
    /// One microword, however many cycles it takes.
    Microwords,
    /// One operator.
    Operators,
    /// One statement.
    Statements,
}

/// How fast `run` goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Pace {
    /// So many steps a second.
    Steps(u32, StepSize),
    /// As fast as it can.
    Full,
}

impl Pace {
    /// The time from one step to the next.
    pub fn interval(self) -> Duration {
        match self {
            Pace::Steps(rate, _) => Duration::from_secs(1) / rate.max(1),
            Pace::Full => Duration::ZERO,
        }
    }
}

impl std::fmt::Display for Pace {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Pace::Steps(rate, size) => {
                write!(f, "{} a second", counted((*rate).into(), size.to_string().trim_end_matches('s')))
            }
            Pace::Full => f.write_str("full speed"),
        }
    }
}
