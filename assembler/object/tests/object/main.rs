//! Tests of the builder, the debug tables, binding and the object file, on a small firmware of their own.

mod binding;
mod building;
mod files;
mod fixture;
mod reading;
mod sample;
