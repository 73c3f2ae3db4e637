% The commands. They are listed once, in `matchCommand`, and the same list serves to obey one, to find the nearest
% to one that was mistyped, and to print the help.

comment What `matchCommand` is to do with each command in its list;
integer purpose;
define obeying = 0 #, guessing = 1 #, helping = 2 #, explaining = 3 #;

comment The command that has been found: its spellings, and what may follow it;
word spellings, operands;

comment A mix number that was typed before the command, as on the real console, or 0;
integer addressee;

comment Whether the word is a command. In a spelling, the capitals are as much as must be typed;
Boolean procedure matchCommand;
begin
  matchCommand := true;
  heading("Programs");
  if is("Run", "[name] [&]", "run a program, or else the work file; with &, in the background") then runProgram(false)
  else if is("STArt", "[name]", "run it in the background") then runProgram(true)
  else if is("Compile", "[name]", "only compile it") then compileProgram
  else if is("Examples", "", "name the programs on the system pack") then listExamples
  else if heading("The mix") then
  else if is("MIx MX A J", "", "show every task") then showMix
  else if is("STATus Y", "n", "show task n and its stack") then showTask
  else if is("SUspend ST", "n", "suspend it") then holdTasks(1)
  else if is("RESUme OK", "n", "let it go on") then holdTasks(0)
  else if is("PRiority", "n p", "give it a priority from 0 to 99") then rankTasks
  else if is("ANswer AX", "n text", "give a background job a line of input") then answerJob
  else if is("DS Kill", "n", "discontinue it") then discontinueTask
  else if is("WAit", "[seconds]", "wait for the background jobs, or for a time") then waitForJobs
  else if heading("Encapsulated machines, which are jobs of the mix") then
  else if is("ENcapsulate", "[words] [mcp] [&]", "boot an MCP inside this one; ON name chooses its pack") then startMachine
  else if is("MAChines", "", "list them") then showMachines
  else if heading("The work file, whose lines you type after their numbers") then
  else if is("Make", "name", "begin a new work file") then makeWorkFile
  else if is("Get", "name", "take a file, or an example, as the work file") then getWorkFile
  else if is("List", "[lines or name]", "list it, lines such as 200-500, or another file") then listLines
  else if is("Seq", "[start] [+step]", "number the lines as you type them") then sequenceLines
  else if is("RESeq", "[start] [+step]", "number them afresh") then resequence
  else if is("Fix", "[lines] /old/new/", "change the first `old` in each line") then fixLines
  else if is("DELete", "lines", "delete lines") then deleteLines
  else if is("SAve", "[AS name]", "write it to your pack") then saveWorkFile
  else if is("WHat", "", "say what it is") then showWorkFile
  else if heading("The system") then
  else if is("FILes PD DIr", "", "list your pack") then showFiles
  else if is("REMove", "[name]", "remove a file, or else drop the work file") then removeNamed
  else if is("MEmory CU", "", "show the use of memory") then showMemory
  else if is("Time WT", "", "show the time") then showTime
  else if is("DAte WD", "", "show the date") then showDate
  else if is("Version WM", "", "show which MCP this is") then printVersion
  else if is("Help", "[command]", "list the commands; the capitals are enough") then help
  else if is("BYE Quit EXIt", "", "shut down") then leave(true)
  else matchCommand := false
end matchCommand;

comment Print a heading of the help. It is never true, so that it can stand in the list;
Boolean procedure heading(text); string text;
  if purpose = helping then
  begin
    tell(text); tell("\n")
  end heading;

comment Compare one command with the typed word, or print its line of the help, according to `purpose`. True if it is
        the command to obey;
Boolean procedure is(names, usage, description); string names, usage, description;
begin
  integer first, last, count; Boolean matched;
  count := stringLength(names);
  if purpose != helping then
    while first < count do
    begin
      last := first;
      while (if last = count then false else stringCharacter(names, last) != blank) do last := last + 1;
      if purpose = guessing then compareSpelling(names, first, last)
      else matched := matched or abbreviates(names, first, last);
      first := last + 1
    end;
  if matched then
  begin
    spellings := names; operands := usage
  end;
  if purpose = helping or purpose = explaining and matched then
  begin
    tell("  "); tell(names); printBlanks(15 - count); tell(usage); printBlanks(19 - stringLength(usage));
    tell(description); tell("\n")
  end;
  if matched and purpose = explaining then go to nextCommand;
  is := matched
