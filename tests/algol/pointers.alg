begin
  include "check.inc";
  array line, other[0:9], pages[1:2, 1:100000]; integer array built[0:7];
  pointer p, q, start; integer left, i; double d;
  truthset digit("0123456789"), letter(alpha and not digit), blankOrSign(" " or "+-");
  translatetable capitals(ascii to ascii, "abcdefghijklmnopqrstuvwxyz" to "ABCDEFGHIJKLMNOPQRSTUVWXYZ"),
                 hidden(capitals, "0123456789" to "#");

  procedure reads(text); string text; holds(start = text);
  procedure append(to, text); pointer to; string text; replace to:to by text;
  integer procedure span(from); value from; pointer from;
  begin
    pointer after;
    scan after:from while in letter;
    span := delta(from, after); from := after
  end span;
  procedure viaFormal(f); integer procedure f; is(f(start + 1), 2);
  procedure star(a); array a; replace pointer(a) by "*";

  comment Sources of every kind;
  start := pointer(line); replace line by " " for 60; reads("       ");
  replace p:start by "a longer string", "-" for 3, "xy" for 5, "truncated" for 5; reads("a longer string---xyxyxtrunc ");
  is(offset(p), 28); is(delta(p, start), -28); holds(p = start + 28 and p - 1 != p);
  replace start by 4"414243444546", 4"474800000000" for 2; reads("ABCDEFGH");
  replace other by "0123456789"; replace line[1] by q:pointer(other) + 2 for 3; reads("ABCDEF234"); is(offset(q), 5);
  replace start by 42 for 5 digits, 2.5 for 1 digits, 123456 for 3 digits, -12 for 3 sdigits; reads("00042345601r");
  replace start by "=", start for 9; reads("==========");
  replace p:start + 1 by "ab" for 1 words, pointer(other) + 1 for 1 words; holds(start + 6 = "ababab6789"); is(offset(p), 18);
  replace start by "é"; is(real(start, 2), 4"C3A9");

  comment Conditions, sets and translation;
  replace other by "  -12 apples, 7 pears.";
  scan q:other while in blankOrSign; is(offset(q), 3);
  scan p:q for left:10 while in digit; is(left, 8); is(integer(q, delta(q, p)), 12);
  scan p:p for left:3 until = ","; is(left, 0); scan p:p until = ","; is(offset(p), 12);
  scan p:other while < "0"; is(offset(p), 3); scan p:p until > 4"39"; is(offset(p), 6);
  replace p:start by q:q for left:99 while != ",", "!"; reads("12 apples!"); is(left, 90); is(offset(q), 12);
  replace start by pointer(other) + 6 until in blankOrSign, "?"; reads("apples,?");
  replace start by other for 12 with capitals; reads("  -12 APPLES");
  replace start by "room 101" with hidden; reads("ROOM ###");
  holds(start in letter and not start + 4 in letter and start in letter for 4 and not start in letter for 5);
  holds("7" in digit and 65 in alpha and not "_" in alpha);
  built[2].[31 - 15:1] := 1; scan p:start until in built[0]; is(offset(p), 1);
  i := 0; do replace p:p by "x" until offset(p) = 4; reads("Rxxx ");

  comment Comparison and conversion;
  replace start by "abcabd";
  holds(start = start + 3 for 2 and start < start + 3 for 3 and start + 3 >= start for 3 and start != "abd");
  holds("abb" < start and "abc" <= start and not "abc" > start and start + 6 != "z" for 1);
  replace start by "12345678901234567890"; holds(double(start, 20) = 12345678901234567890@@0);
  replace start by -45 for 4 sdigits; is(integer(start, 4), -45);
  d := 1@@20 + 7; replace start by scalerightt(d, 12) for 9 digits, d for 12 digits; holds(double(start, 21) = d);

  comment Parameters;
  p := q := start; append(p, "one "); append(p, "two"); reads("one two"); is(delta(q, p), 7);
  is(span(start), 3); is(offset(start), 0); is(span(if true then p - 2 else q), 2); is(span(line), 3); viaFormal(span);
  star(line); reads("*ne");

  comment A row in pages, and a transfer that takes many pieces;
  p := pointer(pages[2, 250]); replace q:p by "abc" for 6000; is(delta(p, q), 6000);
  replace pages[1, 1] by p + 1 for 5999; holds(pointer(pages[1, 1]) + 2 = p for 5997);
  scan q:pages[1, 1] until = 0; is(offset(q), 5999); is(pages[1, 257], 4"626361626361");

  comment A pointer outlasts other arrays, and none of these words is reserved;
  begin array inner[1:2, 0:0]; replace q:inner[2, 0] by "x" end; reads("*ne");
  begin integer replace, scan, pointer, double, by, in; replace := scan := 2; in := replace * scan; is(in, 4) end;
  passed
end
