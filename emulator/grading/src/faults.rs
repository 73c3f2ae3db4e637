//! Telling which fault a run has ended with. A program can write anything to the supervisor's console, so the text
//! there is believed only as far as the MCP was seen to report it.

use b6700_object::Object;
use b6700_runner::ReportedFault;

/// The evidence of a run that has ended with a fault.
pub(crate) struct Fault {
    /// All that was written on the supervisor's console.
    pub report: String,
    /// The faults that the MCP has reported, if they were watched for.
    pub seen: Option<Vec<ReportedFault>>,
}

impl Fault {
    /// Only the first line of a report is not indented.
    fn headings(&self) -> impl DoubleEndedIterator<Item = &str> {
        self.report.lines().filter(|line| line.starts_with(|first: char| !first.is_whitespace()))
    }

    /// The words with which the last report begins, without the place, which differs from one submission to the next.
    pub fn cause(&self) -> Option<String> {
        match &self.seen {
            Some(seen) => seen.last().map(|last| last.cause.clone()),
            None => self.headings().next_back()?.split(" at ").next().map(str::to_owned),
        }
    }

    /// Whether the last report begins so.
    pub fn begins_with(&self, wanted: &str) -> bool {
        let wanted = wanted.to_lowercase();
        let fits = |heading: &str| heading.to_lowercase().starts_with(&wanted);
        let Some(seen) = &self.seen else { return self.headings().next_back().is_some_and(fits) };
        seen.last().is_some_and(|last| {
            fits(&last.cause) || (wanted.starts_with(&last.cause.to_lowercase()) && self.headings().any(fits))
        })
    }

    /// Whether the program has chosen the words itself, by calling `fault`.
    pub fn is_claimed(&self) -> bool {
        self.seen.iter().filter_map(|seen| seen.last()).any(|last| last.is_programs_own)
    }
}

/// Whether a report that begins so could be the MCP's own. Its causes are found among the strings of its source, so
/// that no list of them has to be kept up.
pub(crate) fn is_system_fault(mcp: &Object, fault: &str) -> bool {
    let fault = fault.to_lowercase();
    let sources = mcp.sources().iter().filter(|source| !source.name.contains("console"));
    let strings = sources.flat_map(|source| source.text.lines()).flat_map(|line| line.split('"').skip(1).step_by(2));
    let mut causes = strings.filter(|text| text.starts_with(|first: char| first.is_ascii_lowercase()));
    let goes_on = |cause: &str, rest: &str| rest.starts_with(" at") || cause.ends_with(':');
    !fault.is_empty()
        && causes.any(|cause| {
            cause.starts_with(&fault) || fault.strip_prefix(cause).is_some_and(|rest| goes_on(cause, rest))
        })
}
