% READ and WRITE with a list.
%
% The list is a procedure, which calls the editor with each item. So the list drives the statement: the editor follows
% the format as far as the next phrase that wants an item, and reads or writes it.

real procedure transputFile(f, plan, key, phrases, items); value plan, key, phrases;
  array f[0]; integer plan, key; pointer phrases; procedure items;
begin
  beginTransput(f, plan, key);
  transputFile := editRecords(f, phrases, if isOnDisk(f) then recordLength(f) else max(recordLength(f), longestLine),
                              plan, key, phrases, items)
end transputFile;

real procedure transputText(row, plan, key, phrases, items); value row, plan, key, phrases;
  pointer row, phrases; integer plan, key; procedure items;
begin
  array noFile[0:0];
  planInRow := 1;
  transputText := editRecords(noFile, row, roomat(row), plan, key, phrases, items)
end transputText;

comment The records are those of the file, unless the plan says that the row is the only one;
real procedure editRecords(f, row, room, plan, key, phrases, items); value row, room, plan, key, phrases;
  array f[0]; pointer row, phrases; integer room, plan, key; procedure items;
begin
  ebcdic array record[0:room];
  pointer start, field;
  integer column;                               % from 0
  integer filled;                               % the rest of the record is blank
  integer written;                              % when reading, the rest was blank from the first
  Boolean writing;

  comment Make the field the next few columns, and move past them;
  procedure takeColumns(count); value count; integer count;
  begin
    if column + count > room then failwith("record overflow", "This goes past the end of the record.");
    field := start + column; column := * + count;
    if column > filled then replace start + filled by " " for column - filled;
    filled := max(filled, column)
  end takeColumns;

  procedure putText(text, count); value text, count; pointer text; integer count;
  begin
    takeColumns(count);
    replace field by text for count
  end putText;

  procedure beginRecord;
  begin
    column := filled := 0;
    if not writing then
    begin
      if planInRow = 1 then replace start by row for filled := room else filled := readRecordOf(f, plan, start, room);
      if filled < 0 then
      begin
        editRecords := reachedEnd(plan);
        go to abandoned
      end;
      if planInRow = 1 and planStyle ^= binary then filled := min(filled, beforeNul(start));
      written := withoutBlanks(start, filled)
    end
  end beginRecord;

  procedure endRecord(control); value control; integer control;
    if not writing then
    else if planInRow = 0 then writeRecordOf(f, control, key, start, filled)
    else replace row by start for filled, " " for if planStyle = binary then 0 else room - filled;

  procedure anotherRecord;
  begin
    if planInRow = 1 then go to complete;
    endRecord(if planControl = holding then 0 else planControl);
    beginRecord
  end anotherRecord;

  procedure badData;
  begin
    if not planCatchesBadData then failwith("bad data", "The input is not what this READ asks for.");
    editRecords := 1 & 1 badDataBit;
    go to abandoned
  end badData;

  comment Whole words and characters go as they are, as far as the record does;
  procedure editBinary(sort, x, d, text, count); integer sort, count; real x; double d; pointer text;
  begin
    integer width;
    width := if sort = doubleSort then 12 else if sort < textSort then 6 else min(count, room - column);
    if column + width > room then go to complete;
    takeColumns(width);
    if sort >= textSort then
    begin
      if writing then replace field by text for width else replace text by field for width
    end
    else if sort ^= doubleSort then
    begin
      if writing then replace field by x else storeword(x, real(field, 6))
    end
    else if writing then
    begin
      double both;
      both := d;
      replace field by firstword(both), secondword(both)
    end
    else d := double(real(field, 6), real(field + 6, 6))
  end editBinary;

  procedure edit(sort, x, d, text, count); integer sort, count; real x; double d; pointer text;
    if planStyle = formatted then editByFormat(sort, x, d, text, count)
    else if planStyle = binary then editBinary(sort, x, d, text, count)
    else if writing then writeFreely(sort, x, d, text, count)
    else readFreely(sort, x, d, text, count);

  include "phrases.alg";
  include "writing.alg";
  include "reading.alg";

  start := record; writing := planWrites;
  beginRecord;
  if planHasList then items(edit);
  if planStyle = formatted then findPhraseForItem(false);
complete:
  endRecord(planControl);
abandoned:
end editRecords;
