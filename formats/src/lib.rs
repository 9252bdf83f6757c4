//! Reads and writes Roblox place and model files, and says what that loses.