end is;

comment Whether the word is this spelling, or stops among its small letters;
Boolean procedure abbreviates(names, first, last); value first, last; string names; integer first, last;
begin
  integer i, c; Boolean fits;
  fits := wordEnd - wordStart <= last - first;
  for i := 0, i + 1 while fits and i < last - first do
  begin
    c := stringCharacter(names, first + i);
    fits := fits and (if wordStart + i < wordEnd then lowerCase(line[wordStart + i]) = lowerCase(c)
                      else isSmallLetter(c))
  end;
  abbreviates := fits
end abbreviates;

comment The spelling that is nearest to the typed word so far, as its string and its start, and its edit distance;
word nearest;
integer nearestStart, leastEdits;

comment Count the letters that must be added, dropped, changed or exchanged to make the word this spelling;
procedure compareSpelling(names, first, last); value first, last; string names; integer first, last;
  if last - first > 2 and abs((wordEnd - wordStart) - (last - first)) < leastEdits then
  begin
    integer array cost[0:wordEnd - wordStart, 0:last - first];
    integer i, j;
    define typed(i) = lowerCase(line[wordStart + i - 1]) #,
           meant(j) = lowerCase(stringCharacter(names, first + j - 1)) #,
           offer(n) = if n < cost[i, j] then cost[i, j] := n #;
    for i := 0 step 1 until wordEnd - wordStart do
      for j := 0 step 1 until last - first do
      begin
        cost[i, j] := i + j;
        if i > 0 and j > 0 then
        begin
          offer(cost[i - 1, j] + 1); offer(cost[i, j - 1] + 1);
          offer(cost[i - 1, j - 1] + (if typed(i) = meant(j) then 0 else 1))
        end;
        if (if i > 1 and j > 1 then typed(i) = meant(j - 1) and typed(i - 1) = meant(j) else false) then
        begin
          offer(cost[i - 2, j - 2] + 1)
        end
      end;
    if cost[wordEnd - wordStart, last - first] < leastEdits then
    begin
      leastEdits := cost[wordEnd - wordStart, last - first]; nearest := names; nearestStart := first
    end
  end compareSpelling;

comment Print one spelling, in capitals;
procedure printSpelling(names, i); value names, i; word names; integer i;
begin
  integer c;
  for c := if i < stringLength(names) then stringCharacter(names, i) else blank while c != blank do
  begin
    put(printer, upperCase(c));
    i := i + 1
  end
end printSpelling;

comment Refuse a word that is no command, and suggest the nearest if any is near;
procedure unknown;
begin
  purpose := guessing;
  leastEdits := if wordEnd - wordStart > 4 then 3 else 2;
  nearestStart := -1;
  matchCommand;
  tell("#There is no command "); printWord; tell(". ");
  if nearestStart < 0 then reject("HELP lists them.");
  tell("Did you mean "); printSpelling(nearest, nearestStart); reject("?")
end unknown;

comment Refuse a command whose operands are wrong, and show how to type it;
procedure showUsage;
begin
  tell("#Type it as: "); printSpelling(spellings, 0);
  if stringLength(operands) > 0 then tell(" ");
  reject(operands)
end showUsage;

procedure help;
  if wordTyped then
  begin
    purpose := explaining;
    matchCommand;
    unknown
  end
  else
  begin
    purpose := helping;
    matchCommand;
    tell("At a terminal, Ctrl-C ends the foreground job and Ctrl-T enters the debugger.\n")
  end help;

comment A line that begins with a number belongs to the work file, if there is one. After a question mark it never does;
procedure obey;
begin
  Boolean marked;
  marked := passed(questionMark);
  addressee := 0;
  if numberAhead and working and not marked then enterTypedLine
  else
  begin
    if numberAhead then addressee := number;
    purpose := obeying;
    if not wordTyped then
    begin
      if addressee != 0 then requireWorkFile else if marked then help
    end
    else if addressee != 0 and not takesMixNumber then
    begin
      requireWorkFile;
      reject("#That command takes no mix number.")
    end
    else if not matchCommand then unknown
  end
end obey;

Boolean procedure takesMixNumber;
  takesMixNumber := wordIs("y") or wordIs("st") or wordIs("ok") or wordIs("pr") or wordIs("ax") or wordIs("ds");
