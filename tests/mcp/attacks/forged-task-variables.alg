comment expect tried them all;
begin
  real handle; integer stack, mix;
  procedure pass(p); procedure p; p(handle);
  for stack := 0 step 1 until 20 do for mix := 0, 1 do
  begin handle.[9:10] := stack; handle.[47:38] := mix; pass(terminate) end;
  fault("tried them all", 0)
end
