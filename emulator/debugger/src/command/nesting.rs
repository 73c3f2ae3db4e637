//! The commands for nests of interpreters.

use super::number;
use crate::debugger::Debugger;
use crate::error::Result;
use crate::reply::Reply;

pub fn nest(debugger: &Debugger, _: &str) -> Result<Reply> {
    Ok(debugger.views().nest().to_string().into())
}

pub fn level(debugger: &mut Debugger, text: &str) -> Result<Reply> {
    if text.is_empty() || text.eq_ignore_ascii_case("all") {
        debugger.focus.tower_level = None;
        return Ok("Steps and backtraces take in every level.".into());
    }
    let level = number(text)?;
    debugger.focus.tower_level = Some(level);
    let views = debugger.views();
    let frame = views.inspector.tower_frames(views.selected_stack()).get(level).map(|&(frame, _)| frame);
    let heading = format!("Steps and backtraces keep to level {level}.\n");
    let reply = frame.map_or("Nothing is running there now.".into(), |frame| debugger.select(frame));
    Ok(Reply { text: heading.clone() + &reply.text, brief: heading + &reply.brief, request: None })
}
