begin
  include "check.inc";
  double d, e, third; real x; integer i;
  double array v, w[1:3], m[0:1, 0:1]; array singles[1:3]; integer array whole[1:3];

  procedure same(got, wanted); value got, wanted; double got, wanted;
    if got != wanted then fault("unexpected double", got - wanted);
  procedure close(got, wanted); value got, wanted; double got, wanted;
    if dabs(got - wanted) > 2@@-22 * dabs(wanted) then fault("distant double", got / wanted - 1);
  double procedure sum(k, n, term); value n; integer k, n; double term;
  begin
    double total;
    for k := 1 step 1 until n do total := total + term;
    sum := total
  end sum;
  double procedure half(y); value y; double y; half := y / 2;
  double procedure twice(f, y); value y; double procedure f; double y; twice := f(f(y));
  double procedure aThird; aThird := third;
  double procedure unset;;
  double procedure counter; begin own double n; counter := n := n + third end;
  double procedure relayed(y); double y; relayed := sum(i, 1, y);
  procedure setDouble(y); double y; y := third;
  procedure setReal(y); real y; y := 0.5;
  real procedure between(p, q, r); value p, q, r; real p, q, r; between := 100 * p + 10 * q + r;
  real procedure asReal(y); real y; asReal := between(1, y, 3);
  real procedure viaReal(f); real procedure f; viaReal := between(1, f(4), 3);
  real procedure realElement(a); array a; realElement := between(1, a[2], 3);
  double procedure copied(a); value a; double array a; begin copied := a[3]; a[3] := 0 end;
  real procedure narrowed(a); value a; array a; narrowed := a[3];

  comment Arithmetic has 26 octal digits, and a real number among doubles keeps all that were written;
  same(d, 0); third := 1@@0 / 3; holds(third != 1 / 3); close(third, 0.3333333333333333333333333);
  d := 0.1; holds(d = 0.1 and d != real(d)); close(10 * d - 1 + d, 1@@-1); same(-d, -0.1);
  d := 123456789012345678901@@0; same(d + 1 - d, 1); same(d mod 1000, 901); same(d div 1@@18, 123);
  same(maxint mux maxint, 302231454902557782048769@@0); holds(d < d + 1 and 2 > third and third > 0);
  close(1@@20000 / 1@@19999, 10); same(2@@0 ^ 70, 1180591620717411303424@@0); same((-2@@0) ^ (-3), -0.125);
  same(2 ^ 3@@0 ^ 2, 64); same(if i = 0 then 1 else third, 1); is(between(1, if i = 0 then 2 else third, 3), 123);

  comment Conversions;
  x := third; is(x, 1 / 3); i := 2.5@@0; is(i, 3); is(integer(-2.5@@0), -2); is(integert(2.99999999999999999@@0), 2);
  holds(single(third) < real(third)); same(dinteger(1@@20 + 0.5), 1@@20 + 1);
  same(double(firstword(third), secondword(third)), third); is(secondword(2), 0);
  is(scaleleft(12, 3), 12000); is(scaleright(1250, 2), 13); is(scalerightt(-1299, 2), -12);
  is(scalerightf(91234, 4).[47:16], 4"1234"); same(scaleleft(123456789012@@0, 9), 123456789012@@9);

  comment Variables, arrays and loops;
  d := e := third; same(d + e, 2 * third); same(v[1], 0);
  v[1] := v[3] := third; w[2] := 7; m[1, 1] := third; same(v[3], third); same(v[2] + w[2], 7); same(m[1, 1], third);
  whole[1] := 3 * third; is(whole[1], 1); same(v[3 * third], third);
  i := 0; for d := 1@@15 step 0.125 until 1@@15 + 1 do i := i + 1; is(i, 9);
  for d := third, d * 2 while d < 1 do e := d; same(e, 2 * third);
  begin double array long[1:100000]; long[100000] := long[129] := third; same(long[100000] + long[128], third) end;

  comment Parameters and results;
  close(sum(i, 3, third * i), 2); same(sum(i, 3, v[i]), 2 * third); same(sum(i, 2, i), 3); same(relayed(third), third);
  same(relayed(aThird), third); same(relayed(0.1), 1@@-1); close(twice(half, third), third / 4); same(unset, 0);
  close(twice(dsqrt, 16 * third ^ 4), 2 * third); counter; same(counter, 2 * third);
  setDouble(d); same(d, third); setDouble(w[1]); same(w[1], third); setDouble(x); is(x, 1 / 3); setDouble(i); is(i, 0);
  setReal(d); same(d, 0.5); setReal(v[1]); same(v[1], 0.5);
  same(copied(v), third); same(v[3], third); is(narrowed(v), 1 / 3); singles[3] := 4; same(copied(singles), 4);

  comment Whatever is passed for it, a real is one word;
  d := w[2] := 2; is(asReal(d), 123); is(asReal(w[2]), 123); is(asReal(d + 0), 123); is(viaReal(half), 123);
  is(realElement(w), 123);

  comment The functions;
  close(dsqrt(2), 1.41421356237309504880168872); close(dsqrt(1@@-9000), 1@@-4500); same(dsqrt(0), 0);
  close(dexp(1), 2.71828182845904523536028747); close(dexp(100), 2.68811714181613544841262555e43);
  close(dexp(-100) * dexp(100), 1); same(dexp(-1e6), 0);
  close(dln(10), 2.30258509299404568401799145); close(dln(1@@-20000), -20000 * dln(10)); same(dln(1), 0);
  close(dln(1 - 1@@0 / 1024) + dln(1024), dln(1023));
  close(dsin(1), 0.841470984807896506652502322); close(dcos(-1), 0.540302305868139717400936607);
  close(dsin(100), -0.506365641109758793656557610); same(dsin(0), 0); same(dcos(0), 1);
  d := 3.14159265358979323846264338; close(4 * darctan(1), d); close(darctan(-dsqrt(3)), -d / 3);
  close(darctan(7) + darctan(1@@0 / 7), d / 2); close(2@@0 ^ 0.3, 1.23114441334491628449939307);
  passed
end
