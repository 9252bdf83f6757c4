//! Place and model files through the real binary: the public test files, and awkward saves.

mod checkpoints;
mod diff;
mod meaning;
mod saving;
mod test_files;
