% Reads one line that holds an expression, and prints assembly that leaves its value on the stack.
begin
  % The character that has been read but not yet dealt with, as its code.
  integer next;

  procedure advance;
  begin
    next := nextcharacter(0);
    while next = charactercode(" ", 1) do next := nextcharacter(0)
  end;

  Boolean procedure sees(symbol); string symbol;
    sees := next = charactercode(symbol, 1);

  Boolean procedure seesdigit;
    seesdigit := next >= charactercode("0", 1) and next <= charactercode("9", 1);

  procedure emit(operator); string operator;
  begin outstring(1, operator); outstring(1, "\n") end;

  integer procedure number;
  begin
    integer n;
    while seesdigit do
    begin n := 10 * n + next - charactercode("0", 1); advance end;
    number := n
  end;

  procedure factor;
    if sees("a") then begin emit("VALC a"); advance end
    else if sees("b") then begin emit("VALC b"); advance end
    else if seesdigit then begin outstring(1, "LT48 "); outinteger(1, number); emit("") end
    else fault("unexpected character", next);

  procedure expression;
  begin
    factor;
    while sees("+") do
      begin advance; factor; emit("ADD") end
  end;

  advance;
  expression
end
