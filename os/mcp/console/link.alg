% The line to the host, on which the compiler listens. os/src/link.rs is its other end, and says what passes along it.
%
% Each write is one message: a word with its kind and a number, and then characters. What comes back is a word of the
% same form, and if it announces characters, that many.

define messageKind(w) = w.[47:8] #, messageNumber(w) = w.[31:32] #;
define programMessage = 1 #, exampleMessage = 2 #, sourceMessage = 3 #, catalogueMessage = 4 #,
       includedMessage = 5 #, absentMessage = 6 #, textMessage = 7 #, lineMessage = 8 #, numberMessage = 9 #,
       systemMessage = 10 #, relayMessage = 11 #,
       opensRequest(kind) = (kind >= programMessage and kind <= catalogueMessage
                             or kind = systemMessage or kind = relayMessage) #;
define codeReply = 1 #, textReply = 2 #, nameReply = 3 #;

comment The console shares the line with the monitors of encapsulated machines. Whoever sends a message has the line
        until it drops it, once it has read all of the reply;
control procedure takeLine;
  if unitUser[compiler] != running then claimUnit(compiler);

control procedure dropLine;
  if unitUser[compiler] = running then releaseUnit(compiler);

comment Send the characters that follow the word at this address;
procedure sendMessage(start, kind, number, count); value start, kind, number, count; integer start, kind, number, count;
begin
  word heading;
  takeLine;
  messageKind(heading) := kind; messageNumber(heading) := number;
  memory[start] := heading;
  transfer(compiler, writeCommand, start, 6 + count, 0)
end sendMessage;

comment Send an open file's text, straight from its window;
procedure sendText(slot); value slot; integer slot;
begin
  integer f, count;
  for f := windowOn(slot, false) while filePlace(f) < fileLength(f) and not inTrouble(f) do
  begin
    count := fileLength(f) - filePlace(f);
    if count > blockCharacters then count := blockCharacters;
    sendMessage(fileBuffer(f) - 1, textMessage, 0, count);
    filePlace(f) := filePlace(f) + count
  end
end sendText;

comment The word that opens a reply, or zero if nothing is listening. It is read to this address;
word procedure replyHeading(start); value start; integer start;
  replyHeading := if transfer(compiler, readCommand, start, 6, 0) = 6 then memory[start] else 0;

comment Read the name that a reply has announced into a record;
procedure receiveName(f, count); value f, count; integer f, count;
  for count := count step -1 until 1 do
  begin
    transfer(compiler, readCommand, fileBuffer(f), 1, 0);
    nameWith(f, characterOf(memory[fileBuffer(f)], 0))
  end receiveName;
