% Reads numbers up to a 0. Prints their total, and then the numbers in the order in which they came. It may use no array.
begin
  integer total;

  % `earlier` is a procedure that prints all the numbers that were read before this call.
  procedure gather(earlier); procedure earlier;
  begin
    integer x;
    procedure sofar;
    begin earlier; outinteger(1, x) end;

    ininteger(0, x);
    total := total + x;
    if x = 0 then begin outinteger(1, total); earlier end else gather(sofar)
  end;

  procedure nothing; ;
  gather(nothing)
end
