% What calls of Simula's procedures need beyond the operators.

comment The words in the tables of virtual procedures, and the misses of inline caches, since halt/load;
integer dispatchWords;
real cacheMisses;

comment The table in which a program finds its virtual procedures;
word procedure newdispatchtable(words); value words; integer words;
begin
  dispatchWords := dispatchWords + words;
  newdispatchtable := newRow(words)
end newdispatchtable;

comment A call has met another class than last time. Its two words of the table get the class and the procedure;
procedure cachemiss(class, table, slot, cache); value class, table, slot, cache;
  integer class, slot, cache; word table;
begin
  cacheMisses := cacheMisses + 1;
  table[cache] := class;
  table[cache + 1] := table[class + slot]
end cachemiss;

% Where the compiler cannot see a procedure's heading, each actual parameter is followed by its shape: a word that says
% what it is. So is a reference that is called by name, since an assignment to it must suit the actual's class. A class
% and its subclasses have consecutive numbers, so a shape gives the first and the last.
define formOf(shape) = shape.[35:4] #, simpleForm = 0 #, arrayForm = 1 #, procedureForm = 2 #,
       typeOf(shape) = shape.[31:4] #, noType = 0 #, isNumber(shape) = (typeOf(shape) >= 1 and typeOf(shape) <= 3) #,
       firstClass(shape) = shape.[27:14] #, lastClass(shape) = shape.[13:14] #;

comment Fault unless an actual parameter of the given shape may stand for a formal of the wanted one;
Boolean procedure checkactual(given, wanted); value given, wanted; integer given, wanted;
begin
  Boolean agrees;
  agrees := typeOf(given) = typeOf(wanted) and firstClass(given) <= lastClass(wanted)
                                           and firstClass(wanted) <= lastClass(given)
            or isNumber(given) and isNumber(wanted);
  if (if formOf(wanted) = simpleForm then agrees and (formOf(given) = simpleForm or formOf(given) = procedureForm)
      else if formOf(wanted) = procedureForm then formOf(given) = procedureForm and (agrees or typeOf(wanted) = noType)
      else given = wanted)
  then checkactual := true
  else failNoting("wrong kind of parameter", "An actual parameter does not suit the procedure that has been called.")
end checkactual;

comment Give back a reference, if it may be assigned to an actual parameter of this shape;
word procedure checkclass(object, shape); value object, shape; word object; integer shape;
begin
  checkclass := object;
  if RTAG(object) != operandTag then
  begin
    if CLAS(object) < firstClass(shape) or CLAS(object) > lastClass(shape) then
      failNoting("wrong class", "The object is not of the class of the variable that this parameter stands for.")
  end
end checkclass;

comment End in a fault of this name. The detail is a text, which may be notext;
procedure raisefault(cause, detail); value detail; string cause; word detail;
  failNoting(cause, if RTAG(detail) = operandTag then noDetail else detail);
