//! Putting a student's files in their places in the MCP, when only some were handed in, or their folders were lost.

use std::collections::{BTreeMap, HashSet};

use b6700_os::MCP_SOURCES;

use super::names::Name;
use super::work::{Contents, Work};
use crate::files::{embedded, text_of};

/// The share of an MCP file's lines that a student's must have to be taken for it: when only their names agree, and
/// when not even those do. Without this, a test program called `tasks.alg` would replace the kernel's.
const SHARE_FOR_NAMESAKE: f64 = 0.25;
const SHARE_FOR_STRANGER: f64 = 0.6;

/// The MCP that students start from.
pub struct StarterMcp {
    /// The teacher's changes to the standard one.
    changes: Contents,
    texts: BTreeMap<String, String>,
}

/// How well a student's file fits a place. A greater one takes the place from a lesser.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Claim {
    is_changed: bool,
    /// How many parts at the end of the two paths agree.
    parts: usize,
}

impl StarterMcp {
    pub fn new(changes: Contents) -> StarterMcp {
        let standard = embedded(&MCP_SOURCES).into_iter();
        let standard = standard.map(|(path, bytes)| (path.to_string_lossy().replace('\\', "/"), text_of(bytes)));
        let texts = standard.chain(changes.iter().map(|(path, bytes)| (path.clone(), text_of(bytes)))).collect();
        StarterMcp { changes, texts }
    }

    pub fn texts(&self) -> &BTreeMap<String, String> {
        &self.texts
    }

    pub fn has_folder(&self, name: &str) -> bool {
        name == "mcp" || self.texts.keys().any(|path| path.split_once('/').is_some_and(|(folder, _)| folder == name))
    }

    pub fn unchanged(&self) -> Work {
        Work::mcp(self.changes.clone(), Contents::new())
    }

    /// The MCP with a student's files in it, and the paths of those that change it. `None` if none belongs there.
    pub fn with(&self, files: &Contents) -> Result<Option<(Work, Vec<String>)>, String> {
        let mut claims = BTreeMap::<&str, Vec<(Claim, &String)>>::new();
        for (path, bytes) in files {
            if let Some((place, claim)) = self.place_of(path, &text_of(bytes), files.len() == 1) {
                claims.entry(place).or_default().push((claim, path));
            }
        }
        if claims.is_empty() {
            return Ok(None);
        }
        let (mut placed, mut others, mut changed) = (self.changes.clone(), files.clone(), Vec::new());
        for (place, mut rivals) in claims {
            rivals.sort();
            let Some((best, path)) = rivals.pop() else { continue };
            let differs = |other: &String| text_of(&files[other]) != text_of(&files[path]);
            if let Some((_, other)) = rivals.iter().find(|(claim, other)| *claim == best && differs(other)) {
                return Err(format!("Both {other} and {path} could be the MCP's {place}."));
            }
            if let Some(bytes) = others.remove(path).filter(|_| best.is_changed) {
                placed.insert(place.to_owned(), bytes);
                changed.push(path.clone());
            }
        }
        Ok(Some((Work::mcp(placed, others), changed)))
    }

    fn place_of(&self, path: &str, text: &str, is_alone: bool) -> Option<(&str, Claim)> {
        let (name, lines) = (Name::of(path), lines_of(text));
        let share = |place: &str| {
            let original = lines_of(&self.texts[place]);
            original.intersection(&lines).count() as f64 / original.len().max(1) as f64
        };
        let agreeing = |place: &str| {
            let folders = path.rsplit('/').zip(place.rsplit('/')).skip(1);
            1 + folders.take_while(|(one, other)| one.eq_ignore_ascii_case(other)).count()
        };
        let namesakes = self.texts.keys().filter(|place| name.could_be(&Name::of(place)));
        let mut fits: Vec<_> = namesakes.map(|place| (agreeing(place), share(place), place)).collect();
        let is_whole = |parts, place: &str| parts == place.split('/').count();
        fits.retain(|&(parts, share, place)| is_whole(parts, place) || is_alone || share >= SHARE_FOR_NAMESAKE);
        if is_alone && fits.is_empty() {
            let all = self.texts.keys().map(|place| (0, share(place), place));
            fits.extend(all.filter(|&(_, share, _)| share >= SHARE_FOR_STRANGER));
        }
        let (parts, _, place) =
            fits.into_iter().max_by(|one, other| one.0.cmp(&other.0).then(one.1.total_cmp(&other.1)))?;
        Some((place, Claim { is_changed: text != self.texts[place], parts }))
    }
}

fn lines_of(text: &str) -> HashSet<&str> {
    text.lines().map(str::trim).filter(|line| !line.is_empty()).collect()
}
