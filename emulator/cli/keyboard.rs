//! The machine's keyboard, when it is a file or a pipe.

use std::cell::LazyCell;
use std::io::{self, BufRead, BufReader, IsTerminal, Read};
use std::sync::mpsc::{self, Receiver};

use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::failure::{Failure, Status};
use crate::interruption;

/// A longer line goes to the machine in pieces.
const LINE_BYTES: usize = 1 << 16;
/// The bytes with which the byte-order marks of UTF-8 and UTF-16 begin.
const MARK_STARTS: [u8; 3] = [0xEF, 0xFE, 0xFF];

type Lines = Receiver<io::Result<Vec<u8>>>;

/// Nothing is read until a line is asked for. A thread does the reading, since a signal does not end a read.
pub struct Keyboard {
    lines: LazyCell<Lines, Box<dyn FnOnce() -> Lines + Send>>,
}

impl Keyboard {
    pub fn new(input: impl Read + Send + 'static) -> Keyboard {
        Keyboard { lines: LazyCell::new(Box::new(|| read_ahead(input))) }
    }

    /// The next line, which is empty at the end of the input, or `None` if a signal comes first.
    pub fn line(&mut self) -> Result<Option<Vec<u8>>, Failure> {
        let Ok(line) = interruption::receive(&self.lines) else { return Ok(None) };
        let unreadable = |error| Failure::new(Status::Usage, format!("cannot read the input: {error}"));
        line.unwrap_or(Ok(Vec::new())).map(Some).map_err(unreadable)
    }
}

fn read_ahead(input: impl Read + Send + 'static) -> Lines {
    const LINES_AHEAD: usize = 64;
    let (sender, receiver) = mpsc::sync_channel(LINES_AHEAD);
    std::thread::spawn(move || {
        if let Err(error) = send_lines(input, |line| sender.send(Ok(line)).is_ok()) {
            let _ = sender.send(Err(error));
        }
    });
    receiver
}

/// Sends each line as soon as its end has come, for as long as `send` is true. Every line ends in a bare line feed,
/// whether it was saved with that, with a carriage return, or with both.
fn send_lines(input: impl Read, mut send: impl FnMut(Vec<u8>) -> bool) -> io::Result<()> {
    let mut input = BufReader::new(input);
    // The decoder waits for three bytes before it gives any, which a first line of one character would never bring.
    let input: Box<dyn BufRead> = match input.fill_buf()?.first() {
        None => return Ok(()),
        Some(first) if MARK_STARTS.contains(first) => Box::new(decoded(input)),
        Some(_) => Box::new(input),
    };
    let (mut line, mut previous) = (Vec::new(), 0);
    for byte in input.bytes() {
        let byte = byte?;
        match (std::mem::replace(&mut previous, byte), byte) {
            (b'\r', b'\n') => continue,
            (_, b'\r') => line.push(b'\n'),
            _ => line.push(byte),
        }
        if (line.ends_with(b"\n") || line.len() == LINE_BYTES) && !send(std::mem::take(&mut line)) {
            return Ok(());
        }
    }
    if !line.is_empty() {
        send(line);
    }
    Ok(())
}

/// Input as UTF-8, whatever its byte-order mark says.
pub fn decoded(input: impl Read) -> impl BufRead {
    BufReader::new(DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(input))
}

/// Whether a person is there, so that the machine's time should be theirs.
pub fn at_terminal() -> bool {
    io::stdin().is_terminal() && io::stdout().is_terminal()
}
