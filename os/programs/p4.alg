comment Manthey's problem P4: interpreters that need garbage collection share one collector, which runs on another
        machine than they do.

        Both interpreters here are code of the L machine, and the collector is a procedure of the MCP. Try it with
        --memory 65536. Afterwards it evaluates whatever programs of the functional language are typed at it;
begin
  include "machines/l.alg";
  include "machines/lambda.alg";
  include "machines/postfix.alg";

  define rounds = 2100 #;
  real before, collected;
  integer kept;

  procedure account;
  begin
    outstring(1, "  allocated "); outinteger(1, retainedwords - before);
    outstring(1, "words, with "); outinteger(1, collections - collected); outstring(1, "collections\n");
    before := retainedwords; collected := collections
  end account;

  procedure demonstrate(program); string program;
  begin
    integer place;
    integer procedure next;
    begin
      place := place + 1; next := charactercode(program, place)
    end next;

    outstring(1, program); outstring(1, "\n  = "); lambda(next)
  end demonstrate;

  integer procedure sum(a, b); value a, b; integer a, b; sum := a + b;
  integer procedure product(a, b); value a, b; integer a, b; product := a * b;

  comment The sum of the squares up to n. The first thing pushed lies at the bottom through every collection;
  integer procedure squares(n); value n; integer n; on postfix;
  begin
    push(6700); push(0);
  again:
    push(n); duplicate; combine(product); exchange; exchange; combine(sum); loop(n, again);
    pop(squares); pop(kept)
  end squares;

  before := retainedwords; collected := collections;
  demonstrate("let twice f x = f (f x) in twice twice twice (fun n -> n + 3) 0;");
  demonstrate("let rec fib n = if n < 2 then n else fib (n - 1) + fib (n - 2) in fib 15;");
  account;

  outstring(1, "The postfix machine sums the squares up to "); outinteger(1, rounds);
  outstring(1, "\n  = "); outinteger(1, squares(rounds));
  outstring(1, "over "); outinteger(1, kept); outstring(1, "\n");
  account;

  outstring(1, "Type programs, each ended by a semicolon, or end the input.\n");
  lambda(nextcharacter(0))
end
