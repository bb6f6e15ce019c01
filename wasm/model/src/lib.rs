//! The page model: facts in, tree, refs and text out.
