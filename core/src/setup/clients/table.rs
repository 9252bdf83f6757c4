//! Everything that differs between AI clients.

use std::path::PathBuf;
use std::time::Duration;

use serde_json::{Value as Json, json};

use crate::place::suggest;
use crate::setup::system::{Os, System, join, subfolders};
use crate::{Error, Result};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Format {
    /// Comments and trailing commas are kept where a file has them, and never added.
    Json,
    Toml,
}

#[derive(Debug)]
pub struct KnownClient {
    /// Its name on the command line, and the name of its token.
    pub id: &'static str,
    pub title: &'static str,
    /// Where to get it.
    pub website: &'static str,
    /// What the user must do before the client sees a new entry.
    pub next_step: &'static str,
    /// The command whose presence shows that it is installed.
    pub(super) command: Option<&'static str>,
    pub(super) format: Format,
    /// The key under which servers are listed.
    pub(super) parent: &'static str,
    /// The user's config, one for each edition that is installed. Never empty.
    pub(super) files: fn(&System) -> Vec<PathBuf>,
    pub(super) project_file: Option<&'static str>,
    /// The entry for a URL and headers, if its config can hold one.
    pub(super) http: Option<fn(&str, Json) -> Json>,
    /// Set for a client whose windows look alike over HTTP: the key of a command that prints more headers.
    pub(super) headers_helper: Option<&'static str>,
    /// The entry for a program and its arguments.
    pub(super) stdio: fn(&str, &[&str]) -> Json,
    /// Further keys of a new entry, which the user may then change. Several clients give up on a call
    /// whatever progress they hear, unless one of these makes them wait.
    pub(super) defaults: fn() -> Json,
    /// For a client with no such key: how long a call may take before it must be answered.
    pub patience: Option<Duration>,
}

/// Enough for an approval and then the slowest tool, and the most that Zed takes.
const TIMEOUT_SECONDS: u32 = 600;
const UNDER_A_MINUTE: Option<Duration> = Some(Duration::from_secs(50));

const PLAIN: KnownClient = KnownClient {
    id: "",
    title: "",
    website: "",
    next_step: "",
    command: None,
    format: Format::Json,
    parent: "mcpServers",
    files: |_| Vec::new(),
    project_file: None,
    http: Some(|url, headers| json!({ "url": url, "headers": headers })),
    headers_helper: None,
    stdio: |program, args| json!({ "command": program, "args": args }),
    defaults: || json!({}),
    patience: None,
};

/// The form that most clients take, for one that is not in the table.
pub(super) static OTHER: KnownClient = KnownClient { http: Some(typed_http), ..PLAIN };

