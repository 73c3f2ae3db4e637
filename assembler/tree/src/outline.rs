//! Printing a tree for people to read.
//!
//! It prints anything that can be serialised, so a new kind of node needs no code here. A variant's name heads its
//! line, a field is shown as `name=`, and a type follows a colon. What is absent, empty or false is left out.

use std::fmt::Write;

use b6700_microcode::number::{to_f64, to_integer};
use b6700_microcode::word::Word;
use serde::{Serialize, Serializer};
use serde_json::Value;

use crate::deeper;

/// A node whose children are all leaves goes on one line, if they take no more characters than this.
const SHORT: usize = 60;
/// Lines are indented no further than this, so that the text of a deep tree does not grow with its depth.
const DEEPEST: usize = 100;

/// One line for each node, with its children indented beneath it.
pub fn outline(tree: &impl Serialize) -> String {
    // Serialising recurses through code that is not ours, in frames that are far larger than those of a drop.
    stacker::grow(64 << 20, || {
        let mut text = String::new();
        let nodes = nodes(serde_json::to_value(tree).expect("a tree has only names for keys"));
        nodes.iter().for_each(|node| node.write(&mut text, 0));
        text
    })
}

/// Serialises an operand as its value.
pub(crate) fn as_number<S: Serializer>(word: &Word, serializer: S) -> Result<S::Ok, S::Error> {
    match to_integer(*word) {
        Some(integer) => serializer.serialize_i64(integer),
        // A real has fewer than twelve digits, so any more would show only how it was rounded.
        None => serializer.serialize_f64(format!("{:.10e}", to_f64(*word)).parse().unwrap_or_default()),
    }
}

/// Serialises characters in quotes, with escapes for any that cannot be seen.
pub fn as_text<S: Serializer>(bytes: &impl AsRef<[u8]>, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(&format_args!("{:?}", String::from_utf8_lossy(bytes.as_ref())))
}

#[derive(Default)]
struct Node {
    head: String,
    ty: Option<String>,
    children: Vec<Node>,
}

/// The nodes that stand for a value. A list is just its items.
fn nodes(value: Value) -> Vec<Node> {
    let leaf = |head| vec![Node { head, ..Node::default() }];
    deeper(|| match value {
        Value::Null => Vec::new(),
        Value::String(text) => leaf(text.replace(char::is_control, " ")),
        Value::Bool(_) | Value::Number(_) => leaf(value.to_string()),
        Value::Array(items) => items.into_iter().flat_map(nodes).collect(),
        Value::Object(fields) => {
            let mut node = Node::default();
            fields.into_iter().for_each(|(name, value)| node.add(name, value));
            if node.head.is_empty() { node.children } else { vec![node] }
        }
    })
}

impl Node {
    fn add(&mut self, name: String, value: Value) {
        if name.starts_with(char::is_uppercase) && self.head.is_empty() {
            self.head = name;
            return self.children.extend(nodes(value));
        }
        if value == Value::Bool(false) {
            return;
        }
        let mut children = nodes(value);
        match (name.as_str(), &mut children[..]) {
            (_, []) => {}
            ("", _) => self.children.append(&mut children),
            ("type", [ty]) => self.ty = Some(std::mem::take(&mut ty.head).replace("object=", "ref ")),
            (_, [only]) if !name.ends_with('s') || only.children.is_empty() => {
                only.head = format!("{name}={}", only.head);
                self.children.append(&mut children);
            }
            _ => self.children.push(Node { head: name, ty: None, children }),
        }
    }

    fn write(&self, text: &mut String, depth: usize) {
        let _ = write!(text, "{:1$}{2}", "", 2 * depth.min(DEEPEST), self.head);
        // Leaves that come first go on the node's own line, while there is room.
        let mut room = SHORT;
        let fits = |child: &&Node| {
            room = room.saturating_sub(child.head.len() + 1);
            room > 0 && child.children.is_empty() && child.ty.is_none()
        };
        let (on_this_line, below) = self.children.split_at(self.children.iter().take_while(fits).count());
        on_this_line.iter().for_each(|child| _ = write!(text, " {}", child.head));
        self.ty.iter().for_each(|ty| _ = write!(text, " : {ty}"));
        text.push('\n');
        below.iter().for_each(|child| deeper(|| child.write(text, depth + 1)));
    }
}
