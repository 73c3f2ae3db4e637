//! What has been seen at each site: a tree of the answers that the data path gave, with a count on each.

use b6700_host::engine::Observation;
use b6700_microcode::layout::SEGMENT;
use b6700_microcode::word::Word;
use rustc_hash::FxHashMap;

use crate::site::Site;

/// The most different answers that are kept for one question.
const MAX_ANSWERS: usize = 256;

/// What stands in the tree for a steady condition, whatever its value.
const STEADY: u64 = u64::MAX;

/// The number of a site.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SiteId(pub u32);

/// A place in a site's tree, which stands for all the answers on the way to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cursor(u32);

impl Cursor {
    pub fn number(self) -> u64 {
        self.0.into()
    }
}

#[derive(Clone, Copy, Default)]
struct Node {
    answer: u64,
    count: u32,
    /// After a steady condition, whether it has ever been false, and whether it has ever been true.
    seen: [bool; 2],
    /// Node 0 is nobody's child, so 0 means none.
    child: u32,
    sibling: u32,
    /// `None` at a root.
    parent: Option<Cursor>,
}

/// What is known of one site.
pub struct SiteProfile {
    pub site: Site,
    pub root: Cursor,
    /// Whether the way on from it has been recorded.
    pub visited: bool,
    /// Grows each time that it is stepped through, until compiling is worth while.
    pub heat: u32,
    /// Object code branches back to it, so it begins a loop.
    pub heads_loop: bool,
    /// It has been reached from more than one site.
    pub joins: bool,
    predecessor: Option<SiteId>,
    /// A fragment begins here, or a likely path of one ends here.
    pub is_head: bool,
    /// How many fragments include it.
    pub copies: u32,
    /// How many times a fragment that begins here has been discarded.
    pub generation: u32,
    /// Its fragment has kept failing although the profile had nothing new, so one of its guesses must be wrong.
    pub cautious: bool,
}

#[derive(Default)]
pub struct Profile {
    ids: FxHashMap<Site, SiteId>,
    sites: Vec<SiteProfile>,
    nodes: Vec<Node>,
}

impl std::ops::Index<SiteId> for Profile {
    type Output = SiteProfile;

    fn index(&self, id: SiteId) -> &SiteProfile {
        &self.sites[id.0 as usize]
    }
}

impl std::ops::IndexMut<SiteId> for Profile {
    fn index_mut(&mut self, id: SiteId) -> &mut SiteProfile {
        &mut self.sites[id.0 as usize]
    }
}

impl Profile {
    pub fn sites(&self) -> usize {
        self.sites.len()
    }

    pub fn bytes(&self) -> usize {
        size_of_val(self.nodes.as_slice()) + self.sites.len() * (size_of::<SiteProfile>() + size_of::<Site>())
    }

    pub fn find(&self, site: &Site) -> Option<SiteId> {
        self.ids.get(site).copied()
    }

    pub fn intern(&mut self, site: Site) -> SiteId {
        self.find(&site).unwrap_or_else(|| {
            let (id, root) = (SiteId(self.sites.len() as u32), self.node(0));
            self.sites.push(SiteProfile {
                site,
                root,
                visited: false,
                heat: 0,
                heads_loop: false,
                joins: false,
                predecessor: None,
                is_head: false,
                copies: 0,
                generation: 0,
                cautious: false,
            });
            self.ids.insert(site, id);
            id
        })
    }

    fn node(&mut self, answer: u64) -> Cursor {
        self.nodes.push(Node { answer, ..Node::default() });
        Cursor(self.nodes.len() as u32 - 1)
    }

    /// Drops the tree of a site whose microcode or object code has changed.
    pub fn forget(&mut self, id: SiteId) {
        (self[id].root, self[id].visited, self[id].heat) = (self.node(0), false, 0);
    }

    /// Notes that one operator followed another, in the same frame or not.
    pub fn note_edge(&mut self, from: SiteId, to: SiteId, same_frame: bool) {
        let [before, after] = [from, to].map(|id| Word::from_bits(self[id].site.place()));
        let position = b6700_microcode::code::Position::of;
        let site = &mut self[to];
        site.joins |= *site.predecessor.get_or_insert(from) != from;
        site.heads_loop |=
            same_frame && before.get(SEGMENT) == after.get(SEGMENT) && position(after) <= position(before);
    }

    /// Follows an answer. `None` if the question has had too many different answers.
    pub fn follow(&mut self, from: Cursor, answer: u64) -> Option<Cursor> {
        let first = self.nodes[from.0 as usize].child;
        let (mut at, mut seen) = (first, 0);
        while at != 0 {
            let node = &self.nodes[at as usize];
            if node.answer == answer {
                return Some(Cursor(at));
            }
            (at, seen) = (node.sibling, seen + 1);
        }
        (seen < MAX_ANSWERS).then(|| {
            let new = self.node(answer);
            (self.nodes[new.0 as usize].parent, self.nodes[new.0 as usize].sibling) = (Some(from), first);
            self.nodes[from.0 as usize].child = new.0;
            new
        })
    }

    /// Passes a condition on which the way does not depend. Gives its value too, if it has only ever had one.
    pub fn follow_steady(&mut self, from: Cursor) -> Option<(Cursor, Option<bool>)> {
        let cursor = self.follow(from, STEADY)?;
        let [was_false, was_true] = self.nodes[cursor.0 as usize].seen;
        Some((cursor, (was_false != was_true).then_some(was_true)))
    }

    /// Puts a route into a tree, and gives its end.
    pub fn insert_route(&mut self, start: Cursor, observations: &[Observation]) -> Option<Cursor> {
        observations.iter().try_fold(start, |cursor, &observation| match observation {
            Observation::Answer(answer) => self.follow(cursor, answer),
            Observation::Steady(value) => {
                self.follow(cursor, STEADY).inspect(|next| self.nodes[next.0 as usize].seen[usize::from(value)] = true)
            }
        })
    }

    /// Adds to the count of each answer on the way to a place.
    pub fn count(&mut self, end: Cursor, times: u32) {
        let mut at = Some(end);
        while let Some(Cursor(index)) = at {
            let node = &mut self.nodes[index as usize];
            (node.count, at) = (node.count.saturating_add(times), node.parent);
        }
    }

    /// The answers that have been given to the next question, with their counts.
    pub fn answers(&self, from: Cursor) -> impl Iterator<Item = (u64, u32)> {
        let at = |index: u32| (index != 0).then(|| &self.nodes[index as usize]);
        let children = std::iter::successors(at(self.nodes[from.0 as usize].child), move |node| at(node.sibling));
        children.filter(|node| node.count > 0).map(|node| (node.answer, node.count))
    }
}
