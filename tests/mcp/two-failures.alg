BEGIN
  % The ON statement makes each fault an exception. Nothing catches the child's, and later the parent is deadlocked.
  ARRAY A[0:9]; TASK CHILD; EVENT NEVER;
  PROCEDURE STRAY; A[10] := 1;
  ON ZERODIVIDE: DISPLAY("CAUGHT");
  PROCESS STRAY [CHILD]; JOIN(CHILD);
  WAIT(NEVER)
END.
