//! `disk`: making packs, and copying files to and from them.
//!
//! There is one file system, and it is the MCP's. So all but `new` boot a machine, and give orders to its librarian
//! (`os/mcp/console/librarian.alg`) along the line that the compiler otherwise has.

use std::collections::HashMap;
use std::io::{self, IsTerminal, Write};
use std::iter::once;
use std::path::{Path, PathBuf};

use b6700_host::Input;
use b6700_os::Mode;
use b6700_os::link::{self, Message, MessageKind};
use b6700_os::user_pack::{LEAST_KIB, MOST_KIB};
use clap::{Args, Parser, Subcommand};

use crate::drive::Drive;
use crate::failure::{Failure, Status};
use crate::options::MachineOptions;
use crate::pack::{self, Access};
use crate::progress::Progress;
use crate::run::Streams;
use crate::session::{Session, State};
use crate::terminal_text::TerminalText;
use crate::{files, output_file, pace};

pub const EXAMPLE: &str = "Example:\n  b6700 disk new my.pack\n  b6700 disk put my.pack product.alg\n  \
                           b6700 boot --disk my.pack";
/// The MCP's limit, which is applied here too so that a huge file is refused unread.
const LARGEST_FILE: u64 = 33_768_000;

#[derive(Args)]
pub struct Arguments {
    #[command(subcommand)]
    command: Command,
    /// Write the cycles, operators and digest of the machine that does the work to this file as JSON
    #[arg(long, value_name = "FILE", global = true)]
    stats: Option<PathBuf>,
}

#[derive(Subcommand)]
enum Command {
    /// Make an empty pack
    New {
        pack: PathBuf,
        /// Its capacity, from 8K to 256M; the file grows only as it is filled
        #[arg(long, default_value = "64M", value_parser = size)]
        size: u32,
        /// Replace any file of that name
        #[arg(long)]
        force: bool,
    },
    /// Copy files to a pack, in place of any of the same names
    Put {
        pack: PathBuf,
        #[arg(required = true, value_name = "FILE")]
        files: Vec<PathBuf>,
    },
    /// Copy files from a pack to the current folder
    Get {
        pack: PathBuf,
        #[arg(required = true, value_name = "NAME")]
        names: Vec<String>,
        /// Write to this folder or file instead; - is stdout
        #[arg(short, long, value_name = "PATH")]
        output: Option<PathBuf>,
        /// Replace a different file of the same name in the folder
        #[arg(long)]
        force: bool,
    },
    /// Print each file's size, date and name
    List { pack: PathBuf },
    /// Remove files from a pack
    Remove {
        pack: PathBuf,
        #[arg(required = true, value_name = "NAME")]
        names: Vec<String>,
    },
    /// Read every sector and every file of a pack
    Check { pack: PathBuf },
}

fn size(text: &str) -> Result<u32, String> {
    let upper = text.to_uppercase();
    let kib = match (upper.strip_suffix('K'), upper.strip_suffix('M')) {
        (Some(number), _) => number.parse().ok(),
        (_, Some(number)) => number.parse().ok().and_then(|number: u32| number.checked_mul(1024)),
        _ => None,
    };
    let kib = kib.filter(|kib| (LEAST_KIB..=MOST_KIB).contains(kib));
    kib.ok_or_else(|| "a size is a number and K or M, from 8K to 256M".to_owned())
}

/// Each is made only when the librarian is ready for it, so one file at a time is in memory.
type Orders<'a> = &'a mut dyn Iterator<Item = Result<Vec<u8>, Failure>>;
/// What to do with a file that the librarian sends back, given its name and its bytes.
type Receiver<'a> = &'a dyn Fn(&str, &[u8]) -> Result<(), Failure>;

/// What the librarian can be told, by its own numbers.
#[derive(Clone, Copy)]
enum Order {
    Put = 1,
    Get,
    Remove,
    List,
    Check,
}

impl Order {
    fn about(self, name: &str) -> Vec<u8> {
        link::counted(self as u8, name.as_bytes())
    }
}

pub fn disk(arguments: &Arguments) -> Result<(), Failure> {
    let options = |pack: &Path| {
        let (disk, stats) = (Some(pack.to_owned()), arguments.stats.clone());
        MachineOptions { disk, stats, ..Standard::parse_from([""]).options }
    };
    let give = |pack: &Path, access, orders: Orders, receive: Receiver| {
        let options = options(pack);
        let mut session = options.start(Mode::Librarian, &[], access)?;
        let outcome = serve(&mut session, pack, orders, receive);
        session.progress.withdraw();
        let damage = if let Drive::Named(pack) = &session.drive { pack.damage() } else { None };
        let damage = damage.map(|damage| usage(format!("{}: {damage}", pack.display())));
        options.conclude(Some(session.runner.machine()), damage.map_or(outcome, Err))
    };
    let about = |order: Order| move |name: &String| Ok(order.about(name));
    let nothing: Receiver = &|_, _| Ok(());
    match &arguments.command {
        Command::New { pack, size, force } => options(pack).conclude(None, new(pack, *size, *force)),
        Command::Put { pack, files } => {
            let mut orders = files.iter().zip(names_for(files)?).map(|(path, name)| put_order(path, name));
            give(pack, Access::Write, &mut orders, nothing)
        }
        Command::Get { pack, names, output, force } => {
            let output = output.as_deref().unwrap_or(Path::new(""));
            let is_folder = output.as_os_str().is_empty() || output.is_dir();
            if names.len() > 1 && !is_folder && output != Path::new("-") {
                return Err(usage(format!("cannot write several files to {}: it is not a folder", output.display())));
            }
            give(pack, Access::Read, &mut names.iter().map(about(Order::Get)), &|name, bytes| match is_folder {
                true => keep(&output.join(Path::new(name).file_name().unwrap_or_default()), bytes, *force, pack),
                false if output == Path::new("-") => {
                    let mut stdout = TerminalText::new(io::stdout());
                    stdout.write_all(bytes).and_then(|()| stdout.flush()).map_err(Failure::output)
                }
                false => keep(output, bytes, true, pack),
            })
        }
        Command::List { pack } => give(pack, Access::Read, &mut once(Ok(Order::List.about(""))), nothing),
        Command::Remove { pack, names } => {
            give(pack, Access::Write, &mut names.iter().map(about(Order::Remove)), nothing)
        }
        Command::Check { pack } => give(pack, Access::Read, &mut once(Ok(Order::Check.about(""))), nothing),
    }
}

