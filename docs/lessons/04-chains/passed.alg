begin
  procedure descend(depth, report); value depth; integer depth; procedure report;
  begin
    procedure mine;
      outinteger(1, depth);

    if depth = 1 then descend(2, mine) else report
  end;

  procedure nothing; ;
  descend(1, nothing)
end
