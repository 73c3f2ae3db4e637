% Queues of tasks. Each is a ring through a head, which is numbered like a task but lies beyond the last one. So a task
% can leave a queue in constant time without knowing which it is in. A task that is in none is a ring by itself.

define readyQueue = 256 #,                      % by priority, and then in order of arrival
       deadQueue = 257 #,
       burialQueue = 258 #,                     % tasks that wait for some other task to be buried
       unitQueue(unit) = 259 + (unit) #,        % one for each of units 0 to 15
       eventQueues = 64 #,                      % which events share, by their serial numbers
       eventQueue(serial) = 275 + (serial) mod eventQueues #,
       lastQueue = 338 #;

comment Each queue is a circular list, linked in both directions;
integer array next, previous[0:lastQueue];

comment At halt/load, make every queue empty and leave every task in none;
procedure openQueues;
begin
  integer q;
  for q := 0 step 1 until lastQueue do next[q] := previous[q] := q
end openQueues;

define isEmpty(queue) = (next[queue] = queue) #;

procedure insertAfter(place, t); value place, t; integer place, t;
begin
  integer after;
  next[t] := after := next[place]; previous[t] := place;
  previous[after] := next[place] := t
end insertAfter;

define enqueue(queue, t) = insertAfter(previous[queue], t) #;

comment Take a task out of whichever queue it is in, if any;
procedure dequeue(t); value t; integer t;
begin
  integer before, after;
  before := previous[t]; after := next[t];
  next[before] := after; previous[after] := before;
  next[t] := previous[t] := t
end dequeue;
