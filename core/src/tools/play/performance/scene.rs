//! What a scene's instances, triangles and memory consist of.

use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::hundredths;
use crate::place::word;
use crate::tools::{Answer, Call, LONGEST_TEXT};
use crate::{Error, Result};

const TIMEOUT: Duration = Duration::from_secs(45);
const MOST_ROWS: usize = 120;

#[derive(Clone, Copy, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum Section {
    Composition,
    Triangles,
    ScriptMemory,
    AnimationMemory,
    AudioMemory,
    Unparented,
}

const ALL: [Section; 6] = [
    Section::Composition,
    Section::Triangles,
    Section::ScriptMemory,
    Section::AnimationMemory,
    Section::AudioMemory,
    Section::Unparented,
];

#[derive(Serialize, Deserialize)]
struct Analysis {
    section: Section,
    #[serde(skip_serializing_if = "Option::is_none")]
    tree: Option<Node>,
    #[serde(skip_serializing_if = "Option::is_none")]
    problem: Option<String>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Node {
    name: String,
    size: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    drawcalls: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    asset_id: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    owners: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    children: Vec<Node>,
}

impl Node {
    fn lines(&mut self, depth: usize, lines: &mut Vec<String>) {
        let mut line = format!("{}{}: {}", "  ".repeat(depth), self.name, hundredths(self.size));
        line.extend(self.drawcalls.map(|drawcalls| format!(" ({drawcalls} drawcalls)")));
        line.extend(self.asset_id.as_ref().map(|asset| format!(" {asset}")));
        line.extend(self.owners.first().map(|owner| format!(" in {owner}")));
        lines.push(line);
        self.children.sort_by(|left, right| right.size.total_cmp(&left.size).then_with(|| left.name.cmp(&right.name)));
        for child in &mut self.children {
            child.lines(depth + 1, lines);
        }
    }
}

pub async fn analyse(call: &Call, section: Option<Section>) -> Result<Answer> {
    let sections = section.as_ref().map_or(&ALL[..], std::slice::from_ref);
    let mut analyses: Vec<Analysis> = call.request("analyseScene", json!({ "sections": sections }), TIMEOUT).await?;
    if let Some(Analysis { problem: Some(problem), .. }) = analyses.first()
        && analyses.iter().all(|analysis| analysis.tree.is_none())
    {
        return Err(Error::runtime("SCENE_UNAVAILABLE", format!("Studio did not analyse the scene: {problem}"))
            .hint("Try it in a playtest with target client, or ask the user to update Studio."));
    }
    let share = LONGEST_TEXT * 9 / 10 / analyses.len().max(1);
    let mut text = Vec::new();
    for analysis in &mut analyses {
        let mut lines = Vec::new();
        if let Some(tree) = &mut analysis.tree {
            tree.lines(0, &mut lines);
        }
        lines.extend(analysis.problem.iter().map(|problem| format!("[Unavailable: {problem}]")));
        let mut used = 0;
        let fitting = lines.iter().take(MOST_ROWS).take_while(|line| {
            used += line.len() + 1;
            used <= share
        });
        let (shown, total) = (fitting.count(), lines.len());
        lines.truncate(shown);
        lines.extend((shown < total).then(|| format!("[{} more rows are left out]", total - shown)));
        text.push(format!("# {}\n{}", word(analysis.section), lines.join("\n")));
    }
    Ok(Answer::new("Analysed the scene", text.join("\n"), json!({ "sections": analyses })))
}
