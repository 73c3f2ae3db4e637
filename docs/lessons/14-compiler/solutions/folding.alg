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

  procedure push(n); value n; integer n;
  begin outstring(1, "LT48 "); outinteger(1, n); emit("") end;

  % Factor, term and expression each emit code and give false, or emit nothing and give true with the value in `known`.
  Boolean procedure factor(known); integer known;
    if sees("a") then begin emit("VALC a"); advance; factor := false end
    else if sees("b") then begin emit("VALC b"); advance; factor := false end
    else if seesdigit then begin known := number; factor := true end
    else if sees("(") then begin advance; factor := expression(known); advance end
    else if sees("-") then
    begin
      advance;
      if factor(known) then begin known := - known; factor := true end
      else begin emit("CHSN"); factor := false end
    end
    else fault("unexpected character", next);

  % Emits an operator, after whichever of its operands has not been emitted yet.
  procedure combine(operator, leftknown, left, rightknown, right);
    value leftknown, left, rightknown, right; string operator; Boolean leftknown, rightknown; integer left, right;
  begin
    if leftknown then begin push(left); emit("EXCH") end;
    if rightknown then push(right);
    emit(operator)
  end;

  Boolean procedure term(known); integer known;
  begin
    Boolean leftknown, rightknown, multiplies; integer right;
    leftknown := factor(known);
    while sees("*") or sees("/") do
    begin
      multiplies := sees("*"); advance;
      rightknown := factor(right);
      if leftknown and rightknown then known := if multiplies then known * right else known div right
      else if multiplies then combine("MULT", leftknown, known, rightknown, right)
      else combine("IDIV", leftknown, known, rightknown, right);
      leftknown := leftknown and rightknown
    end;
    term := leftknown
  end;

  Boolean procedure expression(known); integer known;
  begin
    Boolean leftknown, rightknown, adds; integer right;
    leftknown := term(known);
    while sees("+") or sees("-") do
    begin
      adds := sees("+"); advance;
      rightknown := term(right);
      if leftknown and rightknown then known := if adds then known + right else known - right
      else if adds then combine("ADD", leftknown, known, rightknown, right)
      else combine("SUBT", leftknown, known, rightknown, right);
      leftknown := leftknown and rightknown
    end;
    expression := leftknown
  end;

  integer answer;
  advance;
  if expression(answer) then push(answer)
end
