//! Randomness from the system, for what nobody may foresee.

fn bytes<const N: usize>() -> [u8; N] {
    let mut bytes = [0; N];
    getrandom::fill(&mut bytes).expect("the system has a source of randomness");
    bytes
}

/// It has 53 bits, which any reader of JSON keeps.
pub(crate) fn seed() -> u64 {
    u64::from_le_bytes(bytes()) >> 11
}

/// 128 bits, for a link.
pub(crate) fn token() -> String {
    hex::encode(bytes::<16>())
}