pub static KNOWN_CLIENTS: [KnownClient; 12] = [
    KnownClient {
        id: "claude-code",
        title: "Claude Code",
        website: "https://claude.com/product/claude-code",
        next_step: "Start a new Claude Code session.",
        command: Some("claude"),
        files: |system| vec![system.folder("CLAUDE_CONFIG_DIR").unwrap_or(system.home.clone()).join(".claude.json")],
        project_file: Some(".mcp.json"),
        http: Some(typed_http),
        headers_helper: Some("headersHelper"),
        stdio: typed_stdio,
        ..PLAIN
    },
    KnownClient {
        id: "claude-desktop",
        title: "Claude Desktop",
        website: "https://claude.ai/download",
        next_step: "Quit Claude from its tray or menu bar icon, then start it again.",
        files: claude_desktop_files,
        http: None,
        patience: UNDER_A_MINUTE,
        ..PLAIN
    },
    KnownClient {
        id: "codex",
        title: "Codex",
        website: "https://developers.openai.com/codex",
        next_step: "Start a new Codex session.",
        command: Some("codex"),
        format: Format::Toml,
        parent: "mcp_servers",
        files: |system| vec![system.folder("CODEX_HOME").unwrap_or(system.in_home(".codex")).join("config.toml")],
        project_file: Some(".codex/config.toml"),
        http: Some(|url, headers| json!({ "url": url, "http_headers": headers })),
        defaults: || json!({ "tool_timeout_sec": TIMEOUT_SECONDS }),
        ..PLAIN
    },
    KnownClient {
        id: "cursor",
        title: "Cursor",
        website: "https://cursor.com",
        next_step: "Restart Cursor.",
        command: Some("cursor"),
        files: |system| vec![system.in_home(".cursor/mcp.json")],
        project_file: Some(".cursor/mcp.json"),
        patience: UNDER_A_MINUTE,
        ..PLAIN
    },
    KnownClient {
        id: "vscode",
        title: "VS Code",
        website: "https://code.visualstudio.com",
        next_step: "Restart VS Code, and trust the server when it asks.",
        command: Some("code"),
        parent: "servers",
        files: vscode_files,
        project_file: Some(".vscode/mcp.json"),
        http: Some(typed_http),
        stdio: typed_stdio,
        ..PLAIN
    },
    KnownClient {
        id: "gemini",
        title: "Gemini CLI",
        website: "https://github.com/google-gemini/gemini-cli",
        next_step: "Start Gemini CLI in a folder that it trusts.",
        command: Some("gemini"),
        files: |system| {
            vec![join(&system.folder("GEMINI_CLI_HOME").unwrap_or(system.home.clone()), ".gemini/settings.json")]
        },
        project_file: Some(".gemini/settings.json"),
        http: Some(typed_http),
        ..PLAIN
    },
    KnownClient {
        id: "windsurf",
        title: "Windsurf",
        website: "https://windsurf.com",
        next_step: "Restart Windsurf.",
        command: Some("windsurf"),
        files: |system| vec![system.in_home(".codeium/windsurf/mcp_config.json")],
        http: Some(|url, headers| json!({ "serverUrl": url, "headers": headers })),
        ..PLAIN
    },
    KnownClient {
        id: "opencode",
        title: "opencode",
        website: "https://opencode.ai",
        next_step: "Start opencode again.",
        command: Some("opencode"),
        parent: "mcp",
        files: |system| {
            // It merges the two, and this one wins.
            let commented = join(&system.xdg_config(), "opencode/opencode.jsonc");
            vec![if commented.exists() { commented } else { commented.with_extension("json") }]
        },
        project_file: Some("opencode.json"),
        http: Some(|url, headers| json!({ "type": "remote", "url": url, "oauth": false, "headers": headers })),
        stdio: |program, args| json!({ "type": "local", "command": ([&[program], args].concat()) }),
        ..PLAIN
    },
    KnownClient {
        id: "zed",
        title: "Zed",
        website: "https://zed.dev",
        next_step: "Open a new thread in Zed's agent panel.",
        command: Some("zed"),
        parent: "context_servers",
        files: |system| {
            vec![match system.os {
                Os::Windows => join(&system.app_config(), "Zed/settings.json"),
                Os::MacOs => system.in_home(".config/zed/settings.json"),
                Os::Linux => join(&system.xdg_config(), "zed/settings.json"),
            }]
        },
        project_file: Some(".zed/settings.json"),
        defaults: || json!({ "timeout": TIMEOUT_SECONDS }),
        ..PLAIN
    },
    KnownClient {
        id: "antigravity",
        title: "Antigravity",
        website: "https://antigravity.google",
        next_step: "Restart Antigravity.",
        command: Some("agy"),
        files: |system| {
            let earlier = system.in_home(".gemini/antigravity/mcp_config.json");
            let current = system.in_home(".gemini/config/mcp_config.json");
            vec![if earlier.exists() && !current.exists() { earlier } else { current }]
        },
        http: Some(|url, headers| json!({ "serverUrl": url, "headers": headers })),
        defaults: || json!({ "timeoutSeconds": TIMEOUT_SECONDS }),
        ..PLAIN
    },
    KnownClient {
        id: "devin",
        title: "Devin Desktop",
        website: "https://devin.ai",
        next_step: "Restart Devin Desktop.",
        command: Some("devin"),
        files: |system| {
            vec![match system.os {
                Os::Windows => join(&system.app_config(), "devin/mcp_config.json"),
                Os::MacOs | Os::Linux => system.in_home(".config/devin/mcp_config.json"),
            }]
        },
        project_file: Some(".devin/mcp_config.json"),
        http: Some(|url, headers| json!({ "url": url, "transport": "http", "headers": headers })),
        ..PLAIN
    },
    KnownClient {
        id: "copilot",
        title: "GitHub Copilot CLI",
        website: "https://github.com/github/copilot-cli",
        next_step: "Start a new Copilot CLI session.",
        command: Some("copilot"),
        files: |system| {
            vec![system.folder("COPILOT_HOME").unwrap_or(system.in_home(".copilot")).join("mcp-config.json")]
        },
        project_file: Some(".github/mcp.json"),
        http: Some(typed_http),
        stdio: typed_stdio,
        defaults: || json!({ "tools": ["*"], "timeout": TIMEOUT_SECONDS * 1000 }),
        ..PLAIN
    },
];

