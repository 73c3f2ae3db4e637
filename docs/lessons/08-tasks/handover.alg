% Reads n. One task makes the squares from 1 to n, and another prints them. They share a box that holds one number.
begin
  integer n, box;
  task maker, printer;
  event filled, emptied;

  procedure make;
  begin
    integer i;
    for i := 1 step 1 until n do
    begin
      box := i * i
    end
  end;

  procedure take;
  begin
    integer i;
    for i := 1 step 1 until n do
    begin
      outinteger(1, box)
    end
  end;

  ininteger(0, n);
  process make [maker];
  process take [printer];
  join(maker); join(printer)
end
