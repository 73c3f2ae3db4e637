% Channel 0. To learn whether another number is coming, a job must read past the separators before it. They are kept,
% since it may go on to read them as characters.

comment The separators that each job has passed and not yet read, in an area that is laid out as an answer is, or 0;
integer array lookAhead[0:lastTask];

define roomInAnswer(a) = (6 * (areaSize(a) - answerText(0))) #;

comment The next character of channel 0;
control integer procedure inputCharacter(taking); value taking; Boolean taking;
begin
  integer a;
  if taking then afterNumberBit(job[running]) := 0;
  a := lookAhead[job[running]];
  if a = 0 then inputCharacter := typedCharacter(taking)
  else
  begin
    inputCharacter := answerCharacter(a, answerTaken(a));
    if taking then answerTaken(a) := answerTaken(a) + 1;
    if answerTaken(a) = answerLength(a) then dropLookAhead(job[running])
  end
end inputCharacter;

comment Whether nothing but separators is left on channel 0. This waits for as much input as it takes to tell;
control Boolean procedure onlySeparatorsTyped;
begin
  integer c;
  for c := typedCharacter(false) while isSeparator(c) do keepForLater(typedCharacter(true));
  onlySeparatorsTyped := c = endOfInput
end onlySeparatorsTyped;

comment Obtaining an area may sleep, and another task of the job read meanwhile, so look again afterwards;
procedure keepForLater(c); value c; integer c;
begin
  integer j, a, larger;
  j := job[running];
  for a := lookAhead[j] while (if a = 0 then true else answerLength(a) = roomInAnswer(a)) do
  begin
    larger := obtain(if a = 0 then 8 else 2 * areaSize(a));
    if lookAhead[j] != a or (if a = 0 then false else areaSize(a) >= areaSize(larger)) then free(larger)
    else
    begin
      fillWords(larger, areaSize(larger), 0);
      if a != 0 then copyWords(larger, a, areaSize(a));
      dropLookAhead(j);
      lookAhead[j] := larger
    end
  end;
  answerCharacter(a, answerLength(a)) := c;
  answerLength(a) := answerLength(a) + 1
end keepForLater;

procedure dropLookAhead(j); value j; integer j;
begin
  if lookAhead[j] != 0 then free(lookAhead[j]);
  lookAhead[j] := 0
end dropLookAhead;
