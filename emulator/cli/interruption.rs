//! The signals that ask the process to end: Ctrl-C, SIGTERM, SIGHUP and SIGQUIT.
//!
//! Each only sets a flag. A command looks for it between slices of work, writes its files and restores the terminal.
//! The process then dies of the signal after all, which is how a shell knows to leave a loop.

use std::ffi::c_int;
use std::io;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use signal_hook::consts::SIGINT;

/// How often a wait looks at the flag.
pub const POLL_INTERVAL: Duration = Duration::from_millis(100);

static HAS_COME: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
static SIGNAL: LazyLock<Arc<AtomicUsize>> = LazyLock::new(|| Arc::new(AtomicUsize::new(SIGINT as usize)));

/// From now on these signals set the flag, and do not end the process.
pub fn catch() {
    #[cfg(unix)]
    let signals = unix::wanted_signals();
    #[cfg(not(unix))]
    let signals = [SIGINT];
    for &signal in &signals {
        // If the host will not have it, the signal ends the process, which a pack survives as it does a power cut.
        let _ = signal_hook::flag::register_usize(signal, Arc::clone(&SIGNAL), signal as usize);
        let _ = signal_hook::flag::register(signal, flag());
    }
    #[cfg(unix)]
    unix::end_if_stuck(&signals);
}

/// The flag, for the parts that know nothing of signals.
pub fn flag() -> Arc<AtomicBool> {
    Arc::clone(&HAS_COME)
}

pub fn has_come() -> bool {
    HAS_COME.load(Ordering::SeqCst)
}

fn signal() -> c_int {
    SIGNAL.load(Ordering::SeqCst) as c_int
}

/// The status that a shell gives to a command which this signal has ended.
pub fn status() -> u8 {
    128 + signal() as u8
}

/// Ends the process by the signal that has come, if one has. Windows has no such ending, and makes do with the status.
pub fn die_of_signal() {
    if cfg!(unix) && has_come() {
        let _ = signal_hook::low_level::emulate_default_handler(signal());
    }
}

/// What another thread sends next, or `None` if it has finished. A signal ends the wait with an error.
pub fn receive<T>(receiver: &Receiver<T>) -> io::Result<Option<T>> {
    while !has_come() {
        match receiver.recv_timeout(POLL_INTERVAL) {
            Ok(message) => return Ok(Some(message)),
            Err(RecvTimeoutError::Disconnected) => return Ok(None),
            Err(RecvTimeoutError::Timeout) => {}
        }
    }
    Err(io::Error::other("interrupted"))
}

/// Does something that may wait for ever, such as opening a FIFO, on a thread that a signal leaves behind.
pub fn unless_interrupted<T: Send + 'static>(work: impl FnOnce() -> io::Result<T> + Send + 'static) -> io::Result<T> {
    let (sender, receiver) = mpsc::channel();
    std::thread::Builder::new().spawn(move || drop(sender.send(work())))?;
    receive(&receiver)?.unwrap_or_else(|| Err(io::Error::other("its thread has failed")))
}

#[cfg(unix)]
mod unix {
    use std::ffi::c_int;
    use std::io::{self, IsTerminal};
    use std::time::Duration;

    use cpu_time::ProcessTime;
    use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};
    use signal_hook::iterator::Signals;

    /// How long a process that has been asked to end may do nothing.
    const LONGEST_WAIT: Duration = Duration::from_secs(2);
    /// Less processor time than this in such a wait counts as nothing.
    const LEAST_WORK: Duration = Duration::from_millis(5);

    /// A signal that the process was started to ignore, as by `nohup`, stays ignored.
    pub fn wanted_signals() -> Vec<c_int> {
        let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
        let mask = status.lines().find_map(|line| u64::from_str_radix(line.strip_prefix("SigIgn:")?.trim(), 16).ok());
        let is_ignored = |signal: c_int| match mask {
            Some(mask) => mask >> (signal - 1) & 1 == 1,
            // Safe code can ask only Linux. Elsewhere, `nohup` is known by its never leaving stdout on a terminal.
            None => signal == SIGHUP && !io::stdout().is_terminal(),
        };
        [SIGHUP, SIGINT, SIGQUIT, SIGTERM].into_iter().filter(|&signal| !is_ignored(signal)).collect()
    }

    /// A write to a pipe that nobody reads never returns to look at the flag. So after a signal the process is ended
    /// from another thread, if it stops working or if it is asked again.
    pub fn end_if_stuck(signals: &[c_int]) {
        let Ok(mut signals) = Signals::new(signals) else { return };
        let _ = std::thread::Builder::new().spawn(move || {
            signals.forever().next();
            // `timeout` and a hang-up each send their signal twice, which is not a second request.
            std::thread::sleep(LONGEST_WAIT / 4);
            signals.pending().count();
            loop {
                let start = ProcessTime::now();
                std::thread::sleep(LONGEST_WAIT);
                if start.elapsed() < LEAST_WORK || signals.pending().next().is_some() {
                    // A writer that is stuck holds the lock on stdout, so only the terminal's modes can be put back.
                    let _ = crossterm::terminal::disable_raw_mode();
                    super::die_of_signal();
                }
            }
        });
    }
}
