//! Weaves calls to two of the plugin's functions into a client's code: `Deadline`'s check, which lets
//! a time limit stop any loop, and `Undoable`, which keeps the code one undo step.

use studlink_syntax::{Access, Outline};

use super::syntax::{SyntaxError, parse};

/// Those that would keep one undo from taking all of the code back, and those that leave it running.
const WRAPPED_METHODS: [&str; 11] = [
    "Destroy",
    "destroy",
    "ClearAllChildren",
    "SetWaypoint",
    "TryBeginRecording",
    "FinishRecording",
    "Connect",
    "connect",
    "ConnectParallel",
    "Once",
    "AddItem",
];

/// In the order in which those at one offset go.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Insertion {
    Check,
    OpenUndoable,
    CloseUndoable(&'static str),
}

/// With their byte offsets, in order.
fn insertions(outline: &Outline) -> Vec<(usize, Insertion)> {
    // Functions too, since recursion runs as long as any loop.
    let mut insertions: Vec<_> = outline.bodies.iter().map(|start| (*start, Insertion::Check)).collect();
    for member in &outline.members {
        let method = WRAPPED_METHODS.into_iter().find(|method| *method == member.name);
        if let Some(method) = method.filter(|_| member.access != Access::Write) {
            insertions.push((member.object.start, Insertion::OpenUndoable));
            insertions.push((member.object.end, Insertion::CloseUndoable(method)));
        }
    }
    insertions.sort_unstable();
    insertions
}

/// Makes a chunk that takes the two functions and returns `source` as a function. Line numbers stay
/// as they were.
pub fn weave(source: &str) -> Result<String, Vec<SyntaxError>> {
    // Luau reads no further than a zero byte, so it would miss the `end` that we add.
    let source = source.split_once('\0').map_or(source, |(read, _)| read);
    let insertions = insertions(&parse(source.as_bytes())?);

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
            Insertion::CloseUndoable(method) => format!(", \"{method}\")"),
        });
        next = offset;
    }
    woven.push_str(&source[next..]);
    woven.push_str("\nend");
    Ok(woven)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The caller's part of the woven chunk, with short names and single spaces.
    fn woven(source: &str) -> String {
        let chunk = weave(source).unwrap();
        assert!(parse(chunk.as_bytes()).is_ok(), "{chunk}");
        assert_eq!(chunk.lines().count(), source.lines().count() + 1, "lines must keep their numbers");
        let chunk = chunk.replace(&super::super::revision(source.as_bytes()).to_string(), "");
        let body = chunk.split_once("function(...)").unwrap().1.strip_suffix("\nend").unwrap();
        body.split_whitespace().collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn every_loop_and_function_starts_with_a_check() {
        assert_eq!(woven("while true do\nend"), "while true do _check(); end");
        assert_eq!(woven("local function f() f() end"), "local function f() _check(); f() end");
    }

    #[test]
    fn a_destroy_is_wrapped_whether_it_is_called_or_passed() {
        assert_eq!(woven("a.b:Destroy()"), r#"_undoable(a.b, "Destroy"):Destroy()"#);
        assert_eq!(woven("pcall(p.Destroy, p)"), r#"pcall( _undoable(p, "Destroy").Destroy, p)"#);
    }

    #[test]
    fn strings_comments_and_assignments_are_left_alone() {
        let source = "t.Destroy = 'p:Destroy()' -- while true do end";
        assert_eq!(woven(source), source);
    }
}
