//! Days of the Gregorian calendar, as a credential counts them.

use core::fmt;
use core::str::FromStr;

use super::error::Error;

const YEARS: core::ops::RangeInclusive<u32> = 1900..=2599;

/// A day from 1900-01-01 to 2599-12-31. It is parsed and printed as `YYYY-MM-DD`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Date(pub(crate) u32);

/// The days from 1900-01-01 to the start of a month. Month 13 is the next year's January.
const fn days_before(year: u32, month: u32) -> u32 {
    // Years that start in March have their leap day last, and months of 153 days in each five.
    let (year, month) = if month < 3 { (year - 1, month + 9) } else { (year, month - 3) };
    365 * year + year / 4 - year / 100 + year / 400 + (153 * month + 2) / 5 - 693_901
}

impl Date {
    pub(crate) const LAST: Self = Self(days_before(*YEARS.end(), 13) - 1);

    /// The day that is `days` after 1900-01-01, if that is not past 2599-12-31.
    pub fn from_days(days: u32) -> Option<Self> {
        (days <= Self::LAST.0).then_some(Self(days))
    }

    /// The days since 1900-01-01.
    pub fn days(self) -> u32 {
        self.0
    }
}

impl FromStr for Date {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let parse = || {
            let mut parts = text.split('-');
            let mut number = |len: usize| -> Option<u32> {
                let is_digits =
                    |part: &&str| part.len() == len && part.bytes().all(|b| b.is_ascii_digit());
                parts.next().filter(is_digits)?.parse().ok()
            };
            let (year, month, day) = (number(4)?, number(2)?, number(2)?);
            if parts.next().is_some() || !YEARS.contains(&year) || !(1..=12).contains(&month) {
                return None;
            }
            let days = days_before(year, month) + day.checked_sub(1)?;
            (days < days_before(year, month + 1)).then_some(Self(days))
        };
        let problem = "must be a real day from 1900-01-01 to 2599-12-31, written as YYYY-MM-DD";
        parse().ok_or(Error::Argument { name: "date", problem })
    }
}

impl fmt::Display for Date {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let year = YEARS.rev().find(|&year| days_before(year, 1) <= self.0).unwrap();
        let month = (1..=12).rfind(|&month| days_before(year, month) <= self.0).unwrap();
        write!(f, "{year}-{month:02}-{:02}", self.0 - days_before(year, month) + 1)
    }
}

impl fmt::Debug for Date {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
