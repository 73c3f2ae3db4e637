% What a READ or a WRITE asks for, which the compiler packs into one word, and what it gives.

define planWrites = Boolean(plan.[0:1]) #, planHasList = Boolean(plan.[1:1]) #,
       planCatchesEnd = Boolean(plan.[2:1]) #, planCatchesBadData = Boolean(plan.[3:1]) #,
       planControl = plan.[6:3] #, planStyle = plan.[8:2] #,
       planInRow = plan.[9:1] #;                % an array stands for the file, and is its one record

% What stands in brackets after the file. The statement's key is the number that goes with it.
define byRecord = 1 #, holding = 2 #, bySpace = 3 #, bySkip = 4 #, byLine = 5 #, doubleSpacing = 6 #;

define formatted = 0 #, binary = 1 #, withCommas = 2 #;

% The bits of a result. The lowest is set whenever something is wrong, so that the result is then true.
define endOfFileBit = [9:1] #, badDataBit = [4:1] #, recordLengthField = [47:20] #;

real procedure reachedEnd(plan); value plan; integer plan;
  if planCatchesEnd then reachedEnd := 1 & 1 endOfFileBit
  else failwith("input exhausted", "The file has no more records, and this statement has no label to go to.");

comment 0 to go on, 1 for the label for the end of the file, and 2 for that for bad data;
integer procedure actionFor(result); value result; real result;
  actionFor := result.endOfFileBit + 2 * result.badDataBit;
