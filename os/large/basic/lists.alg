% The items of a list. Each is handed to the statement's editor, by name, so that it can be read or assigned to:
%
%     edit(sort, x, d, text, count)
%
% A number is both x, for its bits, and d, for its value. Characters are a text and a count.

define numberSort = 0 #, truthSort = 1 #, doubleSort = 2 #,
       textSort = 3 #, pointerSort = 4 #,       % with a length of their own, and with all the rest of a row
       stringSort = 5 #,                        % with a length that reading changes
       nameSort = 6 #;                          % the name of the next item

procedure listNumber(edit, x, sort); value sort; procedure edit; real x; integer sort;
begin
  pointer nowhere; integer none;
  edit(sort, x, x, nowhere, none)
end listNumber;

procedure listWords(edit, a, sort); value sort; procedure edit; array a[0]; integer sort;
begin
  integer i;
  for i := 0 step 1 until size(a) - 1 do listNumber(edit, a[i], sort)
end listWords;

procedure listDoubles(edit, a, sort); value sort; procedure edit; double array a[0]; integer sort;
begin
  integer i;
  for i := 0 step 1 until size(a) - 1 do listNumber(edit, a[i], sort)
end listDoubles;

procedure listCharacters(edit, sort, text, count); value sort, text; procedure edit; integer sort, count; pointer text;
begin
  real nothing;
  edit(sort, nothing, nothing, text, count)
end listCharacters;

procedure listText(edit, text, count); value text, count; procedure edit; pointer text; integer count;
  listCharacters(edit, textSort, text, count);

procedure listName(edit, text, count); value text, count; procedure edit; pointer text; integer count;
  listCharacters(edit, nameSort, text, count);

procedure listPointer(edit, text); value text; procedure edit; pointer text;
  listCharacters(edit, pointerSort, text, roomat(text));

procedure listString(edit, s); procedure edit; array s[0];
begin
  ebcdic array copy[0:max(lengthOf(s), longestLine)]; integer count;
  replace copy by pointer(s) for count := lengthOf(s);
  listCharacters(edit, stringSort, copy, count);
  assignString(s, copy, count)
end listString;
