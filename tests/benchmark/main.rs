//! `cargo bench --workspace --bench benchmark` prints the table in docs/performance.md.
//! Naming parts after `--`, such as `files`, runs those alone.

mod analysis;
mod baseline;
mod checkpoints;
mod engine;
mod files;
mod memory;
mod meter;
mod places;
mod playtests;
mod service;
mod sight;
mod studio;

use std::sync::LazyLock;

const SMALL: usize = 10_000;
static LARGE: LazyLock<usize> =
    LazyLock::new(|| std::env::var("BENCHMARK_INSTANCES").map_or(100_000, |number| number.parse().unwrap()));

fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    if let [flag, file] = &arguments[..]
        && flag == baseline::CHILD_FLAG
    {
        return baseline::read_and_write(file.as_ref());
    }
    let wanted: Vec<&String> = arguments.iter().filter(|argument| !argument.starts_with('-')).collect();
    println!("On {}. Pairs are for {SMALL} and {} instances.\n", meter::hardware(), *LARGE);
    println!("| Measure | Result |\n|---|---|");
    let parts: [(&str, fn()); _] = [
        ("service", service::measure),
        ("files", files::measure),
        ("analysis", analysis::measure),
        ("checkpoints", checkpoints::measure),
        ("playtests", playtests::measure),
        ("sight", sight::measure),
        ("baseline", baseline::measure),
        ("engine", engine::measure),
        ("memory", memory::measure),
        ("studio", studio::measure),
    ];
    for (name, measure) in parts {
        if wanted.is_empty() || wanted.iter().any(|part| *part == name) {
            measure();
        }
    }
}
