comment A producer and a consumer, with a buffer of three places between them.

        Each waits on an event that the other causes. An event stays caused until it is reset, so each resets it first,
        then looks at the buffer, and only then waits. A cause that comes in between is not lost;
begin
  define places = 3 #, items = 10 #;
  integer array buffer[0:places - 1];
  integer made, used;
  event room, stock;
  task producer, consumer;

  procedure produce;
    while made < items do
    begin
      reset(room);
      if made - used = places then wait(room)
      else
      begin
        buffer[made mod places] := (made + 1) ^ 2;
        outstring(1, "made "); outinteger(1, (made + 1) ^ 2); outstring(1, "\n");
        made := made + 1;
        cause(stock)
      end
    end produce;

  procedure consume;
    while used < items do
    begin
      reset(stock);
      if made = used then wait(stock)
      else
      begin
        delay(0.005);
        outstring(1, "          used "); outinteger(1, buffer[used mod places]); outstring(1, "\n");
        used := used + 1;
        cause(room)
      end
    end consume;

  process produce [producer];
  process consume [consumer];
  join(producer); join(consumer)
end
