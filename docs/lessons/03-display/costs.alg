comment The cycles of a look-up, a call and the building of a closure, from a procedure at level 7;
begin
  define times = 200 #;
  integer far;
  procedure distant; ;
  procedure take(p); procedure p; ;
  procedure takenumber(n); value n; integer n; ;

  procedure level3;
  begin
    procedure level4;
    begin
      procedure level5;
      begin
        procedure level6;
        begin
          integer near;
          procedure sibling; ;
          procedure level7;
          begin
            integer local, x, k; real began, loop, plain;
            procedure show(title, cycles); value cycles; string title; real cycles;
            begin outinteger(1, cycles); outstring(1, title); outstring(1, "\n") end;
            define measure(result, statement) =
              statement; began := clock; for k := 1 step 1 until times do statement; result := (clock - began) / times #;

            measure(loop, );
            measure(plain, x := local); show("to assign a local", plain - loop);
            measure(plain, x := near); show("to assign a variable from one level out", plain - loop);
            measure(plain, x := far); show("to assign a variable from five levels out", plain - loop);
            measure(plain, sibling); show("to call a procedure declared one level out", plain - loop);
            measure(plain, distant); show("to call a procedure declared five levels out", plain - loop);
            measure(loop, takenumber(0));
            measure(plain, take(sibling)); show("more to pass a closure than a number", plain - loop)
          end level7;
          level7
        end level6;
        level6
      end level5;
      level5
    end level4;
    level4
  end level3;
  level3
end
