% The line that has been typed, and its words and numbers.

define longestLine = 2000 #, largestNumber = 999999999 #;

comment The line, with a zero after it, and how much of it has been understood;
integer array line[0:longestLine];
integer lineEnd, at;

comment The word that was last taken from it;
integer wordStart, wordEnd;

comment Read a line. False if the input has ended, or the break key has been pressed;
Boolean procedure lineTyped;
begin
  integer c;
  inputEnded := false;                          % at a terminal, more may be typed after an end of input
  at := lineEnd := 0;
  for c := keyboardCharacter(true) while c >= 0 and c != lineFeed do
  begin
    if lineEnd < longestLine then line[lineEnd] := if c = 0 then blank else c;
    lineEnd := lineEnd + 1
  end;
  if lineEnd > longestLine then reject("#A line has at most 2,000 characters, so that one was not taken.");
  line[lineEnd] := 0;
  lineTyped := c = lineFeed or c = endOfInput and lineEnd > 0
end lineTyped;

define isBlank(c) = (c = blank or c = tabMark) #;

comment The next character that is not a blank, or 0;
integer procedure ahead;
begin
  while isBlank(line[at]) do at := at + 1;
  ahead := line[at]
end ahead;

comment Take the next character that is not a blank, if it is this one;
Boolean procedure passed(c); value c; integer c;
  if ahead = c then
  begin
    at := at + 1;
    passed := true
  end passed;

comment Take a word, which runs to the next blank or stands in quotes. False if there is none;
Boolean procedure wordTyped;
begin
  Boolean quoted;
  quoted := passed(quoteMark);
  wordStart := at;
  while line[at] != 0 and (if quoted then line[at] != quoteMark else not isBlank(line[at])) do at := at + 1;
  wordEnd := at;
  if quoted then passed(quoteMark);
  wordTyped := wordEnd > wordStart
end wordTyped;

comment Whether the word is this one, which is given in small letters;
Boolean procedure wordIs(text); string text;
begin
  integer i; Boolean same;
  same := wordEnd - wordStart = stringLength(text);
  for i := 0 step 1 until stringLength(text) - 1 do
    if same then same := lowerCase(line[wordStart + i]) = stringCharacter(text, i);
  wordIs := same
end wordIs;

comment Take the next word if it is this one;
Boolean procedure passedWord(text); string text;
begin
  integer start;
  start := at;
  if (if wordTyped then wordIs(text) else false) then passedWord := true else at := start
end passedWord;

comment Print the word, or as much of it as could be a name;
procedure printWord;
begin
  integer i;
  for i := wordStart step 1 until wordEnd - 1 do
    if i < wordStart + longestName then put(printer, if line[i] < blank then questionMark else line[i]);
  if wordEnd > wordStart + longestName then tell("...")
end printWord;

Boolean procedure numberAhead;
begin
  integer c;
  c := ahead;
  numberAhead := isDigit(c)
end numberAhead;

comment Take a number. One that is too large to mean anything is given as largestNumber;
integer procedure number;
begin
  integer n;
  if not numberAhead then showUsage;
  while isDigit(line[at]) do
  begin
    n := if n > largestNumber div 10 then largestNumber else 10 * n + (line[at] - digitZero);
    at := at + 1
  end;
  number := n
end number;

procedure requireEnd;
  if ahead != 0 then showUsage;

comment Take the last word of a command, which must be there;
procedure requireWord;
begin
  if not wordTyped then showUsage;
  requireEnd
end requireWord;