impl KnownClient {
    pub fn find(id: &str) -> Option<&'static Self> {
        KNOWN_CLIENTS.iter().find(|client| client.id == id)
    }

    pub fn named(id: &str) -> Result<&'static Self> {
        Self::find(id).ok_or_else(|| {
            let ids = KNOWN_CLIENTS.each_ref().map(|client| client.id);
            let nearest = suggest::did_you_mean(id, ids);
            Error::client("UNKNOWN_CLIENT", format!("Studlink knows no client {id:?}{nearest}")).hint(format!(
                "It knows {}. For any other, `studlink client snippet NAME` prints an entry to paste.",
                ids.join(", ")
            ))
        })
    }

    /// What to show a person for the client with this token name.
    pub fn title_of(name: &str) -> &str {
        Self::find(name).map_or(name, |client| client.title)
    }
}

fn typed_http(url: &str, headers: Json) -> Json {
    json!({ "type": "http", "url": url, "headers": headers })
}

fn typed_stdio(program: &str, args: &[&str]) -> Json {
    json!({ "type": "stdio", "command": program, "args": args })
}

/// The packaged Windows app reads a private copy of its folder, and some installs read the usual one.
fn claude_desktop_files(system: &System) -> Vec<PathBuf> {
    let mut folders = Vec::new();
    if system.os == Os::Windows {
        let packages = subfolders(&system.local_app_data().join("Packages"));
        let is_claude =
            |package: &&PathBuf| package.file_name().is_some_and(|name| name.to_string_lossy().starts_with("Claude_"));
        folders.extend(packages.iter().filter(is_claude).map(|package| join(package, "LocalCache/Roaming/Claude")));
    }
    let usual = system.app_config().join("Claude");
    let file = |folder: &PathBuf| folder.join("claude_desktop_config.json");
    if file(&usual).exists() {
        // A new private copy would hide the usual file, and the user's other servers with it.
        folders.retain(|folder| file(folder).exists());
    }
    if folders.is_empty() || usual.is_dir() {
        folders.push(usual);
    }
    folders.iter().map(file).collect()
}

fn vscode_files(system: &System) -> Vec<PathBuf> {
    if let Some(portable) = system.folder("VSCODE_PORTABLE") {
        return vec![join(&portable, "user-data/User/mcp.json")];
    }
    let base = system.folder("VSCODE_APPDATA").unwrap_or_else(|| system.app_config());
    let mut editions = vec![base.join("Code"), base.join("Code - Insiders")];
    editions.retain(|folder| folder.is_dir());
    if editions.is_empty() {
        editions.push(base.join("Code"));
    }
    editions.iter().map(|folder| join(folder, "User/mcp.json")).collect()
}
