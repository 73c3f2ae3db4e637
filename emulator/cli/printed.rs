//! Running a machine to its end for the sake of what its programs print, as `compare` and `stage` do.

use std::io::Write;

use b6700_host::Input;
use b6700_inspect::Speaker;

use crate::failure::Failure;
use crate::session::{Console, Session};

/// What the programs print. What the MCP says goes to `messages`, and `read` gives each line of input.
pub fn printed_by(
    session: &mut Session,
    messages: &mut dyn Write,
    mut read: impl FnMut(&mut Session) -> Result<Input, Failure>,
) -> Result<Vec<u8>, Failure> {
    let mut console = Captured { printed: Vec::new(), messages };
    loop {
        let state = session.run_until(session.end_of_slice(), &mut console)?;
        if session.has_finished(state, &mut read)? {
            return Ok(console.printed);
        }
    }
}

struct Captured<'a> {
    printed: Vec<u8>,
    messages: &'a mut dyn Write,
}

impl Console for Captured<'_> {
    fn write(&mut self, speaker: Speaker, bytes: &[u8]) -> Result<(), Failure> {
        match speaker {
            Speaker::Program => self.printed.extend(bytes),
            // The output is still wanted if nobody reads the messages.
            Speaker::Supervisor => _ = self.messages.write_all(bytes),
            Speaker::Keyboard => {}
        }
        Ok(())
    }

    fn flush(&mut self) -> Result<(), Failure> {
        Ok(())
    }

    fn is_on_terminal(&self) -> bool {
        false
    }
}
