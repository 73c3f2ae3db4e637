//! The grammar that the B6700's ALGOL adds to a B5500 deck's. The rest of the parser asks here first when it reads it.
//!
//! Few of its words are reserved. The others keep their meaning until the program declares them.

pub mod declarations;
pub mod expressions;
pub mod statements;
mod transput;
