//! What the benchmark shares with the tasks in real apps.

pub mod tools;
