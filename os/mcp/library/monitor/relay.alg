% The compiler and the job pack of a machine that shares them with us.
%
% The machine must never hold our line to the compiler, or it could keep it for ever. So its messages are saved up, and
% when it reads they all go together, wrapped in one request. os/src/link.rs unwraps them. The reply says which stretch
% of the job pack has been made for the machine, and only those stretches can it read.

define mostGrants = 2000 #, mostGrantedWords = 2000000 #, buffer = machineBuffer(m) #;

comment The messages since the last that opened a request. Each is a word with its length, and then its characters;
array requests[0:overlayWords div storeRowWords - 1, 0:storeRowWords - 1];
integer requestWords;

comment The characters that the buffer has of the reply, and how many of them have been read;
integer replyLength, replyTaken;

comment The stretches of the job pack that the machine may read, and their words in all;
integer array grantStart, grantEnd[1:mostGrants];
integer grants, grantedWords;

comment The machine has written to the compiler. Save the message, and give its length;
integer procedure requestKept(start, count); value start, count; integer start, count;
begin
  integer words, kind; word heading;
  words := wordsFor(count);
  heading := innerWord(start - base); kind := messageKind(heading);
  if opensRequest(kind) then requestWords := 0;
  if requestWords + 1 + words > overlayWords then endMachine("has sent the compiler too long a request", noDetail);
  replyLength := replyTaken := 0;
  memory[buffer] := count;
  moveStored(requests, writeCommand, buffer, 1, requestWords);
  moveStored(requests, writeCommand, start, words, requestWords + 1);
  requestWords := requestWords + 1 + words;
  requestKept := count
end requestKept;

comment The machine reads from the compiler. Give how many characters it gets;
integer procedure replyRead(start, count); value start, count; integer start, count;
begin
  integer i;
  if replyTaken = replyLength then askCompiler;
  if count > replyLength - replyTaken then count := replyLength - replyTaken;
  fillWords(start, wordsFor(count), 0);
  for i := 0 step 1 until count - 1 do
  begin
    characterFrom(start, i) := characterFrom(buffer, replyTaken);
    replyTaken := replyTaken + 1
  end;
  replyRead := count
end replyRead;

comment The first two words of the reply are the ends of a stretch of the job pack. The rest is for the machine;
procedure askCompiler;
begin
  integer sent, piece;
  sendMessage(buffer, relayMessage, system, 0);
  while sent < requestWords do
  begin
    piece := if requestWords - sent < relayWords then requestWords - sent else relayWords - 1;
    sent := sent + moveStored(requests, readCommand, buffer + 1, piece, sent);
    sendMessage(buffer, textMessage, 0, 6 * piece)
  end;
  piece := messageNumber(replyHeading(buffer));
  replyLength := replyTaken := 0;
  if piece > 0 then replyLength := transfer(compiler, readCommand, buffer, piece, 0);
  dropLine;
  if replyLength > 0 then
  begin
    grant(memory[buffer], memory[buffer + 1]);
    replyTaken := 12                            % the characters of those two words
  end
end askCompiler;

comment The job pack never shrinks, so no machine may have enough of it to leave none for the others;
procedure grant(first, last); value first, last; integer first, last;
begin
  integer k; Boolean known;
  known := first = last;
  for k := 1 step 1 until grants do known := known or grantStart[k] = first;
  if not known then
  begin
    grantedWords := grantedWords + (last - first);
    if grants = mostGrants or grantedWords > mostGrantedWords then
      endMachine("has filled its share of the job pack", noDetail);
    grants := grants + 1; grantStart[grants] := first; grantEnd[grants] := last
  end
end grant;

comment Read the machine's job pack. Its label asks for a console, and lists no jobs;
procedure readGranted(start, count, position); value start, count, position; integer start, count, position;
begin
  integer k, first, last; word heading;
  fillWords(start, count, 0);
  if position = 0 then
  begin
    heading := packWord(0).[7:8];
    modeIn(heading) := consoleMode;
    promptsBit(heading) := if prompting and not inBackground then 1 else 0;
    keptBit(heading) := if packExists then 1 else 0;
    memory[start] := heading
  end;
  if position <= 1 and position + count > 1 then memory[start + 1 - position] := timeSlice;
  for k := 1 step 1 until grants do
  begin
    first := if grantStart[k] > position then grantStart[k] else position;
    last := if grantEnd[k] < position + count then grantEnd[k] else position + count;
    if first < last then readJobPack(start + first - position, last - first, first)
  end
end readGranted;
