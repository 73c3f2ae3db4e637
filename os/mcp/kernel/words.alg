% Short ways to use the fields that machine.alg names. docs/machine.md draws them.

define everyBit = 7 #;                          % of a tag or a size, in a mask

% Descriptors. Each row has one, its mom, that says where it is. All others are copies, and the address in an absent
% copy is that of the mom.
define presentBit(d) = d.presentBits #, copyBit(d) = d.copyBits #, indexedBit(d) = d.indexedBits #,
       pagedBit(d) = d.pagedBits #, readOnlyBit(d) = d.readOnlyBits #, elementSize(d) = d.sizeBits #,
       extent(d) = d.lengthBits #, address(d) = d.addressBits #, longestRow = 1048575 #;

% Environment pointers, as in SIRWs and MSCWs.
define environment(w) = w.environmentBits #, stackNumber(w) = w.stackBits #, displacement(w) = w.displacementBits #;

% MSCWs and TOSCWs.
define enteredBit(w) = w.enteredBits #, lexicalLevel(w) = w.llBits #, df(w) = w.dfBits #;

% PCWs and RCWs.
define codePlace(w) = w.placeBits #, syllableOf(w) = (3 * w.pirBits + w.psrBits) #, controlBit(w) = w.controlBits #,
       segmentOf(w) = w.segmentBits #, ownsBit(rcw) = rcw.ownsBits #, labelBit(pcw) = pcw.labelBits #;

% References, and the first cell of an interpreter's frame, which is its guest's program counter.
define cellOffset(w) = w.offsetBits #, isCounter(w) = (RTAG(w) = controlTag and w.[47:3] = 1) #;

comment A descriptor of all memory, so that memory[a] is the word at address a, whatever its tag;
word memory;

comment A present descriptor of some words of memory;
word procedure rowAt(start, count); value start, count; integer start, count;
begin
  word d;
  presentBit(d) := 1; copyBit(d) := 1; extent(d) := count; address(d) := start;
  rowAt := STAG(d, descriptorTag)
end rowAt;

define copyWords(destination, source, count) = TWOD(name(memory[destination]), name(memory[source]), count) #;

comment Put one word in each of several. A word transfer runs upward, so each word is copied from the one before it;
procedure fillWords(start, count, filling); value start, count, filling; integer start, count; word filling;
  if count > 0 then
  begin
    memory[start] := filling;
    copyWords(start + 1, start, count - 1)
  end fillWords;

comment The address of the frame that called the one at this address, passing calls not yet entered;
integer procedure callerOf(frame); value frame; integer frame;
begin
  do frame := frame - df(memory[frame]) until enteredBit(memory[frame]) = 1;
  callerOf := frame
end callerOf;

comment Follow a stuffed reference to the last one of its chain, without running any thunk;
word procedure lastReference(reference); value reference; word reference;
begin
  while RTAG(LODT(reference)) = referenceTag do reference := LODT(reference);
  lastReference := reference
end lastReference;
