//! Parses Luau, to report syntax errors and to weave a time limit into code.

use full_moon::LuaVersion;
use full_moon::ast::{self, Ast};
use full_moon::node::Node;
use full_moon::tokenizer::TokenReference;
use full_moon::visitors::Visitor;
use serde::Serialize;

use super::nesting;

pub const DEEPEST_NESTING: usize = 2000;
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
        write!(
            formatter,
            "line {}, column {}: {}",
            self.line, self.column, self.message
        )
    }
}

/// Runs `read` on the tree, on a stack that is deep enough for it.
fn with_tree<T: Send>(
    source: &str,
    read: impl FnOnce(&Ast) -> T + Send,
) -> Result<T, Vec<SyntaxError>> {
    let unchecked = |message: String| {
        vec![SyntaxError {
            line: 1,
            column: 1,
            message,
        }]
    };
    let depth = nesting::depth(source);
    if depth > DEEPEST_NESTING {
        return Err(unchecked(format!(
            "the code nests more than {DEEPEST_NESTING} levels deep"
        )));
    }
    let parse = || match full_moon::parse_fallible(source, LuaVersion::luau()).into_result() {
        Ok(tree) => Ok(read(&tree)),
        Err(errors) => Err(describe(&errors)),
    };
    std::thread::scope(|scope| {
        let thread =
            std::thread::Builder::new().stack_size((depth + SPARE_LEVELS) * STACK_BYTES_PER_LEVEL);
        let parsed = thread
            .spawn_scoped(scope, parse)
            .ok()
            .and_then(|thread| thread.join().ok());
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
    with_tree(&String::from_utf8_lossy(text), |_| ())
        .err()
        .unwrap_or_default()
}

/// The byte offsets at which each loop's and function's body starts.
#[derive(Default)]
struct Bodies(Vec<usize>);

impl Bodies {
    fn after(&mut self, keyword: &TokenReference) {
        self.0.push(keyword.token().end_position().bytes());
    }
}

impl Visitor for Bodies {
    fn visit_while(&mut self, node: &ast::While) {
        self.after(node.do_token());
    }

    fn visit_repeat(&mut self, node: &ast::Repeat) {
        self.after(node.repeat_token());
    }

    fn visit_numeric_for(&mut self, node: &ast::NumericFor) {
        self.after(node.do_token());
    }

    fn visit_generic_for(&mut self, node: &ast::GenericFor) {
        self.after(node.do_token());
    }

    // Recursion runs as long as any loop.
    fn visit_function_body(&mut self, node: &ast::FunctionBody) {
        let block = node.block();
        let tokens = block
            .stmts()
            .next()
            .map(Node::tokens)
            .or_else(|| block.last_stmt().map(Node::tokens));
        self.0.extend(
            tokens
                .into_iter()
                .flatten()
                .map(|token| token.token().start_position().bytes())
                .min(),
        );
    }
}

/// Makes a chunk that takes a function and returns `source` as a function that calls the first at
/// the top of every loop and function. Line numbers stay as they were.
pub fn weave_deadline(source: &str) -> Result<String, Vec<SyntaxError>> {
    let mut starts = with_tree(source, |tree| {
        let mut bodies = Bodies::default();
        bodies.visit_ast(tree);
        bodies.0
    })?;
    starts.sort_unstable();

    // A name that the code cannot shadow, since it would have to contain its own hash.
    let check = format!("_{}", super::revision(source.as_bytes()));
    let mut woven = format!("local {check} = ... return function(...) ");
    let mut next = 0;
    for start in starts {
        woven.push_str(&source[next..start]);
        woven.push_str(&format!(" {check}(); "));
        next = start;
    }
    woven.push_str(&source[next..]);
    woven.push_str("\nend");
    Ok(woven)
}
