//! The Studio plugin as a model file.
