% The librarian, which works for `b6700 disk`. That command takes the compiler's place on the line to the host, and
% gives it orders. The first that fails is reported, and ends the run.

procedure librarian;
begin
  define putOrder = 1 #, getOrder = 2 #, removeOrder = 3 #, listOrder = 4 #;       % the only other is to check the pack
  integer inbox; word order;

  procedure reportTrouble(f); value f; integer f;
  begin
    putTrouble(supervisor, f);
    exitStatus := 1
  end reportTrouble;

  comment Find the file that the order names, with or without its suffix, and then ask for this;
  Boolean procedure found(f, request); value f, request; integer f, request;
  begin
    receiveName(f, messageNumber(order));
    found := if requestSucceeded(f, toGuess) then opened(f, request) else false
  end found;

  comment The name is followed by a word with the length, and then the text, which is read straight into the window;
  procedure putFile;
  begin
    integer slot, f, length;
    slot := newSlot; f := openFile[slot];
    receiveName(f, messageNumber(order));
    length := messageNumber(replyHeading(inbox));
    if opened(f, toCreate) then
      while fileLength(f) < length and not inTrouble(f) do
        if not inTrouble(windowOn(slot, true)) then
          fileLength(f) := filePlace(f) := filePlace(f) + transfer(compiler, readCommand, fileBuffer(f),
            if length - filePlace(f) < blockCharacters then length - filePlace(f) else blockCharacters, 0);
    if inTrouble(f) then reportTrouble(f)
  end putFile;

  comment Send the text, and then, to show that it is whole, the name;
  procedure getFile;
  begin
    integer slot, f;
    slot := newSlot; f := openFile[slot];
    if found(f, toOpen) then sendText(slot);
    if inTrouble(f) then reportTrouble(f)
    else
    begin
      copyWords(fileBuffer(f), fileEntry(f), nameWords);
      sendMessage(fileBuffer(f) - 1, programMessage, 0, longestName)
    end
  end getFile;

  procedure removeFile;
  begin
    integer f;
    f := openFile[newSlot];
    if not found(f, toRemove) then reportTrouble(f)
  end removeFile;

  comment Read every block of the file of this rank;
  procedure checkFile(rank); value rank; integer rank;
  begin
    integer slot, f, place;
    slot := newSlot; f := openFile[slot];
    listed(f, rank);
    filePlace(f) := 0;
    if opened(f, toOpen) then
    begin
      includeNumbers(f);
      for place := 0 step blockCharacters until fileLength(f) - 1 do
      begin
        filePlace(f) := place;
        windowOn(slot, false)
      end
    end;
    if inTrouble(f) then
    begin
      say("damaged file: "); putName(supervisor, f); say("\n");
      exitStatus := 1
    end
  end checkFile;

  procedure checkPack;
  begin
    integer rank;
    mountPack;
    for rank := 1 step 1 until filesOnPack do checkFile(rank);
    if packDamaged and exitStatus = 0 then
    begin
      say("damaged directory: the files that it still lists can be copied\n");
      exitStatus := 1
    end;
    if exitStatus = 0 then printRoom
  end checkPack;

  inbox := reserve(1);
  for order := replyHeading(inbox) while messageKind(order) != 0 and exitStatus = 0 do
    if messageKind(order) = putOrder then putFile
    else if messageKind(order) = getOrder then getFile
    else if messageKind(order) = removeOrder then removeFile
    else if messageKind(order) = listOrder then printDirectory
    else checkPack
end librarian;
