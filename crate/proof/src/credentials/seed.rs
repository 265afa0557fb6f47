//! The system's random source.

use zeroize::Zeroizing;

use super::error::Error;

/// 32 fresh bytes.
pub fn draw_seed() -> Result<Zeroizing<[u8; 32]>, Error> {
    let mut seed = Zeroizing::new([0; 32]);
    getrandom::fill(&mut *seed).map_err(|_| Error::RandomUnavailable)?;
    Ok(seed)
}
