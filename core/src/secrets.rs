//! Making and comparing tokens.

use sha2::{Digest, Sha256};

/// `bytes` random bytes from the operating system, in hexadecimal.
pub fn random_hex(bytes: usize) -> String {
    let mut random = vec![0; bytes];
    getrandom::fill(&mut random).expect("the operating system supplies random bytes");
    hex::encode(random)
}

/// Compares digests, so that the time taken says nothing about the secret.
pub fn matches(secret: &str, offered: &str) -> bool {
    Sha256::digest(secret) == Sha256::digest(offered)
}
