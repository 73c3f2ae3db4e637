//! The file or pipe that the keyboard reads, and the place in it.
//!
//! A snapshot has to bring that place back with the machine, but a pipe cannot be rewound, and another process starts
//! from the top. So every line that has been read is kept, and a snapshot holds the lines that it had taken.

/// A line with its line feed, unless it is the last.
pub(crate) type Line = Vec<u8>;

#[derive(Default)]
pub(crate) struct InputFile {
    /// Gives the next line, which is empty at the end. With none, the keyboard waits for typing.
    pub reader: Option<Box<dyn FnMut() -> Line + Send>>,
    lines: Vec<Line>,
    /// How many of the lines have been taken.
    place: usize,
    /// The lines that a restored machine had taken, until it asks for more. Looking for them sooner might block.
    restored: Option<Vec<Line>>,
}

impl InputFile {
    /// The lines that the machine has had.
    pub fn taken(&self) -> &[Line] {
        self.restored.as_deref().unwrap_or(&self.lines[..self.place])
    }

    /// Goes on after these lines if the input begins with them. Any other input is new, and is read from its start.
    pub fn resume_after(&mut self, taken: Vec<Line>) {
        self.restored = Some(taken);
    }

    /// The next line, which is empty at the end, or `None` if there is nothing to read from.
    pub fn next_line(&mut self) -> Option<Line> {
        self.reader.as_ref()?;
        if let Some(taken) = self.restored.take() {
            let is_same = taken.iter().enumerate().all(|(index, line)| self.line(index) == Some(line));
            self.place = if is_same { taken.len() } else { 0 };
        }
        let line = self.line(self.place).cloned();
        self.place += usize::from(line.is_some());
        Some(line.unwrap_or_default())
    }

    /// A line that has been read, or the first that has not.
    fn line(&mut self, index: usize) -> Option<&Line> {
        if index == self.lines.len() {
            self.lines.extend(self.reader.as_mut().map(|reader| reader()).filter(|line| !line.is_empty()));
        }
        self.lines.get(index)
    }
}
