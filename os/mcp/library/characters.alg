% Characters as numbers, for programs that read a language of their own.

comment Read a character, and give its code. At the end of the input that is -1;
integer procedure nextcharacter(channel); value channel; integer channel;
  nextcharacter := channelCharacter(channel, true);

comment The code of a string's character, counting from 1. Outside the string that is -1;
integer procedure charactercode(text, i); value i; string text; integer i;
  charactercode := if i < 1 or i > stringLength(text) then endOfInput else stringCharacter(text, i - 1);
