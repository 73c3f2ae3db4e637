comment Two tasks add to one counter, first with no lock and then with one.

        A task can be pre-empted after it has read the counter and before it has written it back. With the usual time
        slice each finishes in its first turn, and the mistake stays hidden.
        Run with --time-slice 1000 to see it;
begin
  define times = 100 #;
  integer count; event lock;

  procedure add(locking); value locking; Boolean locking;
  begin
    integer i, seen, work;
    for i := 1 step 1 until times do
    begin
      if locking then procure(lock);
      seen := count;
      for work := 1 step 1 until i mod 5 do ;
      count := seen + 1;
      if locking then liberate(lock)
    end
  end add;

  procedure trial(title, locking); value locking; string title; Boolean locking;
  begin
    task one, other;
    count := 0;
    process add(locking) [one];
    process add(locking) [other];
    join(one); join(other);
    outstring(1, title); outinteger(1, count); outstring(1, "of "); outinteger(1, 2 * times); outstring(1, "\n")
  end trial;

  trial("with no lock: ", false);
  trial("with a lock:  ", true)
end
