//! Points, kept exactly, so that ten cases of 0.1 make 1.

use std::fmt;

use serde::{Deserialize, Serialize, Serializer};

const PARTS: u64 = 1000;

/// A mark, in thousandths of a point.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(try_from = "f64")]
pub struct Points(u64);

impl Points {
    /// No points.
    pub const ZERO: Points = Points(0);
    pub(crate) const ONE: Points = Points(PARTS);

    /// The same share of `new_total` as this is of `total`, to the nearest thousandth.
    #[must_use]
    pub fn rescaled(self, total: Points, new_total: Points) -> Points {
        let (product, total) = (u128::from(self.0) * u128::from(new_total.0), u128::from(total.0));
        Points((product + total / 2).checked_div(total).unwrap_or(0) as u64)
    }
}

impl TryFrom<f64> for Points {
    type Error = &'static str;

    fn try_from(points: f64) -> Result<Points, Self::Error> {
        let exact = Points((points * PARTS as f64).round() as u64);
        match f64::from(exact) == points && points <= f64::from(u32::MAX) {
            true => Ok(exact),
            false => Err("points are a number from 0 to 4,294,967,295, with at most three decimals"),
        }
    }
}

impl From<Points> for f64 {
    fn from(points: Points) -> f64 {
        points.0 as f64 / PARTS as f64
    }
}

impl std::str::FromStr for Points {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Points, Self::Err> {
        text.parse().unwrap_or(f64::NAN).try_into()
    }
}

impl std::iter::Sum for Points {
    fn sum<I: Iterator<Item = Points>>(all: I) -> Points {
        Points(all.map(|points| points.0).sum())
    }
}

impl fmt::Display for Points {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f64::from(*self).fmt(f)
    }
}

/// A whole number is written without a point.
impl Serialize for Points {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 % PARTS {
            0 => serializer.serialize_u64(self.0 / PARTS),
            _ => serializer.serialize_f64((*self).into()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn points_are_read_added_and_printed_exactly() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..2000 {
            let (one, other) = (Points(random.u64(..10_000_000)), Points(random.u64(1..10_000)));
            assert_eq!(one.to_string().parse(), Ok(one));
            assert_eq!(other.rescaled(other, one), one);
        }
        assert_eq!(["0.1"; 10].iter().map(|text| text.parse().unwrap()).sum::<Points>().to_string(), "1");
        assert_eq!(Points(2000).rescaled(Points(3000), Points(100_000)).to_string(), "66.667");
        for bad in ["-1", "0.0001", "nan", "inf", "1e12", "two"] {
            assert!(bad.parse::<Points>().is_err(), "{bad}");
        }
    }
}
