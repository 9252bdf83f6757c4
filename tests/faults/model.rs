//! What each client's corner of a place should hold. Every write leaves a mark of its own name in two
//! spots, so one that is lost, doubled, half applied or sent astray shows in the counts.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use studlink_testkit::{Error, Json, Reply, json};

const SCRIPT_END: &str = "-- end";

pub fn set_up(clients: usize) -> String {
    format!(
        r#"for client = 0, {clients} - 1 do
            local corner = Instance.new("Folder") corner.Name = "C" .. client
            for _, side in {{ "A", "B" }} do
                local spot = Instance.new("ModuleScript") spot.Name = side spot.Source = "{SCRIPT_END}" spot.Parent = corner
            end
            corner.Parent = workspace
        end"#
    )
}

/// For each mark in the place, how often it is in the spots A and B.
pub const CENSUS: &str = r#"local marks = { none = { A = 0, B = 0 } }
for _, corner in workspace:GetChildren() do
    for _, spot in if corner:IsA("Folder") then corner:GetChildren() else {} do
        local function count(mark, times)
            marks[mark] = marks[mark] or { A = 0, B = 0 }
            marks[mark][spot.Name] += times
        end
        for _, child in spot:GetChildren() do count(child.Name, 1) end
        for mark, times in spot:GetAttributes() do count(mark, times) end
        for mark in string.gmatch(spot.Source, "%-%- (m[%w_]+)") do count(mark, 1) end
    end
end
return marks"#;

pub struct Corner {
    spots: [String; 2],
    /// How often each mark may be in each spot.
    pub marks: BTreeMap<String, RangeInclusive<u64>>,
    /// Marks that are instances, and are known to be there.
    deletable: Vec<String>,
}

pub struct Move {
    pub tool: &'static str,
    pub arguments: Json,
    /// The mark that it leaves or, for `delete`, removes.
    mark: Option<String>,
}

impl Corner {
    pub fn new(client: usize) -> Self {
        Self {
            spots: ["A", "B"].map(|side| format!("Workspace.C{client}.{side}")),
            marks: BTreeMap::new(),
            deletable: Vec::new(),
        }
    }

    pub fn choose(&mut self, roll: u64, mark: String) -> Move {
        let spots = self.spots.clone();
        let each = |entry: &dyn Fn(&String) -> Json| spots.iter().map(entry).collect::<Json>();
        let read = |tool, arguments| Move { tool, arguments, mark: None };
        let (tool, arguments) = match roll % 12 {
            0 | 1 => (
                "create",
                json!({ "instances": each(&|spot| json!({ "parent": spot, "className": "Folder", "name": mark })) }),
            ),
            2 => ("modify", json!({ "targets": [{ "paths": spots, "attributes": { &mark: 1 } }] })),
            3 | 4 => {
                let edit = |spot: &String| json!({ "path": spot, "find": SCRIPT_END, "replace": format!("-- {mark}\n{SCRIPT_END}") });
                ("script_edit", json!({ "edits": each(&edit) }))
            }
            5 => {
                let add = |spot: &String| {
                    format!("local it = game.{spot} it:SetAttribute('{mark}', (it:GetAttribute('{mark}') or 0) + 1)")
                };
                ("execute_luau", json!({ "source": spots.each_ref().map(add).join(" ") }))
            }
            6 if !self.deletable.is_empty() => {
                let mark = self.deletable.remove(0);
                let arguments = json!({ "paths": each(&|spot| json!(format!("{spot}.{mark}"))) });
                return Move { tool: "delete", arguments, mark: Some(mark) };
            }
            7 => return read("studio_status", json!({})),
            8 => {
                return read("script_grep", json!({ "pattern": SCRIPT_END, "literal": true, "path": spots[0] }));
            }
            9 => return read("tree", json!({ "path": spots[0], "limit": 5 })),
            // The first client's, which that client is writing to meanwhile.
            _ => {
                return read(
                    "inspect",
                    json!({ "paths": ["Workspace.C0.A", "Workspace.C0.B"], "properties": ["Source"], "includeChildren": false }),
                );
            }
        };
        Move { tool, arguments, mark: Some(mark) }
    }

    /// Takes the outcome at its word, and names it.
    pub fn note(&mut self, made: Move, result: &Result<Reply, Error>) -> &'static str {
        let (times, outcome) = match result {
            Ok(reply) => {
                if made.tool == "inspect" {
                    let [a, b] =
                        [0, 1].map(|at| ["properties", "childCount"].map(|field| &reply.output["items"][at][field]));
                    // A page holds both unless the scripts have grown long.
                    assert!(b[1].is_null() || a == b, "a read saw half a patch: {}", reply.text);
                }
                (1..=1, "answered")
            }
            Err(error) if error.details["delivery"] == "never_started" || error.code == "NO_STUDIO" => {
                (0..=0, "never started")
            }
            Err(error) if error.details["delivery"] == "may_have_run" || error.code == "UNREACHABLE" => {
                (0..=1, "may have run")
            }
            Err(error) => panic!("{} failed without saying whether it ran: {error}", made.tool),
        };
        let Some(mark) = made.mark else {
            return outcome;
        };
        if made.tool == "create" && result.is_ok() {
            self.deletable.push(mark.clone());
        }
        self.marks.insert(mark, if made.tool == "delete" { 1 - times.end()..=1 - times.start() } else { times });
        outcome
    }
}

/// Panics unless the census is what the corners of that place allow.
pub fn judge<'a>(census: &Json, corners: impl Iterator<Item = &'a Corner>) {
    let mut unclaimed = census.as_object().unwrap().clone();
    unclaimed.remove("none");
    for (mark, allowed) in corners.flat_map(|corner| &corner.marks) {
        let found = unclaimed.swap_remove(mark).unwrap_or_default();
        let [a, b] = ["A", "B"].map(|side| found[side].as_u64().unwrap_or(0));
        assert_eq!(a, b, "{mark} is half applied");
        assert!(allowed.contains(&a), "{mark} is there {a} times, but the answers allow {allowed:?}");
    }
    assert!(unclaimed.is_empty(), "writes meant for another place: {unclaimed:?}");
}
