% Blocks: moving them, and giving them out.

comment For a block in use, how many files have it, saved or open. For a free one, minus the next free one;
integer array uses[0:blocksOnPack];

comment The first free block, or 0, and the first of those that have never been used;
integer freeBlock, freshBlock;

comment Read a block. The drive gives a sector that fails its checksum as words that are not operands;
Boolean procedure fetched(block, buffer); value block, buffer; integer block, buffer;
begin
  integer k; Boolean sound;
  sound := block < blockCount;
  if sound then
  begin
    transfer(userPack, readCommand, buffer, blockWords, block * blockWords);
    for k := 0 step sectorOfPack until blockWords - 1 do sound := sound and RTAG(memory[buffer + k]) = operandTag
  end;
  if not sound then packDamaged := true;
  fetched := sound
end fetched;

procedure store(block, buffer); value block, buffer; integer block, buffer;
  transfer(userPack, writeCommand, buffer, blockWords, block * blockWords);

comment A free block, which the caller has already taken off spareBlocks;
integer procedure newBlock;
begin
  integer block;
  if freeBlock != 0 then
  begin
    block := freeBlock; freeBlock := -uses[block]
  end
  else
  begin
    block := freshBlock; freshBlock := block + 1
  end;
  uses[block] := 1;
  newBlock := block
end newBlock;

comment One file fewer has this block. When none has, it is free;
procedure letGo(block); value block; integer block;
  if uses[block] > 1 then uses[block] := uses[block] - 1
  else
  begin
    uses[block] := -freeBlock; freeBlock := block;
    spareBlocks := spareBlocks + 1
  end letGo;

comment While mounting, count a block as used. It is damage if it lies off the pack or has been counted before;
Boolean procedure counted(block); value block; integer block;
  if (if block < blockCount then uses[block] = 0 else false) then
  begin
    uses[block] := 1;
    if block >= freshBlock then freshBlock := block + 1;
    counted := true
  end
  else packDamaged := true;

define blocksFor(length, numbers) = ((wordsFor(length) + numbers + blockWords - 1) div blockWords) #,
       mapsFor(count) = ((count + mappedBlocks - 1) div mappedBlocks) #,
       blockIn(w) = w.[23:24] #;
