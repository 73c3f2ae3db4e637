% Input and output of the characters at a pointer.

comment Write some characters;
procedure outtext(channel, text, count); value channel, text, count; integer channel, count; pointer text;
begin
  integer i, unit;
  unit := outputUnit(channel);
  for i := 0 step 1 until count - 1 do put(unit, real(text + i, 1));
  showIfAlone
end outtext;

comment Read the rest of a line, and give how many characters it had, or -1 at the end of the input. The line's end is
        taken but not stored. If there is no room for all of the line, the rest is left for the next call;
integer procedure intext(channel, text, room); value channel, text, room; integer channel, room; pointer text;
begin
  integer c, count;
  for c := peek while count < room and c != lineFeed and c != endOfInput do
  begin
    c := take;
    if c != carriageReturn then
    begin
      replace text + count by INSR(0, c, 47, 8) for 1;
      count := count + 1
    end
  end;
  if c = carriageReturn then
  begin
    take; c := peek
  end;
  if c = lineFeed then take;
  intext := if c = endOfInput and count = 0 then -1 else count
end intext;
