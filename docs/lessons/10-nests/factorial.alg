% Reads n, which is at least 1, and prints n factorial. The work is done by a machine with one register.
begin
  integer n, answer;

  machine small := plain;

  interpreter plain(pc);
  begin
    integer register;
    instruction load(x); integer x; register := x;
    instruction store(x); integer x; x := register;
    % Declare the instructions times and countdown here.
    while singlestep(pc) do
  end plain;

  % Do not change this procedure.
  procedure factorial; on small;
  begin
    load(1);
  again:
    times(n); countdown(n, again);
    store(answer)
  end factorial;

  ininteger(0, n);
  factorial;
  outinteger(1, answer)
end
