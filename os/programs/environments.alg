comment What a functional language pays for each way of representing its environments.

        The three things that its evaluator does with one are written in the code of the L machine, as in
        machines/lambda.alg, and timed on an environment of eight variables. The variable looked up is the oldest;
begin
  include "machines/l.alg";
  define times = 20 #, extending = -1 #, oldest = 100 #;

  comment A flat environment is one record. Splitting it gives the value in slot k, or else a copy with n added;
  retained closure procedure flat(v0, v1, v2, v3, v4, v5, v6, v7); value v0, v1, v2, v3, v4, v5, v6, v7;
    integer v0, v1, v2, v3, v4, v5, v6, v7;
  begin
    procedure open(k, n, a, b, c); integer k, n; closure a, b, c;
      if k = extending then a := flat(v1, v2, v3, v4, v5, v6, v7, n)
      else case k of begin n := v0; n := v1; n := v2; n := v3; n := v4; n := v5; n := v6; n := v7 end;
    flat := open
  end flat;

  comment With names, each slot has one beside its value, and k becomes that name;
  retained closure procedure named(k0, k1, k2, k3, k4, k5, k6, k7, v0, v1, v2, v3, v4, v5, v6, v7);
    value k0, k1, k2, k3, k4, k5, k6, k7, v0, v1, v2, v3, v4, v5, v6, v7;
    integer k0, k1, k2, k3, k4, k5, k6, k7, v0, v1, v2, v3, v4, v5, v6, v7;
  begin
    procedure open(k, n, a, b, c); integer k, n; closure a, b, c;
      if k = extending then a := named(k1, k2, k3, k4, k5, k6, k7, 0, v1, v2, v3, v4, v5, v6, v7, n)
      else case k of
      begin
        begin n := v0; k := k0 end; begin n := v1; k := k1 end; begin n := v2; k := k2 end; begin n := v3; k := k3 end;
        begin n := v4; k := k4 end; begin n := v5; k := k5 end; begin n := v6; k := k6 end; begin n := v7; k := k7 end
      end;
    named := open
  end named;

  closure environment, a, b, c;
  integer k, n, i;

  procedure nothing; on l; begin end;
  procedure listbyname; on l;
  begin
    copy(b, environment);
  outward: split(b, k, n, a, b, c); equal(k, oldest, found); jump(outward);
  found:
  end;
  procedure listbyindex; on l;
  begin
    copy(b, environment); set(i, 7);
  outward: split(b, k, n, a, b, c); count(i, outward)
  end;
  procedure flatbyname; on l;
  begin
    set(i, 7);
  onward: set(k, i); split(environment, k, n, a, b, c); equal(k, oldest, found); count(i, onward);
  found:
  end;
  procedure flatbyindex; on l; begin set(k, 0); split(environment, k, n, a, b, c) end;

  procedure listcall; on l; begin make(a, 0, n, nil, environment, nil) end;
  procedure flatcall; on l; begin set(k, extending); split(environment, k, n, a, b, c) end;
  procedure close; on l; begin make(a, 0, 0, nil, environment, nil) end;

  integer procedure cycles(p); procedure p;
  begin
    integer turn; real start;
    p; collect;
    start := processortime;
    for turn := 1 step 1 until times do p;
    cycles := (processortime - start) / times
  end cycles;

  procedure measure(title, lookup, extend); string title; procedure lookup, extend;
  begin
    integer entry, looking, calling, closing;
    entry := cycles(nothing);
    n := 0; looking := cycles(lookup);
    if n != 42 then fault("the wrong variable was found:", n);
    calling := cycles(extend); closing := cycles(close);
    outstring(1, title); outinteger(1, looking - entry); outinteger(1, calling - entry); outinteger(1, closing - entry);
    outstring(1, "\n")
  end measure;

  outstring(1, "cycles to look up, to extend for a call, and to build a closure\n");
  environment := cell(oldest, 42, nil, nil, nil);
  for i := 1 step 1 until 7 do environment := cell(oldest + i, i, nil, environment, nil);
  measure("nested, names: ", listbyname, listcall);
  measure("nested, de Bruijn indices: ", listbyindex, listcall);
  environment := named(oldest, 101, 102, 103, 104, 105, 106, 107, 42, 1, 2, 3, 4, 5, 6, 7);
  measure("flat, names: ", flatbyname, flatcall);
  environment := flat(42, 1, 2, 3, 4, 5, 6, 7);
  measure("flat, de Bruijn indices: ", flatbyindex, flatcall)
end
