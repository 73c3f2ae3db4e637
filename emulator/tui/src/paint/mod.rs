//! What every pane draws with: styles, text that fits, and lines that join.

pub mod rules;
pub mod syntax;
pub mod text;
pub mod theme;
pub mod wires;
