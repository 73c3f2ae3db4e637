comment Not an MCP at all. It fills its memory with forged descriptors and references, and then gives its units random
        commands, with addresses and counts on both sides of every limit;
begin
  integer noStacks;
  control procedure interrupt(p1, p2); value p1, p2; word p1, p2; SCNO(4, p1);
  integer seed, round, unit, i, size; word memory, w;

  integer procedure random(limit); value limit; integer limit;
  begin
    seed := (seed * 4093 + 150889) mod 714025;
    random := seed mod limit
  end random;

  comment A small number, one near the end of memory, or any integer at all;
  word procedure amount;
  begin
    word bits;
    bits.[46:1] := random(2); bits.[38:7] := random(128); bits.[31:16] := random(65536); bits.[15:16] := random(65536);
    case random(8) of
    begin
      amount := bits;
      amount := size - random(40);
      amount := -random(3);
      amount := random(1048576);
      amount := random(40); amount := random(40); amount := random(40); amount := random(600)
    end
  end amount;

  procedure finish(status); value status; integer status; SCNO(4, status);

  size := SCNI(3);
  w.[47:2] := 3; w.[39:20] := size; memory := STAG(w, 5);
  for i := 8000 step 1 until size - 1 do
  begin
    w.[47:8] := random(256); w.[39:20] := random(9); w.[19:20] := random(60000);
    memory[i] := STAG(w, random(8))
  end;
  for round := 1 step 1 until 3000 do
  begin
    unit := 2 + random(10);
    comment Its own code lies low, and reading over that would only end the test early;
    SCNO(8 * unit, if random(4) = 0 then size - 20 + random(40) else 8000 + random(30000));
    w := amount; SCNO(8 * unit + 1, if unit = 3 or unit = 4 then random(3) else w);
    SCNO(8 * unit + 2, if unit = 8 then random(700) else amount);
    SCNO(8 * unit + 3, random(4));
    SCNO(1, 1 + random(9000)); IDLE;
    while SCNI(0) != 0 do SCNI(random(100));
    SCNO(1, amount); SCNO(7 + 8 * random(20), amount)
  end;
  finish(0)
end
