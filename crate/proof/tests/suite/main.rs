//! The tests of the credentials and their proof, in one program.

mod api;
mod support;
mod vectors;
mod wiping;
