% Reads a, b and x. Makes the function "add a", then "multiply by b", and joins them both ways round. Prints each at x.
begin
  retained closure procedure adding(a); value a; integer a;
  begin
    integer procedure add(x); value x; integer x; add := x + a;
    adding := add
  end;

  retained closure procedure scaling(b); value b; integer b;
  begin
    integer procedure scale(x); value x; integer x; scale := x * b;
    scaling := scale
  end;

  % Gives a function that applies `first`, and then applies `second` to the result.
  retained closure procedure both(first, second); value first, second; closure first, second;
  begin
    integer procedure joined(x); value x; integer x; joined := second(first(x));
    both := joined
  end;

  closure f, g; integer a, b, x;
  ininteger(0, a); ininteger(0, b); ininteger(0, x);
  f := both(adding(a), scaling(b));
  g := both(scaling(b), adding(a));
  outinteger(1, f(x)); outinteger(1, g(x))
end
