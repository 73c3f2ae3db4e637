//! Ctrl-C, as something that a run looks for between stretches, so that it ends with its files whole.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

static PRESSED: OnceLock<Arc<AtomicBool>> = OnceLock::new();

/// From now on Ctrl-C does not end the process, but sets the flag that is returned. Windows has this signal too.
pub fn catch() -> Arc<AtomicBool> {
    Arc::clone(PRESSED.get_or_init(|| {
        let pressed = Arc::default();
        // If the host will not have it, Ctrl-C ends the process, which a pack survives as it does a power cut.
        let _ = signal_hook::flag::register(signal_hook::consts::SIGINT, Arc::clone(&pressed));
        pressed
    }))
}

pub fn has_come() -> bool {
    PRESSED.get().is_some_and(|pressed| pressed.load(Ordering::Relaxed))
}
