//! The bounds of a number in the config.

use anyhow::Result;

/// Refuses a number outside its range, naming the key.
pub fn require<T>(key: &str, value: T, range: std::ops::RangeInclusive<T>) -> Result<()>
where
    T: PartialOrd + std::fmt::Display,
{
    let (low, high) = (range.start(), range.end());
    anyhow::ensure!(
        range.contains(&value),
        t!("config.out_of_range", key = key, value = value, low = low, high = high)
    );
    Ok(())
}
