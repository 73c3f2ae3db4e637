% The filer: the task that keeps the files on the user's pack. docs/formats.md draws the pack.
%
% Nothing that the directory leads to is ever written over. A file that is changed gets new blocks and a new map, and is
% saved by writing the one sector that holds its directory entry. The drive writes a single sector whole or not at all,
% and only after everything before it. So whenever the power fails, the directory leads to the old file or the new.
% The one exception is `overwriteLast`.
%
% Which blocks are free is not on the pack at all, and so cannot be wrong. It is worked out when the filer starts.

comment The pack's files, the blocks that could still be given to them, and whether damage has been found;
integer filesOnPack, spareBlocks;
Boolean packDamaged;

define sectorOfPack = 84 #,                     % its words
       mostFiles = 13824 #, mostFileBlocks = 16750 #;

control integer procedure blocksOnPack;
  blocksOnPack := SCNI(capacityPort(userPack)) div blockWords;

procedure filer;
begin
  comment The filer's tables are ordinary arrays, so they take memory only where they are touched, and can be overlaid;
  define mappedBlocks = 335 #,                  % that one block of a file's map lists
         blockEntries = 28 #,                   % in one block of the directory
         directoryBlocks = 512 #, buckets = 509 #;

  comment The blocks on the pack, and a save area that holds one on its way in or out;
  integer blockCount, blockBuffer;

  comment The slot that is being served, and its record;
  integer slot, f;

  include "filer/blocks.alg";
  include "filer/directory.alg";
  include "filer/requests.alg";

  blockCount := blocksOnPack;
  blockBuffer := reserve(blockWords);
  mount;
  for slot := nextFileSlot(slot) while true do
  begin
    f := openFile[slot];
    if fileStage(f) >= toBeSaved then
    begin
      close;
      fileServed(slot, true)
    end
    else
    begin
      if not inTrouble(f) then serve(fileRequest(f));
      fileServed(slot, false)
    end
  end
end filer;
