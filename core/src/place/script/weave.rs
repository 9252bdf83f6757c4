//! Weaves calls to two of the plugin's functions into a client's code: `Deadline`'s check, which lets
//! a time limit stop any loop, and `Undoable`, which keeps the code one undo step.

use full_moon::ast::{self, Call, Suffix};
use full_moon::node::Node;
use full_moon::tokenizer::TokenReference;
use full_moon::visitors::Visitor;

use super::syntax::{SyntaxError, with_tree};

/// Those that would keep one undo from taking all of the code back.
const WRAPPED_METHODS: [&str; 5] =
    ["Destroy", "ClearAllChildren", "SetWaypoint", "TryBeginRecording", "FinishRecording"];

/// In the order in which those at one offset go.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Insertion {
    Check,
    OpenUndoable,
    CloseUndoable,
}

/// By byte offset.
#[derive(Default)]
struct Insertions(Vec<(usize, Insertion)>);

impl Insertions {
    fn check_after(&mut self, keyword: &TokenReference) {
        self.0.push((keyword.token().end_position().bytes(), Insertion::Check));
    }

    fn before(&mut self, node: &impl Node, insertion: Insertion) {
        let start = node.tokens().map(|token| token.token().start_position().bytes()).min();
        self.0.extend(start.map(|start| (start, insertion)));
    }
}

impl Visitor for Insertions {
    fn visit_while(&mut self, node: &ast::While) {
        self.check_after(node.do_token());
    }

    fn visit_repeat(&mut self, node: &ast::Repeat) {
        self.check_after(node.repeat_token());
    }

    fn visit_numeric_for(&mut self, node: &ast::NumericFor) {
        self.check_after(node.do_token());
    }

    fn visit_generic_for(&mut self, node: &ast::GenericFor) {
        self.check_after(node.do_token());
    }

    // Recursion runs as long as any loop.
    fn visit_function_body(&mut self, node: &ast::FunctionBody) {
        match (node.block().stmts().next(), node.block().last_stmt()) {
            (Some(first), _) => self.before(first, Insertion::Check),
            (None, Some(only)) => self.before(only, Insertion::Check),
            (None, None) => {}
        }
    }

    fn visit_function_call(&mut self, node: &ast::FunctionCall) {
        if let Some(Suffix::Call(Call::MethodCall(method))) = node.suffixes().last()
            && WRAPPED_METHODS.contains(&method.name().token().to_string().as_str())
        {
            self.before(node.prefix(), Insertion::OpenUndoable);
            self.before(method.colon_token(), Insertion::CloseUndoable);
        }
    }
}

/// Makes a chunk that takes the two functions and returns `source` as a function. Line numbers stay
/// as they were.
pub fn weave(source: &str) -> Result<String, Vec<SyntaxError>> {
    let mut insertions = with_tree(source, |tree| {
        let mut insertions = Insertions::default();
        insertions.visit_ast(tree);
        insertions.0
    })?;
    insertions.sort_unstable();

    // Names that the code cannot shadow, since it would have to contain its own hash.
    let hash = super::revision(source.as_bytes());
    let (check, undoable) = (format!("_check{hash}"), format!("_undoable{hash}"));
    let mut woven = format!("local {check}, {undoable} = ... return function(...) ");
    let mut next = 0;
    for (offset, insertion) in insertions {
        woven.push_str(&source[next..offset]);
        woven.push_str(&match insertion {
            Insertion::Check => format!(" {check}(); "),
            Insertion::OpenUndoable => format!(" {undoable}("),
            Insertion::CloseUndoable => ")".to_owned(),
        });
        next = offset;
    }
    woven.push_str(&source[next..]);
    woven.push_str("\nend");
    Ok(woven)
}
