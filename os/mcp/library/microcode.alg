% Loading a block's microcode. Its image is a string, laid out as microcode/src/module.rs says.

comment Load microcode for the calling block, and put its operators' entry words in the cells from the first on;
private procedure loadmicrocode(image, first); value image, first; word image, first;
begin
  integer operators, count, record, place, i, k, top; word outward, actions;
  operators := stringWord(image, 2).[31:16]; count := stringWord(image, 2).[15:16];
  record := claimMicrostore(count);
  place := 3 + operators;
  for i := 0 step 1 until count - 1 do
  begin
    for k := 0 step 1 until packedWords - 1 do memory[packedAt(record) + k] := stringWord(image, place + k);

    comment Branches are relative, so those into the firmware, and only those, depend on where the piece lies. They are
            in the 48 bits that straddle the last two words. The word after the microword gives the top bit of each;
    k := packedAt(record) + packedWords - 1;
    actions.[47:24] := memory[k - 1]; actions.[23:24] := memory[k].[47:24];
    outward := stringWord(image, place + packedWords);
    for top := outward.[15:8], outward.[7:8] do
      if top != 0 then actions.[top:13] := actions.[top:13] + (microstoreWords - pieceStart(record));
    memory[k - 1].[23:24] := actions.[47:24]; memory[k].[47:24] := actions;
    writeMicroword(record, i);
    place := place + packedWords + 1
  end;
  for i := 0 step 1 until operators - 1 do
  begin
    OVRD(entryWord(pieceStart(record) + stringWord(image, 3 + i)), first);
    cellOffset(first) := cellOffset(first) + 1
  end
end loadmicrocode;

private control word procedure entryWord(microaddress); value microaddress; integer microaddress;
begin
  word entry;
  entry.microcodedBits := 1; entry.programEntryBits := microaddress; entry.systemEntryBits := microaddress;
  entryWord := STAG(entry, programTag)
end entryWord;

comment The microwords that neither the firmware nor any running block has;
control integer procedure freemicrostore;
begin
  integer piece, words;
  words := microstoreWords - firmwareWords;
  piece := highestPiece;
  while piece != 0 do
  begin
    words := words - pieceLength(piece); piece := pieceBelow(piece)
  end;
  freemicrostore := words
end freemicrostore;
