% Space on the overlay disk, in sectors, with a bit for each.

define sectorWords = 32 #, sectorCount = 32768 #, sectorsPerWord = 32 #, allTaken = 4"FFFFFFFF" #,
       sectorsFor(words) = ((words + sectorWords - 1) div sectorWords) #;

comment A bit is set while its sector is taken. Sector 0 is never given out, since address 0 means a row never touched;
integer array sectorMap[0:sectorCount div sectorsPerWord - 1];

comment The sector before the one at which the next search starts, and how many are taken;
integer sectorHand, takenSectors;

comment The first of this many consecutive sectors, now taken, or 0 if there are not so many together;
integer procedure takeSectors(count); value count; integer count;
begin
  integer found, looked, bits;
  if takenSectors + count < sectorCount then
    while found < count and looked < sectorCount + count do
    begin
      sectorHand := (sectorHand + 1) mod sectorCount;
      looked := looked + 1;
      bits := sectorMap[sectorHand div sectorsPerWord];
      if bits = allTaken then
      begin
        looked := looked + (sectorsPerWord - 1 - sectorHand mod sectorsPerWord);
        sectorHand := LOR(sectorHand, sectorsPerWord - 1)
      end;
      found := if sectorHand = 0 or DISO(bits, sectorHand mod sectorsPerWord, 1) = 1 then 0 else found + 1
    end;
  if found = count then
  begin
    markSectors(sectorHand - count + 1, count, 1);
    takenSectors := takenSectors + count;
    takeSectors := sectorHand - count + 1
  end
end takeSectors;

procedure returnSectors(first, count); value first, count; integer first, count;
begin
  markSectors(first, count, 0);
  takenSectors := takenSectors - count
end returnSectors;

comment Set the bits of some sectors to 1 for taken, or to 0 for free;
procedure markSectors(first, count, bit); value first, count, bit; integer first, count, bit;
begin
  integer sector;
  for sector := first step 1 until first + count - 1 do
    sectorMap[sector div sectorsPerWord].[sector mod sectorsPerWord:1] := bit
end markSectors;
