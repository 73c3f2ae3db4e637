comment Procedure variables, and environments that outlive their blocks;
begin
  include "check.inc";

  retained closure procedure counter(step0); value step0; integer step0;
  begin
    integer count;
    integer procedure next; next := count := count + step0;
    counter := next
  end counter;

  comment Three frames deep, and each outlives its maker;
  retained closure procedure curried(a); value a; integer a;
  begin
    retained closure procedure second(b); value b; integer b;
    begin
      integer procedure third(c); value c; integer c; third := 100 * a + 10 * b + c;
      second := third
    end second;
    curried := second
  end curried;

  retained closure procedure composed(f, g); value f, g; closure f, g;
  begin
    real procedure both(x); value x; real x; both := f(g(x));
    composed := both
  end composed;

  comment Two closures of one activation share its variables;
  retained procedure account(title); string title;
  begin
    integer balance;
    procedure add(n); value n; integer n; balance := balance + n;
    integer procedure total; total := balance + length(title);
    deposit := add; statement := total
  end account;

  comment A body may have arrays in an inner block, and be left by a go to;
  retained integer procedure leaving(n); value n; integer n;
  begin
    begin
      integer array a[1:n];
      a[n] := n; leaving := a[n];
      if n > 5 then go to left
    end
  end leaving;

  retained closure procedure ring;
  begin
    closure self;
    procedure p; ;
    ring := self := p
  end ring;

  procedure swap(f, g); closure f, g;
  begin
    closure kept;
    kept := f; f := g; g := kept
  end swap;

  integer procedure twice(f); integer procedure f; twice := f + f;
  procedure through(p, a, b); procedure p; p(a, b);
  procedure worker(f); value f; closure f; begin delay(0.01); collect; is(f, 7) end;

  closure one, other, deposit, statement;
  task t; integer i; real before;

  one := counter(1); other := counter(10);
  is(one, 1); is(other, 10); is(one, 2); is(twice(other), 50);
  swap(one, other); is(one, 40); is(other, 3);
  through(swap, one, other); is(one, 4);
  holds(same(one, one) and not same(one, other) and not same(one, nil) and same(deposit, nil));

  one := curried(1); other := one(2); one := nil; collect;
  is(other(3), 123);
  one := composed(sqrt, abs); is(one(-49), 7);
  one := if i = 0 then composed(one, one) else nil; is(one(81), 3);

  account("abc"); deposit(10); collect; deposit(20); is(statement, 33);

  is(leaving(3), 3); leaving(9); unreachable;
left:
  process worker(counter(7)) [t]; collect; join(t);

  collecteagerly; before := collections;
  for i := 1 step 1 until 5 do one := ring;
  is(collections - before, 5);

  holds(heapwords > 0);
  one := other := deposit := statement := nil; collect;
  is(heapwords, 0);
  passed
end
