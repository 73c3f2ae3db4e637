% READ and WRITE.
%
% A list is a procedure, which calls its parameter with each item by name. So the list drives the statement: `edit` is
% called once for an item, follows the format as far as the next phrase that wants one, and reads or assigns it.

% The bits of a statement's plan.
define planWrites(p) = Boolean(p.[0:1]) #, planReverses(p) = Boolean(p.[1:1]) #, planHasList(p) = Boolean(p.[2:1]) #,
       planInRow(p) = Boolean(p.[3:1]) #,       % an array row stands for the file, and is its one record
       planHasKey(p) = Boolean(p.[4:1]) #,      % the number of a record, or of a printer's channel
       planHolds(p) = Boolean(p.[5:1]) #, planDoubles(p) = Boolean(p.[6:1]) #, planTurnsPage(p) = Boolean(p.[7:1]) #,
       planCatchesEnd(p) = Boolean(p.[8:1]) #, planCatchesBadData(p) = Boolean(p.[9:1]) #;

comment A statement has met the end of its file. Give the number of its label for that, or fail if it has none;
integer procedure reachedEnd(plan); value plan; integer plan;
  if planCatchesEnd(plan) then reachedEnd := 1
  else failNoting("input exhausted", "The file has no more records, and this statement has no label to go to.");

comment Carry out a READ or a WRITE. The answer is 0, or the number of the action label to go to;
integer procedure transput(medium, key, plan, format, list); value medium, key, plan;
  word medium; integer key, plan; string format; procedure list;
  if planInRow(plan) then transput := editRecords(medium, wordsIn(medium), wordsIn(medium), key, plan, format, list)
  else transput := editFile(medium, key, plan, format, list);

integer procedure editFile(f, key, plan, format, list); value key, plan;
  array f; integer key, plan; string format; procedure list;
begin
  Boolean onPaper;
  onPaper := if planWrites(plan) then isPrinter(f) else takesCards(f);
  if planHasKey(plan) and not onPaper then nextRecord(f) := key;
  editFile := editRecords(f, declaredWords(f), if onPaper then larger(declaredWords(f), lineWords)
                                               else declaredWords(f), key, plan, format, list)
end editFile;

comment Move some words between a row and a record;
integer procedure transputrow(medium, key, plan, count, row); value medium, key, plan, count, row;
  word medium, row; integer key, plan, count;
begin
  procedure words(edit); procedure edit;
    listWords(row, smaller(count, wordsIn(row)), edit);
  transputrow := transput(medium, key, plan, "", words)
end transputrow;

procedure listrow(row, edit); value row; word row; procedure edit;
  listWords(row, wordsIn(row), edit);

comment Each word goes through a real variable, so that it keeps all its bits even in a row of integers;
procedure listWords(row, count, edit); value row, count; word row; integer count; procedure edit;
begin
  integer i; real item;
  for i := 0 step 1 until count - 1 do
  begin
    item := row[i]; edit(item); row[i] := item
  end
end listWords;

comment A list that is an item of another list;
procedure listwithin(list, edit); procedure list, edit;
  list(edit);

comment The record has room for more words than were declared if it is a line, so that people need not count columns;
integer procedure editRecords(medium, declared, room, key, plan, format, list); value medium, declared, room, key, plan;
  word medium; integer declared, room, key, plan; string format; procedure list;
begin
  real array record[0:room - 1];
  integer words;                                % the rest of the record is blank
  integer column;                               % from 0
  Boolean writing;

  comment The code of the format's first phrase. A `/` in place of a format is one phrase, and a `*` has none;
  integer style;
  define freeField = 17 #, unedited = 18 #;

  integer procedure characterAt(n); value n; integer n;
    characterAt := if n >= 8 * words then sixBitBlank else sixBitsOf(record[n div 8], n mod 8);

  procedure setCharacter(n, code); value n, code; integer n, code;
  begin
    if n >= 8 * room then failNoting("record overflow", "The format goes past the end of the record.");
    while n >= 8 * words do
    begin
      record[words] := eightBlanks; words := words + 1
    end;
    sixBitsOf(record[n div 8], n mod 8) := code
  end setCharacter;

  procedure beginRecord;
  begin
    column := words := 0;
    if not writing then words := if planInRow(plan) then copyFromRow else fetch(medium);
    if words = endOfFile then
    begin
      editRecords := reachedEnd(plan);
      go to abandoned
    end
  end beginRecord;

  integer procedure copyFromRow;
  begin
    integer i;
    for i := 0 step 1 until room - 1 do record[i] := medium[i];
    copyFromRow := room
  end copyFromRow;

  integer procedure fetch(f); array f;
    fetch := if takesCards(f) then readCard(f, record, planHolds(plan))
             else fetchRecord(f, record, room, planReverses(plan), planHolds(plan));

  procedure endRecord;
  begin
    integer i;
    if not writing then
    else if not planInRow(plan) then deliver(medium)
    else
      for i := 0 step 1 until (if style = unedited then words else room) - 1 do
        medium[i] := if i < words then record[i] else eightBlanks
  end endRecord;

  procedure deliver(f); array f;
    if isPrinter(f) then
      printRecord(f, record, words, if planHolds(plan) then 0 else if planDoubles(plan) then 2 else 1,
                  planTurnsPage(plan) or key = 1)
    else storeRecord(f, record, words, planHasKey(plan) or deviceOf(f) = diskDevice);

  comment A row has only the one record;
  procedure anotherRecord;
  begin
    if planInRow(plan) then go to complete;
    endRecord;
    beginRecord
  end anotherRecord;

  procedure badData(cause); string cause;
  begin
    if not planCatchesBadData(plan) then failNoting(cause, column + 1);
    editRecords := 2;
    go to abandoned
  end badData;

  comment What the list calls with each item;
  procedure edit(item); real item;
    if style = unedited then
    begin
      if column >= 8 * declared then go to complete;
      if writing then writeCharacters(item, 8) else item := readCharacters(8)
    end
    else if style != freeField then editByFormat(item)
    else if writing then writeFreely(item)
    else readFreely(item);

  include "phrases.alg";
  include "writing.alg";
  include "reading.alg";

  writing := planWrites(plan);
  style := if stringLength(format) = 0 then unedited else codeOf(stringWord(format, 1));
  beginRecord;
  if planHasList(plan) then list(edit);
  if style < freeField then findPhraseForItem(false);
complete:
  endRecord;
abandoned:
end editRecords;
