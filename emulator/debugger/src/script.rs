//! Running a file of commands.

use std::io::{self, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use b6700_inspect::{ConsoleEntry, Speaker};
use b6700_runner::{Ending, Output};
use b6700_source::Source;
use b6700_source::display::printable;

use crate::debugger::{ActiveMove, Debugger, Progress, Style};
use crate::error::{Error, ErrorKind};
use crate::goal::{Direction, Goal};
use crate::history::INTERVAL;
use crate::reply::{Reply, Request};

/// How a script ended.
#[derive(Debug)]
pub enum Finish {
    /// It ran to its end, or to `quit`.
    Done {
        /// Whether it was `quit`.
        quit: bool,
        /// What it asked of a screen, in order.
        requests: Vec<Request>,
    },
    /// A command failed. The message begins with the cause and the script's `FILE:LINE`.
    Failed(Error),
}

/// The debugger's replies and the machine's output, on one stream.
struct Transcript<'a> {
    out: &'a mut dyn Write,
    /// Whether the machine has left a line unfinished.
    is_mid_line: bool,
}

impl Transcript<'_> {
    /// A reply always starts a line, so that `digest` stands alone on one.
    fn reply(&mut self, reply: &Reply) -> io::Result<()> {
        let break_line = !reply.text.is_empty() && std::mem::take(&mut self.is_mid_line);
        write!(self.out, "{}{}", if break_line { "\n" } else { "" }, reply.text)?;
        self.out.flush()
    }
}

impl Debugger {
    /// Once this flag is set, a script stops its move, says where the machine is, and fails.
    pub fn stop_scripts_at(&mut self, flag: Arc<AtomicBool>) {
        self.is_cancelled = flag;
    }

    /// Carries out each line in turn, until one fails. Replies and what programs print go to `out`, and the MCP's
    /// messages to `messages`, each once, however often its cycle is replayed.
    pub fn run_script(&mut self, script: &Source, out: &mut dyn Write, messages: &mut dyn Write) -> io::Result<Finish> {
        self.booted_run().unprinted = Some(Vec::new());
        let finish = self.run_lines(script, &mut Transcript { out, is_mid_line: false }, messages);
        self.booted_run().unprinted = None;
        finish
    }

    fn run_lines(
        &mut self,
        script: &Source,
        transcript: &mut Transcript,
        messages: &mut dyn Write,
    ) -> io::Result<Finish> {
        let mut requests = Vec::new();
        for (line, number) in script.text.lines().zip(1..) {
            let fail = |mut error: Error| {
                let (cause, notes) = error.message.split_at(error.message.find('\n').unwrap_or(error.message.len()));
                let place = format!("{}:{number}", printable(&script.name));
                error.message = match error.kind {
                    ErrorKind::Rejected => format!("{cause}{notes}\nIt was loaded at {place}."),
                    _ => format!("{cause} at {place}{notes}"),
                };
                Ok(Finish::Failed(error))
            };
            let reply = match self.execute(line) {
                Ok(reply) => reply,
                Err(error) => return fail(error),
            };
            match &reply.request {
                Some(Request::Quit) => return Ok(Finish::Done { quit: true, requests }),
                request => requests.extend(request.clone()),
            }
            transcript.reply(&reply)?;
            let moved = self.finish_move(transcript, messages)?;
            if self.is_cancelled.load(Ordering::Relaxed) {
                return fail(Error::new(ErrorKind::Interrupted, "interrupted"));
            }
            if moved && self.run.ending() == Some(&Ending::CycleLimit) {
                return fail(Error::new(ErrorKind::CycleLimit, "cycle limit reached"));
            }
        }
        Ok(Finish::Done { quit: false, requests })
    }

    /// Says whether there was a move to finish.
    fn finish_move(&mut self, transcript: &mut Transcript, messages: &mut dyn Write) -> io::Result<bool> {
        let moved = self.is_moving();
        if self.active_move.as_ref().is_some_and(|active_move| active_move.animated) {
            // A script draws nothing, so it has no use for the steps of an animation.
            let motion = self.motion(Goal::none(), Direction::Forward, u64::MAX);
            self.active_move = Some(ActiveMove { motion, style: Style::Source, animated: false, passes: 0 });
        }
        while self.is_moving() {
            let progress = match self.is_cancelled.load(Ordering::Relaxed) {
                true => Progress::Stopped(self.interrupt().unwrap_or_default()),
                false => self.advance(INTERVAL),
            };
            for output in self.run.unprinted.as_mut().map(std::mem::take).unwrap_or_default() {
                match output {
                    Output::Console(ConsoleEntry { speaker: Speaker::Program, bytes, .. }) => {
                        transcript.out.write_all(&bytes)?;
                        transcript.is_mid_line = bytes.last() != Some(&b'\n');
                    }
                    Output::Console(ConsoleEntry { speaker: Speaker::Supervisor, bytes, .. }) => {
                        transcript.out.flush()?;
                        messages.write_all(&bytes)?;
                    }
                    _ => {}
                }
            }
            if let Progress::Stopped(reply) = progress {
                transcript.reply(&reply)?;
            }
        }
        Ok(moved)
    }
}
