//! Script text. It is bytes throughout, so that what an edit does not touch stays as it was.

pub mod edit;
pub mod excerpt;
pub mod syntax;
pub mod weave;

use std::time::Duration;

use sha2::{Digest, Sha256};

use super::bytes::visible;

/// The lines with their ends. A final line end starts no further line.
pub fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split_inclusive(|byte| *byte == b'\n')
}

pub fn without_line_end(line: &[u8]) -> &[u8] {
    line.strip_suffix(b"\r\n").or_else(|| line.strip_suffix(b"\n")).unwrap_or(line)
}

/// The line end that most of the text uses.
pub fn line_end(text: &[u8]) -> &'static [u8] {
    let windows = lines(text).filter(|line| line.ends_with(b"\r\n")).count();
    let all = lines(text).filter(|line| line.ends_with(b"\n")).count();
    if windows * 2 > all { b"\r\n" } else { b"\n" }
}

pub fn with_line_ends(text: &[u8], end: &[u8]) -> Vec<u8> {
    let mut converted = Vec::with_capacity(text.len());
    for line in lines(text) {
        converted.extend_from_slice(without_line_end(line));
        if line.ends_with(b"\n") {
            converted.extend_from_slice(end);
        }
    }
    converted
}

/// Names a text, whatever its line ends. The plugin's `Scripts.revision` gives the same.
pub fn revision(text: &[u8]) -> String {
    hex::encode(&Sha256::digest(with_line_ends(text, b"\n"))[..6])
}

/// The numbers, in the new text, of the lines that a unified diff adds.
pub fn added_lines(diff: &str) -> Vec<usize> {
    let (mut added, mut next) = (Vec::new(), 0);
    for line in diff.lines() {
        match line.split_once(" +").filter(|_| line.starts_with("@@")) {
            Some((_, range)) => next = range.split([',', ' ']).next().and_then(|it| it.parse().ok()).unwrap_or(0),
            None if line.starts_with('-') => {}
            None => {
                added.extend(line.starts_with('+').then_some(next));
                next += 1;
            }
        }
    }
    added
}

/// Hunks only, with no file header. A change of line ends alone shows as none.
pub fn unified_diff(before: &[u8], after: &[u8]) -> String {
    let [before, after] = [before, after].map(|text| visible(&with_line_ends(text, b"\n")));
    // Past the time limit the diff is still right, only longer than it need be.
    let diff = similar::TextDiff::configure().timeout(Duration::from_secs(1)).diff_lines(&before, &after);
    diff.unified_diff().context_radius(2).missing_newline_hint(false).to_string()
}
