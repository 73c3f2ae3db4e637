//! Where a machine's writes to the user's pack go.
//!
//! With no `--disk` the machine starts with an empty pack, and a file is made for it at the first write. So what has
//! been saved is safe however the process ends, and a run that saves nothing leaves nothing.

use b6700_host::Machine;
use b6700_microcode::port::Unit;
use b6700_microcode::word::Word;
use b6700_os::user_pack::SECTOR_WORDS;

use crate::failure::{Failure, Status};
use crate::files;
use crate::pack::{self, Access, Pack};

pub enum Drive {
    /// The pack that the user named.
    Named(Pack),
    /// No pack was named, and nothing has been written yet.
    Empty,
    /// The pack that was made at the first write.
    New(Pack),
    /// The writes stay in the machine.
    Discarding,
}

impl Drive {
    /// Carries out one of the machine's writes.
    pub fn write(&mut self, position: u64, words: &[Word]) -> Result<(), Failure> {
        match self {
            Drive::Named(pack) | Drive::New(pack) => pack.write(position, words),
            Drive::Empty => {
                *self = Drive::New(new_pack(pack::USUAL_KIB)?);
                self.write(position, words)
            }
            Drive::Discarding => Ok(()),
        }
    }

    /// Names a new pack, or removes it if the MCP counts no files on it.
    pub fn close(self, files_on_pack: Option<i64>) -> Result<(), Failure> {
        let Drive::New(mut pack) = self else { return Ok(()) };
        let path = pack.path().to_owned();
        if files_on_pack == Some(0) {
            drop(pack);
            return std::fs::remove_file(&path).map_err(|error| files::unwritable(&path, error));
        }
        pack.waits_for_disk = true;
        pack.settle()?;
        let name = path.display();
        let advice = format!("Go on with `--disk {name}`, or copy them out with `b6700 disk get`.");
        Err(Failure::new(Status::Done, format!("Your files are kept on the new pack {name}\n  {advice}")))
    }
}

fn new_pack(kib: u32) -> Result<Pack, Failure> {
    let advice = Failure::new(Status::Usage, "  Name a pack with --disk, or do without one with --discard-files.");
    let path = files::create_numbered("b6700", "pack", &pack::blank(kib)).map_err(|failure| failure.and(advice))?;
    let (mut pack, _) = Pack::open(&path, Access::Write)?;
    // A program that only uses files for its working would otherwise wait for the disk at every one that it closes.
    pack.waits_for_disk = false;
    Ok(pack)
}

/// Copies the user's pack of a machine that has had no drive, as under the debugger, to a new pack.
pub fn keep_copy(machine: &Machine) -> Result<(), Failure> {
    let mut words: Vec<_> = (0..).map_while(|position| machine.disk_word(Unit::UserPack, position)).collect();
    let mut pack = new_pack(pack::kib_of(words.len()))?;
    let used = words.iter().rposition(|&word| word != Word::ZERO).map_or(0, |last| last + 1);
    words.truncate(used.next_multiple_of(SECTOR_WORDS));
    pack.write(0, &words)?;
    Drive::New(pack).close(None)
}
