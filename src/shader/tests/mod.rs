//! Checks the generated shaders with clang and glslang, which `scripts/setup` installs.

mod compile;
mod corpus;
mod execute;
mod interface;
mod tools;
