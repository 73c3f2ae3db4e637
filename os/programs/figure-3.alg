comment Manthey's figure 3: two users side by side, one of whom has two subtasks.

        Each user is a block with a stack of its own. The subtasks' stacks branch off the second user's, whose variables
        they share through their static links, while that user lies dormant. Stop in a subtask and look at the cactus;
begin
  task first, second;

  procedure user1;
  begin
    integer total, i;
    for i := 1 step 1 until 3 do
    begin
      total := total + i;
      outstring(1, "user 1 has "); outinteger(1, total); outstring(1, "\n");
      delay(0.01)
    end
  end user1;

  procedure user2;
  begin
    integer shared; event lock; task left, right;

    procedure subtask(number, amount); value number, amount; integer number, amount;
    begin
      integer i;
      for i := 1 step 1 until 3 do
      begin
        procure(lock);
        shared := shared + amount;
        outstring(1, "subtask "); outinteger(1, number); outstring(1, "makes user 2's total ");
        outinteger(1, shared); outstring(1, "\n");
        liberate(lock);
        delay(0.01)
      end
    end subtask;

    process subtask(1, 1) [left];
    process subtask(2, 100) [right];
    join(left); join(right);
    outstring(1, "user 2 has "); outinteger(1, shared); outstring(1, "\n")
  end user2;

  process user1 [first];
  process user2 [second];
  join(first); join(second)
end
