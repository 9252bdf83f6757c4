//! Checkpoints of whole places, held to the files that a save writes.

use std::path::{Path, PathBuf};

use studlink_core::control::Command;
use studlink_core::runtime::review::Baseline;
use studlink_testkit::{App, Json, json};

/// The parts that are not where a joint wants them, as when random welds contradict each other.
const STRAINED: &str = "local strained = {}
    for _, joint in workspace:QueryDescendants('JointInstance') do
        if joint.Part0 and joint.Part1 and not (joint.Part0.CFrame * joint.C0):FuzzyEq(joint.Part1.CFrame * joint.C1, 1e-4) then
            table.insert(strained, joint:GetFullName())
        end
    end
    return strained";

struct Trial(App);

/// A checkpoint, and a save of the same moment.
struct Moment {
    name: &'static str,
    file: PathBuf,
    is_strained: bool,
}

impl Trial {
    fn mutate(&self, seed: u32) {
        let source = format!("(function(...)\n{}\nend)({seed}, 40)", include_str!("mutate.luau"));
        self.0.call("execute_luau", json!({ "source": source }));
    }

    fn save(&self, name: &str) -> PathBuf {
        let file = self.0.files().join(name);
        self.0.call("place", json!({ "op": "save", "file": file, "overwrite": true }));
        file
    }

    fn diff(&self, old: &Path, new: &Path) -> String {
        self.0.run(&["diff", old.to_str().unwrap(), new.to_str().unwrap()]).stdout
    }

    fn checkpoint(&self, op: &str, name: &str) -> String {
        self.0.call("checkpoint", json!({ "op": op, "name": name })).text
    }

    fn keep(&self, name: &'static str) -> Moment {
        self.checkpoint("create", name);
        let strained = self.0.call("execute_luau", json!({ "source": STRAINED })).output["values"][0].take();
        Moment { name, file: self.save(&format!("{name}.rbxl")), is_strained: strained != json!([]) }
    }

    /// A strained joint pulls its parts together when it begins to hold. A restore must then say so.
    #[track_caller]
    fn restore(&self, Moment { name, file, is_strained }: &Moment, context: &str) {
        let answer = self.checkpoint("restore", name);
        let is_exact = self.checkpoint("diff", name).ends_with("no differences]");
        assert!(!answer.contains("Cannot be restored") && (is_exact || *is_strained), "{context}: {answer}");
        assert_eq!(answer.contains("Still not as it was"), !is_exact, "{context}: {answer}");

        let printed = self.diff(file, &self.save("Restored.rbxl"));
        let is_rounding = |line: &str| line.starts_with("  CFrame") && !(is_exact && line.contains("moved by"));
        assert!(
            printed.lines().skip(1).all(|line| line.starts_with("changed ") || is_rounding(line)),
            "{context}: {printed}"
        );
    }

    fn hold_to_saves(&self, context: &str, seeds: std::ops::Range<u32>) {
        for seed in seeds {
            let (context, original) = (format!("{context}, seed {seed}"), self.keep("Original"));
            self.mutate(seed);

            // This one is made of only the pieces that were seen to change.
            let (edited, file) = (self.keep("Edited"), self.0.files().join("Kept.rbxl"));
            let baseline =
                Baseline { studio_id: self.0.status().places[0].info.studio_id.clone(), checkpoint: "Edited".into() };
            self.0.control().execute::<Json>(&Command::SaveCheckpoint { baseline, file: file.clone() }).unwrap();
            let printed = self.diff(&edited.file, &file);
            assert!(printed.starts_with("No differences."), "{context}, as a file: {printed}");

            self.restore(&original, &context);
            self.0.call("undo", json!({ "action": "undo" }));
            let left = self.checkpoint("diff", "Edited");
            assert!(left.ends_with("no differences]"), "{context}, undone: {left}");
            // So the next round starts from joints and references of every kind.
            self.0.call("undo", json!({ "action": "redo" }));
            self.restore(&edited, &format!("{context}, forwards"));
        }
    }
}

fn hold_file_to_saves(file: &Path, seeds: u32) {
    let app = App::start();
    let copy = app.files().join(file.file_name().unwrap());
    std::fs::copy(file, &copy).unwrap();
    app.call("place", json!({ "op": "open", "file": copy }));
    Trial(app).hold_to_saves(&file.display().to_string(), 0..seeds);
}

#[test]
fn after_edits_of_every_kind_a_checkpoint_equals_a_save_and_a_restore_equals_the_original() {
    Trial(App::demo()).hold_to_saves("the demo", 0..8);
}

#[test]
#[ignore = "needs RBX_TEST_FILES"]
fn places_that_studio_saved_are_restored_too() {
    if let Some(place) = std::env::var_os("CHECKPOINT_PLACE") {
        return hold_file_to_saves(Path::new(&place), 8);
    }
    for folder in std::fs::read_dir(Path::new(&std::env::var_os("RBX_TEST_FILES").unwrap()).join("places")).unwrap() {
        hold_file_to_saves(&folder.unwrap().path().join("binary.rbxl"), 2);
    }
}
