//! Recording the route that stepping takes from one site to the next.
//!
//! Walking a site's tree at every answer would take several times as long as the stepping itself. So the answers are
//! only written down and hashed, and a route that has been taken before costs one look-up. Its count reaches the
//! tree when a fragment is about to be made.

use std::collections::hash_map::Entry;

use b6700_host::engine::{Core, Integers, Observation};
use rustc_hash::FxHashMap;

use crate::profile::{Cursor, Profile, SiteId};
use crate::site::Site;

/// An odd number with its bits well mixed: 2^64 over the golden ratio.
const MIXER: u64 = 0x9E37_79B9_7F4A_7C15;

/// A route that has been taken.
struct Route {
    /// The place of its last answer in the tree.
    end: Cursor,
    /// How often it has been taken since its count was last added to the tree.
    unflushed: u32,
    /// Where it led last time.
    site: Option<SiteId>,
}

#[derive(Default)]
pub struct Recorder {
    /// Where the route now being taken began, if it is being recorded.
    start: Option<Cursor>,
    observations: Vec<Observation>,
    /// Of the start and the observations. Two routes with one hash would only make the profile less exact.
    hash: u64,
    routes: FxHashMap<u64, Route>,
    /// The routes whose counts have yet to be added to the tree.
    unflushed: Vec<u64>,
}

/// A machine whose answers are being recorded.
pub struct Recorded<'a>(pub &'a mut Core, pub &'a mut Recorder);

impl Integers for Recorded<'_> {
    #[inline(always)]
    fn core(&mut self) -> &mut Core {
        self.0
    }

    #[inline(always)]
    fn observe(&mut self, observation: Observation) {
        let number = match observation {
            Observation::Answer(answer) => answer,
            Observation::Steady(condition) => condition.into(),
        };
        self.1.hash = (self.1.hash.rotate_left(26) ^ number).wrapping_add(1).wrapping_mul(MIXER);
        self.1.observations.push(observation);
    }
}

impl Recorder {
    pub fn bytes(&self) -> usize {
        self.routes.capacity() * size_of::<(u64, Route)>()
    }

    /// Begins a route, which is recorded if it has a place in a tree.
    #[inline]
    pub fn begin(&mut self, start: Option<Cursor>) {
        self.observations.clear();
        (self.start, self.hash) = (start, start.map_or(0, Cursor::number).wrapping_mul(MIXER));
    }

    /// Ends a route that has come to no site. Its answers still count.
    pub fn break_off(&mut self, profile: &mut Profile) {
        self.count(profile);
    }

    /// Ends a route at a site.
    #[inline]
    pub fn arrive(&mut self, profile: &mut Profile, site: Site) -> SiteId {
        let Some(route) = self.count(profile) else { return profile.intern(site) };
        let same = route.site.filter(|&id| profile[id].site == site);
        *route.site.insert(same.unwrap_or_else(|| profile.intern(site)))
    }

    #[inline]
    fn count(&mut self, profile: &mut Profile) -> Option<&mut Route> {
        let start = self.start.take()?;
        let route = match self.routes.entry(self.hash) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => {
                new.insert(Route { end: profile.insert_route(start, &self.observations)?, unflushed: 0, site: None })
            }
        };
        if route.unflushed == 0 {
            self.unflushed.push(self.hash);
        }
        route.unflushed = route.unflushed.saturating_add(1);
        Some(route)
    }

    /// Brings the counts in the trees up to date.
    pub fn flush_counts(&mut self, profile: &mut Profile) {
        for hash in self.unflushed.drain(..) {
            let route = self.routes.get_mut(&hash).expect("no route is ever removed");
            profile.count(route.end, std::mem::take(&mut route.unflushed));
        }
    }
}
