% The operator's console, which is CANDE too: it reads a line, obeys it, and reads another.
% docs/operator.md is its manual.
%
% It runs on the controller, where a fault would halt the machine. So every number and name that is typed is checked
% before it is used, and a command that cannot be obeyed ends by `reject`.

include "listing.alg";
include "link.alg";
include "librarian.alg";

comment Only control state can declare control procedures, so this is one, until its first statement. The procedures
        that lie deeper still enter control state by DEXI, and their EXIT leaves it;
control procedure console;
begin
  comment The commands that have been read, and the one at which a warning was last given;
  integer commands, warnedAt;
  word warning;

  comment A save area in which to gather what is to go to a unit;
  integer unitBuffer;
  define bufferCharacter(i) = characterFrom(unitBuffer + 1, i) #;

  include "typing.alg";
  include "commands.alg";
  include "work_file.alg";
  include "recovery.alg";
  include "jobs.alg";
  include "mix.alg";
  include "machines.alg";
  include "editing.alg";
  include "keeping.alg";
  include "compiling.alg";

  comment End the line of a reply, and the command with it;
  procedure reject(text); string text;
  begin
    tell(text); tell("\n");
    go to nextCommand
  end reject;

  comment Refuse a command that would lose work. If it is typed again at once, let it go ahead;
  procedure warn(text); string text;
    if warnedAt != commands - 1 or not SAME(warning, text) then
    begin
      warnedAt := commands; warning := text;
      reject(text)
    end warn;

  procedure greet;
  begin
    printVersion;
    tell("Halt/load complete, "); printCount(memorySize, " word"); tell(" of memory.\n");
    if filesAreDiscarded then tell("The files that you save will not be kept, because of --discard-files.\n")
    else if not packIsKept then tell("Your files will go on a new pack. To use one that you have, see --disk.\n");
    if packIsKept then
    begin
      mountPack;
      tell("Your pack has "); printRoom;
      if packDamaged then tell("It is damaged, and nothing can be saved on it. See `b6700 disk check`.\n")
    end;
    printCommandLinePrograms;
    tell("Type HELP for the commands, RUN man-or-boy for an example, or BYE to shut down.\n");
    if packIsKept then recoverWorkFile
  end greet;

  EEXI;
  attended := true;
  prompting := packPrompts;
  unitBuffer := reserve(1 + blockWords);
  greet;
nextCommand:
  dropLine;
  keepWorkFile;
  commands := commands + 1;
  breakWanted := false;
  if prompting then tell("> ");
  if not lineTyped then
  begin
    if inputEnded then leave(false)
  end
  else obey;
  if not operatorGone then go to nextCommand
end console;
