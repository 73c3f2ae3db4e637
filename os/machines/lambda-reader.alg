% The reader of lambda.alg's language.

comment Read programs, each ended by a semicolon, and print their values. Each use of `source` gives the next character;
procedure lambda(source); integer source;
begin
  define longestname = 24 #, deepestnesting = 200 #, code(text) = charactercode(text, 1) #,
         atend = -1 #, anumber = -2 #, aname = -3 #, arrow = -4 #,
         funword = -5 #, letword = -6 #, recword = -7 #, inword = -8 #, ifword = -9 #, thenword = -10 #,
         elseword = -11 #;

  comment A symbol is one of those, or the code of a character. `ahead` is the character after it;
  integer symbol, ahead, number, letters, binders;
  integer array spelling[1:longestname], bound[1:deepestnesting, 0:longestname];

  procedure complain(text); string text;
  begin
    outstring(1, "error: "); outstring(1, text); outstring(1, "\n");
    go to skipping
  end complain;

  Boolean procedure spelt(text); string text;
    if letters = length(text) then
    begin
      integer i;
      spelt := true;
      for i := 1 step 1 until letters do
        if spelling[i] != charactercode(text, i) then spelt := false
    end spelt;

  procedure scan;
  begin
    define isdigit = (ahead >= code("0") and ahead <= code("9")) #,
           isletter = (ahead >= code("a") and ahead <= code("z") or ahead >= code("A") and ahead <= code("Z")) #;
    while ahead >= 0 and ahead <= code(" ") do ahead := source;
    if isdigit then
    begin
      symbol := anumber; number := 0;
      while isdigit do
      begin
        if number > (maxint - 9) div 10 then complain("a number is too large");
        number := 10 * number + (ahead - code("0")); ahead := source
      end
    end
    else if isletter then
    begin
      symbol := aname; letters := 0;
      while isletter or isdigit do
      begin
        if letters = longestname then complain("a name has at most 24 characters");
        letters := letters + 1; spelling[letters] := ahead; ahead := source
      end;
      symbol := if spelt("fun") then funword else if spelt("let") then letword else if spelt("rec") then recword
                else if spelt("in") then inword else if spelt("if") then ifword else if spelt("then") then thenword
                else if spelt("else") then elseword else aname
    end
    else
    begin
      comment Nothing is read beyond a semicolon, since whoever is typing waits for the answer;
      symbol := ahead;
      if symbol != atend then ahead := if symbol = code(";") then code(" ") else source;
      if symbol = code("-") and ahead = code(">") then
      begin
        symbol := arrow; ahead := source
      end
    end
  end scan;

  Boolean procedure took(wanted); value wanted; integer wanted;
    if symbol = wanted then
    begin
      took := true; scan
    end took;

  procedure expect(wanted, text); value wanted; integer wanted; string text;
    if not took(wanted) then complain(text);

  comment Take a name, and make it the innermost binder's;
  procedure bind;
  begin
    integer i;
    if symbol != aname then complain("expected a name");
    if binders = deepestnesting then complain("more than 200 names are in force");
    binders := binders + 1; bound[binders, 0] := letters;
    for i := 1 step 1 until letters do bound[binders, i] := spelling[i];
    scan
  end bind;

  comment The de Bruijn index of the name that has just been read;
  integer procedure index;
  begin
    integer binder, i;
    for binder := binders step -1 until 1 do
      if bound[binder, 0] = letters then
      begin
        for i := 1 step 1 until letters do
          if bound[binder, i] != spelling[i] then go to different;
        index := binders - binder;
        go to found;
      different:
      end;
    complain("a name is not bound");
  found:
  end index;

  comment The parameters, the symbol that follows them, and the body. The outermost function has this kind;
  closure procedure function(kind, separator, text); value kind, separator; integer kind, separator; string text;
    if symbol = aname then
    begin
      closure body;
      bind; body := function(functionterm, separator, text); binders := binders - 1;
      function := cell(kind, 0, body, nil, nil)
    end
    else
    begin
      if kind = recursiveterm then complain("a recursive function needs a parameter");
      expect(separator, text);
      function := term
    end function;

  comment `let x = a in b` is `(fun x -> b) a`. Unless it is recursive, x is out of sight while a is read;
  closure procedure definition;
  begin
    Boolean recursive; closure meaning, scope; integer i; integer array name[0:longestname];
    recursive := took(recword);
    bind;
    for i := 0 step 1 until longestname do name[i] := bound[binders, i];
    if not recursive then binders := binders - 1;
    meaning := function(if recursive then recursiveterm else functionterm, code("="), "expected =");
    if not recursive then binders := binders + 1;
    for i := 0 step 1 until longestname do bound[binders, i] := name[i];
    expect(inword, "expected in");
    scope := term; binders := binders - 1;
    definition := cell(applicationterm, 0, cell(functionterm, 0, scope, nil, nil), meaning, nil)
  end definition;

  closure procedure term;
    if took(funword) then term := function(functionterm, arrow, "expected ->")
    else if took(letword) then term := definition
    else if took(ifword) then
    begin
      closure condition, consequence;
      condition := term; expect(thenword, "expected then");
      consequence := term; expect(elseword, "expected else");
      term := cell(choiceterm, 0, condition, consequence, term)
    end
    else term := operations(1);

  comment Operators of this rank or a higher one. They are numbered as `arithmetic` has them;
  closure procedure operations(rank); value rank; integer rank;
  begin
    closure left; integer operation;

    integer procedure operator;
      case rank - 1 of
      begin
        operator := if took(code("=")) then 4 else if took(code("<")) then 5 else -1;
        operator := if took(code("+")) then 0 else if took(code("-")) then 1 else -1;
        operator := if took(code("*")) then 2 else if took(code("/")) then 3 else -1
      end operator;

    closure procedure operand;
      operand := if rank = 3 then applied else operations(rank + 1);

    left := operand;
    for operation := operator while operation >= 0 do left := cell(operationterm, operation, left, operand, nil);
    operations := left
  end operations;

  closure procedure applied;
  begin
    closure left;
    left := atom;
    while symbol = anumber or symbol = aname or symbol = code("(") do left := cell(applicationterm, 0, left, atom, nil);
    applied := left
  end applied;

  closure procedure atom;
  begin
    if symbol = anumber then atom := cell(numberterm, number, nil, nil, nil)
    else if symbol = aname then atom := cell(variableterm, index, nil, nil, nil)
    else
    begin
      expect(code("("), "expected a number, a name or (");
      atom := term;
      if symbol != code(")") then complain("expected )")
    end;
    scan
  end atom;

  procedure run(program); value program; closure program;
  begin
    closure answer, unused; integer kind, n;
    if symbol != code(";") and symbol != atend then complain("expected ;");
    answer := evaluate(program, mistyped, undefined);
    answer(kind, n, unused, unused, unused);
    if kind = numberterm then outinteger(1, n) else outstring(1, "a function");
    outstring(1, "\n")
  end run;

  ahead := code(" ");
reading:
  binders := 0;
  scan;
  if symbol != atend and symbol != code(";") then run(term);
  go to if symbol = atend then finished else reading;
mistyped:
  complain("a function is used as a number, or a number as a function");
undefined:
  complain("division by zero");
skipping:
  if symbol != code(";") then
  begin
    while ahead != atend and ahead != code(";") do ahead := source
  end;
  symbol := code(";");
  go to reading;
finished:
end lambda;
