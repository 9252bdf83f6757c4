//! The order of names and paths in answers.

use std::cmp::Ordering;

/// Alphabetical in any case, with runs of digits by value: `Part2` before `Part10`, and a parent
/// straight before its children.
pub fn natural(left: &str, right: &str) -> Ordering {
    let (a, b) = (left.as_bytes(), right.as_bytes());
    // Paths share long beginnings, which are passed over up to the number that they may end in.
    let shared = a.iter().zip(b).take_while(|(x, y)| x == y).count();
    let start = a[..shared].iter().rposition(|byte| !byte.is_ascii_digit()).map_or(0, |last| last + 1);
    let (mut a, mut b) = (&a[start..], &b[start..]);
    while let (Some(&x), Some(&y)) = (a.first(), b.first()) {
        let order = if x.is_ascii_digit() && y.is_ascii_digit() {
            take_number(&mut a).cmp(&take_number(&mut b))
        } else {
            (a, b) = (&a[1..], &b[1..]);
            rank(x).cmp(&rank(y))
        };
        if order.is_ne() {
            return order;
        }
    }
    a.len().cmp(&b.len()).then_with(|| left.cmp(right))
}

fn rank(byte: u8) -> u8 {
    match byte {
        b'.' => 0,
        b'[' => 1,
        _ => byte.to_ascii_lowercase().max(2),
    }
}

/// The leading digits, as something that compares like their value.
fn take_number<'a>(text: &mut &'a [u8]) -> (usize, &'a [u8]) {
    let (digits, rest) = text.split_at(text.iter().take_while(|byte| byte.is_ascii_digit()).count());
    *text = rest;
    let digits = &digits[digits.iter().take_while(|digit| **digit == b'0').count()..];
    (digits.len(), digits)
}