fn usage(message: String) -> Failure {
    Failure::new(Status::Usage, message)
}

fn new(path: &Path, kib: u32, force: bool) -> Result<(), Failure> {
    let refusal = |why: String| usage(format!("cannot make {}: {why}", path.display()));
    if force && path.is_file() {
        // The claim shows that nobody has it now. It is given up at once, since not every host can replace an open
        // file.
        drop(pack::claim(path).map_err(|error| refusal(error.to_string()))?);
        return files::write(path, &pack::blank(kib));
    }
    output_file::create(path, &pack::blank(kib)).map_err(|error| match error.kind() {
        io::ErrorKind::AlreadyExists => refusal("it exists already\n  --force replaces it, with all its files.".into()),
        _ => refusal(error.to_string()),
    })
}

/// The names that these files will have on the pack. All are looked at before any is copied.
fn names_for(files: &[PathBuf]) -> Result<Vec<&str>, Failure> {
    let mut taken = HashMap::new();
    let mut names = Vec::new();
    for path in files {
        let refusal = |why: String| usage(format!("cannot put {}: {why}", path.display()));
        let metadata = path.metadata().map_err(|error| refusal(error.to_string()))?;
        let name = path.file_name().filter(|_| !metadata.is_dir()).ok_or_else(|| refusal("it is a folder".into()))?;
        let name = name.to_str().ok_or_else(|| refusal("its name is not UTF-8".into()))?;
        if metadata.len() > LARGEST_FILE {
            return Err(refusal("a file holds at most 33,768,000 bytes".into()));
        }
        if let Some(other) = taken.insert(name.to_ascii_lowercase(), path).filter(|&other| other != path) {
            return Err(refusal(format!("on the pack it would have the same name as {}", other.display())));
        }
        names.push(name);
    }
    Ok(names)
}

fn put_order(path: &Path, name: &str) -> Result<Vec<u8>, Failure> {
    let read = files::open(path).and_then(|file| files::read(file, LARGEST_FILE + 1));
    let bytes = read.map_err(|error| files::unreadable(path, error))?;
    Ok([Order::Put.about(name), link::counted(0, &bytes)].concat())
}

fn keep(path: &Path, bytes: &[u8], replace: bool, pack: &Path) -> Result<(), Failure> {
    if output_file::would_overwrite(path, pack) {
        return Err(files::unwritable(path, "it is the pack"));
    }
    if !replace && path.exists() && !(path.is_file() && std::fs::read(path).is_ok_and(|old| old == bytes)) {
        return Err(files::unwritable(path, "a different file is there\n  --force replaces it."));
    }
    files::write(path, bytes)
}

/// The options of a machine, for their defaults.
#[derive(Parser)]
struct Standard {
    #[command(flatten)]
    options: MachineOptions,
}

fn serve(session: &mut Session, path: &Path, orders: Orders, receive: Receiver) -> Result<(), Failure> {
    if io::stdout().is_terminal() {
        session.runner.supply([Input::Date(pace::real_date())]);
    }

    session.progress = Progress::on_stderr();
    let (mut streams, mut text) = (Streams::new(), Vec::new());
    loop {
        let state = session.run_until(session.end_of_slice(), &mut streams);
        for bytes in session.runner.take_requests() {
            match Message::parse(&bytes) {
                Some(message) if message.kind == MessageKind::Text => text.extend(message.text),
                Some(message) => receive(&message.name(), &std::mem::take(&mut text))?,
                None => {}
            }
        }
        match state {
            Ok(State::Running) => {}
            Ok(State::NeedsInput(unit)) => {
                let order = orders.next().transpose()?;
                session.runner.supply([order.map_or(Input::EndOfInput(unit), |order| Input::Characters(unit, order))]);
            }
            Ok(State::Idle | State::Finished) => break Ok(()),
            // The librarian has said what went wrong, but not with which pack.
            Err(failure) if failure.status == Status::Faulted && failure.message.is_empty() => {
                break Err(usage(format!("  on the pack {}", path.display())));
            }
            Err(failure) => break Err(failure),
        }
    }
}
