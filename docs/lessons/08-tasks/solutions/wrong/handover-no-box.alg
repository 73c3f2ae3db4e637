% Reads n. One task makes the squares from 1 to n, and another prints them. They share a box that holds one number.
begin
  integer n, box;
  task maker, printer;
  event filled, emptied;

  procedure make; ;
  procedure take;
  begin integer i; for i := 1 step 1 until n do outinteger(1, i * i) end;

  ininteger(0, n);
  process make [maker];
  process take [printer];
  join(maker); join(printer)
end
