begin
  procedure descend(depth, report); value depth; integer depth; procedure report;
  begin
    procedure mine;
      outinteger(1, depth);

    if depth = 3 then report
    else if depth = 1 then descend(depth + 1, mine)
    else descend(depth + 1, report)
  end descend;

  procedure nothing; ;
  descend(1, nothing)
end
