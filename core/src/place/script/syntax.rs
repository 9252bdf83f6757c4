//! Parses Luau, and reports its syntax errors.

use full_moon::LuaVersion;
use full_moon::ast::Ast;
use serde::Serialize;

use super::nesting;

const DEEPEST_NESTING: usize = 2000;
const STACK_BYTES_PER_LEVEL: usize = 128 << 10;
const SPARE_LEVELS: usize = 32;
const MOST_ERRORS: usize = 10;

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct SyntaxError {
    pub line: usize,
    pub column: usize,
    pub message: String,
}

impl std::fmt::Display for SyntaxError {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "line {}, column {}: {}", self.line, self.column, self.message)
    }
}

/// Runs `read` on the tree, on a stack that is deep enough for it.
pub(super) fn with_tree<T: Send>(source: &str, read: impl FnOnce(&Ast) -> T + Send) -> Result<T, Vec<SyntaxError>> {
    let unchecked = |message: String| vec![SyntaxError { line: 1, column: 1, message }];
    let depth = nesting::depth(source);
    if depth > DEEPEST_NESTING {
        return Err(unchecked(format!("the code nests more than {DEEPEST_NESTING} levels deep")));
    }
    let parse = || match full_moon::parse_fallible(source, LuaVersion::luau()).into_result() {
        Ok(tree) => Ok(read(&tree)),
        Err(errors) => Err(describe(&errors)),
    };
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size((depth + SPARE_LEVELS) * STACK_BYTES_PER_LEVEL);
        let parsed = thread.spawn_scoped(scope, parse).ok().and_then(|thread| thread.join().ok());
        parsed.unwrap_or_else(|| Err(unchecked("the parser could not read this code".to_owned())))
    })
}

fn describe(errors: &[full_moon::Error]) -> Vec<SyntaxError> {
    let mut described: Vec<SyntaxError> = errors
        .iter()
        .map(|error| {
            let (start, _) = error.range();
            SyntaxError {
                line: start.line(),
                column: start.character(),
                message: crate::place::excerpt(&error.error_message()),
            }
        })
        .collect();
    described.sort_by_key(|error| error.line);
    // What follows the first error on a line is usually its echo.
    described.dedup_by_key(|error| error.line);
    described.truncate(MOST_ERRORS);
    described
}

/// Empty for a script that parses.
pub fn check(text: &[u8]) -> Vec<SyntaxError> {
    with_tree(&String::from_utf8_lossy(text), |_| ()).err().unwrap_or_default()
}
