//! The tests of the credentials and their proof, in one program.

// What the tests share.
mod allocator;
mod checker;
mod policies;
mod support;
mod world;

mod api;
mod arithmetic;
mod cells;
mod codec;
mod hiding;
mod lies;
mod presentations;
mod properties;
mod protocol;
mod refusals;
mod revocations;
mod security;
mod statement;
mod vectors;
mod wiping;
