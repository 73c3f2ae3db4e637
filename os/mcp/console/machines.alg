% Starting encapsulated machines, and listing them. Each is a job, so the commands of the mix serve for the rest.

define usualMachineWords = 131072 #;

procedure startMachine;
begin
  integer words, system, mix, i; Boolean inBackground, hasPack;

  comment The job is held, so nothing but we can end it, and its area stays;
  integer procedure started;
  begin
    integer t;
    DEXI;
    t := startMachineJob(words, system);
    if t != nobody then
    begin
      started := mixNumber[t];
      copyWords(machineTitle(machineRunBy(t)), unitBuffer + 1, nameWords);
      if not inBackground then foreground := t;
      announce(t, " BOJ ")
    end
  end started;

  comment Put the word in the buffer, as a name;
  procedure takeName;
  begin
    if wordEnd - wordStart > longestName then reject("#A name has at most 48 characters.");
    fillWords(unitBuffer + 1, nameWords, 0);
    for i := wordStart step 1 until wordEnd - 1 do bufferCharacter(i - wordStart) := line[i]
  end takeName;

  inBackground := endsWithAmpersand;
  words := if numberAhead then number else usualMachineWords;
  if words < leastMachineWords then reject("#A machine has at least 32,768 words of memory.");

  comment The name of a system, and then ON and the name of a pack. One that is left out is taken as an empty word;
  hasPack := passedWord("on");
  if hasPack then wordStart := wordEnd else wordTyped;
  takeName;
  system := systemNamedAt(unitBuffer, wordEnd - wordStart);
  if system = 0 then
  begin
    tell("#There is no system "); printWord; reject(". `b6700 boot --inner-os FOLDER` gives one its folder's name.")
  end;
  if (if hasPack then true else passedWord("on")) then requireWord
  else
  begin
    requireEnd;
    wordStart := wordEnd
  end;
  takeName;

  mix := started;
  if mix = 0 then reject("#There is no room now for a machine of that size. MEMORY shows what is free.");
  releaseJob(mix, inBackground)
end startMachine;

procedure showMachines;
begin
  integer t, mix, words, system, i, c; Boolean any; word activity;

  comment All is read before any is printed, since the machine goes on meanwhile;
  Boolean procedure looked;
  begin
    DEXI;
    if machineOf(t) != 0 then
    begin
      mix := mixNumber[t];
      words := machineCell(machineRunBy(t), limitCell); system := machineCell(machineRunBy(t), systemCell);
      copyWords(unitBuffer + 1, machineTitle(machineRunBy(t)), nameWords);
      activity := if fate[t] != living then "ending" else if isHeld(t) then "suspended"
                  else if state[t] = waiting and (reason[t] = forAnswer or reason[t] = forTime) then "idle"
                  else "running";
      looked := true
    end
  end looked;

  requireEnd;
  eachTask(t)
    if looked then
    begin
      if not any then tell("  Mix    Words  State      System, and pack\n");
      any := true;
      printColumn(mix, 5); printColumn(words, 9); tell("  "); tell(activity); printBlanks(11 - stringLength(activity));
      putPackText(printer, nameOf(system));
      for i := 0 step 1 until longestName - 1 do
      begin
        c := bufferCharacter(i);
        if i = 0 and c != 0 then tell(" on ");
        if c != 0 then put(printer, if c < blank then questionMark else c)
      end;
      tell("\n")
    end;
  if not any then tell("#No machine is encapsulated. ENCAPSULATE starts one.\n")
end showMachines;
