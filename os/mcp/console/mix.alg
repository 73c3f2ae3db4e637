% What the console shows of the machine: its tasks, its memory and its clock.

procedure printVersion;
  tell("B6700 MCP, Mark 1.0, with CANDE\n");

procedure showTime;
begin
  integer seconds;
  requireEnd;
  seconds := today;
  tell("#The time is "); printMinute(seconds); tell(":"); printLastDigits(seconds mod 60, 2); tell(" UTC.\n")
end showTime;

procedure showDate;
begin
  requireEnd;
  tell("#The date is "); printDate(today); tell(".\n")
end showDate;

comment A few words that say what a task is doing;
word procedure activityOf(t); value t; integer t;
  activityOf := if fate[t] != living then "ending"
           else if isHeld(t) then "suspended"
           else if state[t] != waiting or reason[t] = forUnit then "active"
           else if reason[t] = forAnswer then "waits for an answer"
           else if reason[t] = forTime then "waits for a time"
           else if reason[t] = forEvent then "waits for an event"
           else if reason[t] = forLock then "waits for a lock"
           else if reason[t] = forPartner then "waits for a continue"
           else if reason[t] = forTask then "waits for a task"
           else "waits for memory";

define mixHeading = "  Mix  Pri   Seconds  Stack  State                 Program\n" #;

comment Print a task's line of the mix. All is read before any is printed, since the task goes on meanwhile;
procedure printTask(t); value t; integer t;
begin
  integer mix, rank, milliseconds, words, file, starter; word activity;

  procedure look;
  begin
    DEXI;
    if state[t] != unused then
    begin
      mix := mixNumber[t]; rank := priority[t]; milliseconds := cyclesRun[t] div (cyclesPerSecond div 1000);
      words := stackTop(t) + 1; file := codeFile[job[t]]; starter := mixNumber[parent[t]]
    end
  end look;

  activity := activityOf(t);
  look;
  if file != 0 then
  begin
    printColumn(mix, 5); printColumn(rank, 5);
    printColumn(milliseconds div 1000, 6); tell("."); printLastDigits(milliseconds, 3);
    printColumn(words, 7); tell("  "); tell(activity); printBlanks(22 - stringLength(activity));
    putPackText(printer, nameOf(file));
    if starter != 0 then
    begin
      tell(", started by "); printInteger(starter)
    end;
    tell("\n")
  end
end printTask;

comment List the tasks in order of mix number. Those that start meanwhile are left out, or the list might never end;
procedure showMix;
begin
  integer t, first, shown, newest;
  requireEnd;
  if userTasks = 0 then reject("#The mix is empty.");
  newest := lastMixNumber;
  tell(mixHeading);
  do
  begin
    first := nobody;
    eachTask(t)
      if state[t] != unused and mixNumber[t] > shown and (first = nobody or mixNumber[t] < mixNumber[first]) then
        first := t;
    shown := mixNumber[first];
    if first != nobody then printTask(first)
  end
  until first = nobody or shown >= newest
end showMix;

procedure showTask;
begin
  define mostShown = 20 #;
  integer mix, t, file, places, k, row; Boolean withinBlock;

  comment Put in the buffer the newest places in the program that the task's stack would return to;
  procedure look;
  begin
    integer frame, callee, place;
    DEXI;
    if isMeant(t, mix) then
    begin
      file := codeFile[job[t]];
      frame := newestMark(t);
      while df(memory[frame]) != 0 do
      begin
        place := programPlace(t, frame, callee);
        if place >= 0 then
        begin
          if places < mostShown then memory[unitBuffer + places] := place;
          places := places + 1
        end;
        callee := segmentOf(memory[frame + 1]);
        frame := callerOf(frame)
      end
    end
  end look;

  mix := typedMixNumber;
  requireEnd;
  t := taskNumbered(mix);
  tell(mixHeading);
  printTask(t);
  look;
  for k := 0 step 1 until (if places < mostShown then places else mostShown) - 1 do
  begin
    row := rowAtPlace(file, placeSegment(memory[unitBuffer + k]), placeSyllable(memory[unitBuffer + k]));
    if row != 0 then
    begin
      if not rowIsAdapter(row) and not withinBlock then
      begin
        tell("  in "); putPackText(printer, rowRoutine(row)); tell(", "); putPackText(printer, rowFile(row));
        tell(":"); printInteger(rowLine(row)); tell(" | "); putPackText(printer, rowText(row)); tell("\n")
      end;
      withinBlock := rowIsBlock(row)
    end
  end;
  if places > mostShown then
  begin
    tell("  ... "); printCount(places - mostShown, " more call"); tell("\n")
  end
end showTask;

procedure showMemory;
begin
  integer saved, code, rows, spare;

  procedure survey;
  begin
    integer area, words;
    DEXI;
    spare := freeWords;
    for area := firstArea, areaAfter(area) while area != lastArea do
    begin
      words := areaSize(area) + linkWords;
      if areaKind(area) = codeArea then code := code + words
      else if areaKind(area) = saveArea then saved := saved + words
      else if areaKind(area) != freeArea then rows := rows + words
    end
  end survey;

  procedure show(words, use); value words; integer words; string use;
  begin
    printColumn(words, 9); tell(use)
  end show;

  requireEnd;
  survey;
  show(memorySize - saved - code - rows - spare, "  the resident MCP\n");
  show(saved, "  stacks and other save areas\n");
  show(code, "  code\n");
  show(rows, "  array rows\n");
  show(spare, "  free\n");
  show(memorySize, "  words of memory\n");
  show(takenSectors * sectorWords, "  words on the overlay disk\n")
end showMemory;
