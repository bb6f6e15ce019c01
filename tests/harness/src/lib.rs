//! Runs the real binary against a real browser, for tests and benchmarks.
