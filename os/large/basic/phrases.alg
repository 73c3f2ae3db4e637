% Following a format. This is part of editRecords.
%
% Each phrase has seven characters, and those of a string follow its phrase. A number of all ones is a `*`, which an item
% of the list replaces.
%
%     letter    modifiers    repeat (two)    width (two)    places

define phraseLength = 7 #, star = 65535 #, placesStar = 255 #, deepestGroup = 16 #,
       hasCommas = Boolean(modifiers.[0:1]) #, hasDollar = Boolean(modifiers.[1:1]) #,
       isNegative = Boolean(modifiers.[2:1]) #;

comment The phrase in hand, which has no repeats left once it is done, and where it and the next one are;
integer letter, modifiers, repeats, width, places, phraseAt, nextAt;

comment The power of ten by which R phrases multiply;
integer scale;

comment For each open group, where it begins and how many turns it has left;
integer array groupStart, turnsLeft[1:deepestGroup];
integer depth;

comment Whether this turn of an endless group has taken an item. If not, no later turn would;
Boolean tookItem;

truthset wantsItem("ACDEFGHIJKLORU");

define isStarred = (repeats = star or letter = "V" or width = star or places = placesStar) #;

procedure editByFormat(sort, x, d, text, count); integer sort, count; real x; double d; pointer text;
begin
  findPhraseForItem(true);
  tookItem := true;
  if isStarred then
  begin
    if sort >= textSort and letter = "V" and repeats ^= star then takeLetter(real(text, 1))
    else if sort >= textSort then failwith("invalid operand", "A `*` in a format takes a number from the list.")
    else if repeats = star then repeats := max(0, min(x, star - 1))
    else if letter = "V" then takeLetter(x)
    else if width = star then width := max(0, min(x, star - 1))
    else places := max(0, min(x, placesStar - 1));
    passEmptyGroup
  end
  else
  begin
    repeats := * - 1;
    if sort >= textSort and letter ^= "A" and letter ^= "C" and letter ^= "U" then
      failwith("invalid operand", "A string or a pointer in a list needs an A, a C or a U phrase.");
    if writing then writeField(sort, x, d, text, count) else readField(sort, x, d, text, count)
  end
end editByFormat;

procedure takeLetter(x); value x; real x;
  if not ((letter := x.[7:8]) in wantsItem or letter = "X" or letter = "T") then
    failwith("invalid operand", "A V in a format takes the letter of a phrase from the list.");

procedure passEmptyGroup;
  if repeats = 0 and letter = "(" then nextAt := phraseAt + width + phraseLength;

procedure fetchPhrase;
begin
  pointer p;
  p := phrases + (phraseAt := nextAt);
  letter := real(p, 1); modifiers := real(p + 1, 1);
  repeats := real(p + 2, 2); width := real(p + 4, 2); places := real(p + 6, 1);
  nextAt := * + phraseLength + (if letter = """ then width else 0);
  passEmptyGroup
end fetchPhrase;

comment Carry out phrases until one needs an item;
procedure findPhraseForItem(listGoesOn); value listGoesOn; Boolean listGoesOn;
  while not (repeats > 0 and (isStarred or letter in wantsItem)) do
    if repeats = 0 then fetchPhrase
    else
    begin
      repeats := * - 1;
      case letter of
      begin
        """: if writing then putText(phrases + (phraseAt + phraseLength), width) else column := * + width;
        "X": column := * + width;
        "/": anotherRecord;
        "(": openGroup;
        ")": closeGroup;
        "<": openGroup; tookItem := false;
        ">": if listGoesOn and tookItem then repeatEndlessGroup else go to complete;
        "T": column := max(0, width - 1);
        "S": scale := if isNegative then -width else width
      end
    end findPhraseForItem;

procedure openGroup;
begin
  depth := * + 1;
  groupStart[depth] := nextAt; turnsLeft[depth] := repeats;
  repeats := 0
end openGroup;

procedure closeGroup;
  if turnsLeft[depth] = 0 then depth := * - 1
  else
  begin
    turnsLeft[depth] := * - 1;
    nextAt := groupStart[depth]
  end closeGroup;

procedure repeatEndlessGroup;
begin
  anotherRecord;
  nextAt := groupStart[depth];
  tookItem := false
end repeatEndlessGroup;
