//! The tests of the credentials and their proof, in one program.

mod api;
mod arithmetic;
mod cells;
mod checker;
mod codec;
mod hiding;
mod lies;
mod properties;
mod security;
mod statement;
mod support;
mod vectors;
mod wiping;
mod world;
