BEGIN
$ INCLUDE "checking.inc"
  ARRAY A[0:99]; TASK CHILD; EVENT FINISHED;
  PROCEDURE OWNS_NOTHING; WAIT(FINISHED);

  % Every task of the job is searched for copies of the row, even one that has no arrays.
  PROCESS OWNS_NOTHING [CHILD];
  RESIZE(A, 20, RETAIN); CHECK(SIZE(A) = 20);
  CAUSE(FINISHED); JOIN(CHILD);
  DONE
END.
