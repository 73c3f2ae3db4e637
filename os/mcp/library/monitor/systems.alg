% The systems that a machine can be booted from. Each lies on the job pack, and goes by the position of a code file
% that has its MCP's line tables. os/src/inner_system.rs lays out the words before that file.

define imageOf(system) = packWord(system - 5) #, imageLengthOf(system) = packWord(system - 4) #,
       progressCellOf(system) = packWord(system - 3) #, freeWordsCellOf(system) = packWord(system - 2) #,
       shutDownSegmentOf(system) = packWord(system - 1) #;

comment The system whose name has so many characters, after the word at this address. It is 0 if there is none;
integer procedure systemNamedAt(start, count); value start, count; integer start, count;
begin
  sendMessage(start, systemMessage, 0, count);
  systemNamedAt := messageNumber(replyHeading(start));
  dropLine
end systemNamedAt;

integer procedure systemCalled(text); string text;
begin
  integer start, i;
  start := address(newheading(nameWords));      % a few words that stay put, and go when we return
  for i := 0 step 1 until stringLength(text) - 1 do
    characterFrom(start + 1, i) := stringCharacter(text, i);
  systemCalled := systemNamedAt(start, stringLength(text))
end systemCalled;
