% Characters, and reading strings. A word holds six characters of eight bits, the first at the left.
%
% A string is an indexed descriptor into a pool, where its length stands before its characters. The descriptor is always
% an absent copy, whose mom is the pool's slot in the segment table. So it stays good when the pool is dropped, and can
% be kept anywhere for as long as its program is loaded.

% Character i, counting from 0: of one word, of an array of words, and of the words from an address on.
define characterOf(packed, i) = packed.[47 - 8 * (i):8] #,
       characterIn(row, i) = characterOf(row[(i) div 6], (i) mod 6) #,
       characterFrom(start, i) = characterOf(memory[start + (i) div 6], (i) mod 6) #,
       wordsFor(characters) = ((characters + 5) div 6) #;

% ASCII.
define tabMark = 9 #, lineFeed = 10 #, formFeed = 12 #, carriageReturn = 13 #, blank = 32 #, quoteMark = 34 #,
       ampersand = 38 #, plusSign = 43 #, comma = 44 #, minusSign = 45 #, decimalPoint = 46 #, digitZero = 48 #,
       semicolon = 59 #, questionMark = 63 #, capitalExponentMark = 69 #, exponentMark = 101 #,
       isDigit(c) = (c >= digitZero and c <= digitZero + 9) #,
       isSeparator(c) = (c >= 0 and c <= blank or c = comma or c = semicolon) #,       % of numbers
       isCapital(c) = (c >= 65 and c <= 90) #, isSmallLetter(c) = (c >= 97 and c <= 122) #,
       lowerCase(c) = (if isCapital(c) then c + 32 else c) #, upperCase(c) = (if isSmallLetter(c) then c - 32 else c) #;

comment Through a formal procedure a program can pass anything for a string, so look before reading;
Boolean procedure isString(s); value s; word s;
  isString := RTAG(s) = descriptorTag and presentBit(s) = 0 and indexedBit(s) = 1 and elementSize(s) = charactersSize
              and address(s) >= segmentTable and address(s) < segmentTable + segmentSlots;

comment Word 0 of a string is its length, and each later one has six characters;
word procedure stringWord(s, k); value s, k; word s; integer k;
begin
  if extent(s) + k >= extent(memory[address(s)]) then fail("invalid index");
  elementSize(s) := wordsSize;
  extent(s) := extent(s) + k;
  stringWord := LOAD(s)
end stringWord;

integer procedure stringLength(s); value s; word s;
begin
  if not isString(s) then fail("invalid operand");
  stringLength := stringWord(s, 0)
end stringLength;

comment Character i of a string, counting from 0;
integer procedure stringCharacter(s, i); value s, i; word s; integer i;
  stringCharacter := characterOf(stringWord(s, 1 + i div 6), i mod 6);
