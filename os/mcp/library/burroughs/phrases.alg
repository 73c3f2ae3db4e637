% Following a format. This is part of editRecords.
%
% A format is a string with one word for each phrase. A field of all ones is a `*`, which an item of the list replaces.
%
%     [47:8] code    [39:16] repeat    [23:12] width    [11:12] places
%     [47:8] code    [39:4] length     [35:36] up to six characters, at the right

define codeOf(p) = p.[47:8] #, repeatStar = 65535 #, star = 4095 #, deepestGroup = 16 #;

% Some of the codes. findPhraseForItem lists those below alphaPhrase, and each from there on takes an item.
define openCounted = 0 #, textPhrase = 5 #, alphaPhrase = 10 #, integerPhrase = 11 #, exponentPhrase = 13 #,
       realPhrase = 14 #, logicalPhrase = 15 #, octalPhrase = 16 #;

comment The phrase in hand, which has no repeats left once it is done, and how many phrases have been passed;
word phrase;
integer code, repeats, width, places, passed;

comment The power of ten by which R phrases multiply;
integer scale;

comment For each open group, where it begins and how many turns it has left;
integer array groupStart, turnsLeft[1:deepestGroup];
integer depth;

comment Whether this turn of an endless group has taken an item. If not, no later turn would;
Boolean tookItem;

define isStarred = (repeats = repeatStar or width = star or places = star) #;

comment Use one item of the list, either in place of a star or as the value of the next field;
procedure editByFormat(item); real item;
begin
  findPhraseForItem(true);
  tookItem := true;
  if repeats = repeatStar then repeats := larger(0, smaller(item, repeatStar - 1))
  else if width = star then width := larger(1 - star, smaller(item, star - 1))
  else if places = star then places := larger(0, smaller(item, star - 1))
  else
  begin
    repeats := repeats - 1;
    if writing then writeField(item) else item := readField
  end;
  if repeats = 0 and code = openCounted then passed := passed + width      % a group that is to have no turns
end editByFormat;

comment Carry out phrases until one needs an item;
procedure findPhraseForItem(listGoesOn); value listGoesOn; Boolean listGoesOn;
  while not (isStarred or repeats > 0 and code >= alphaPhrase) do
    if repeats = 0 then
    begin
      passed := passed + 1;
      phrase := stringWord(format, passed);
      code := codeOf(phrase); repeats := 1; width := places := 0;
      if code != textPhrase then
      begin
        repeats := phrase.[39:16]; width := phrase.[23:12]; places := phrase.[11:12]
      end;
      if repeats = 0 and code = openCounted then passed := passed + width
    end
    else
    begin
      repeats := repeats - 1;
      case code of
      begin
        openGroup;                                                                              % n(
        closeGroup;                                                                             % its )
        begin openGroup; tookItem := false end;                                                 % ( with no count
        if listGoesOn and tookItem then repeatEndlessGroup else go to complete;                 % its )
        anotherRecord;                                                                          % /
        if writing then writeCharacters(phrase, phrase.[39:4]) else column := column + phrase.[39:4];      % "text"
        column := larger(0, column + width);                                                    % X
        column := larger(0, width - 1);                                                         % T
        scale := if places = 0 then width else -width;                                          % S
        if writing then writeCharacters(0, 8) else column := column + 8                         % D
      end
    end findPhraseForItem;

procedure openGroup;
begin
  depth := depth + 1;
  groupStart[depth] := passed; turnsLeft[depth] := repeats;
  repeats := 0
end openGroup;

procedure closeGroup;
  if turnsLeft[depth] = 0 then depth := depth - 1
  else
  begin
    turnsLeft[depth] := turnsLeft[depth] - 1;
    passed := groupStart[depth]
  end closeGroup;

procedure repeatEndlessGroup;
begin
  anotherRecord;
  passed := groupStart[depth];
  tookItem := false
end repeatEndlessGroup;
