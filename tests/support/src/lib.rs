//! Runs the real binary and stand-in Studios for tests.
