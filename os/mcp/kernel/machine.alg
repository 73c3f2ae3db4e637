% The machine's fields, ports and interrupts, under the names that the MCP uses.
%
% This file is generated from layout.rs, port.rs, interrupt.rs and their neighbours in microcode/src, which describe
% each name. After a change there, run `UPDATE_DOCS=1 cargo test -p b6700-microcode machine_alg`.

% Tags.
define operandTag = 0 #, referenceTag = 1 #, doubleTag = 2 #, controlTag = 3 #, stepIndexTag = 4 #, descriptorTag = 5 #,
       softwareTag = 6 #, programTag = 7 #;

% Fields, as in d.lengthBits.
define signBits = [46:1] #, exponentSignBits = [45:1] #, exponentBits = [44:6] #, mantissaBits = [38:39] #,
       highExponentBits = [47:9] #, coupleBits = [15:16] #, levelBits = [15:5] #, offsetBits = [10:11] #,
       stuffedBits = [46:1] #, roundsBits = [19:1] #, unassignableBits = [47:1] #, actualKindBits = [18:3] #,
       entriesBits = [18:8] #, environmentBits = [45:26] #, stackBits = [45:10] #, displacementBits = [35:16] #,
       enteredBits = [46:1] #, wantsValueBits = [19:1] #, wantsDoubleBits = [47:1] #, dfBits = [13:14] #,
       placeBits = [35:36] #, positionBits = [35:16] #, psrBits = [35:3] #, pirBits = [32:13] #, controlBits = [19:1] #,
       llBits = [18:5] #, segmentBits = [13:14] #, ownsBits = [47:1] #, signFlagBits = [43:1] #,
       floatFlagBits = [42:1] #, trueFlagBits = [41:1] #, overflowFlagBits = [40:1] #, labelBits = [47:1] #,
       lastCellBits = [46:11] #, microcodedBits = [46:1] #, stackOperandsBits = [45:5] #, inlineOperandsBits = [40:5] #,
       programEntryBits = [31:16] #, systemEntryBits = [15:16] #, presentBits = [47:1] #, copyBits = [46:1] #,
       indexedBits = [45:1] #, pagedBits = [44:1] #, fourBitBits = [44:1] #, readOnlyBits = [43:1] #,
       sizeBits = [42:3] #, lengthBits = [39:20] #, indexBits = [39:20] #, addressBits = [19:20] #,
       isObjectBits = [47:1] #, recordBits = [39:20] #, classBits = [13:14] #, activationBits = [44:1] #,
       markedBits = [47:1] #, recordKindBits = [46:3] #, inexactBits = [47:1] #, datumTypeBits = [2:3] #,
       atomCodeBits = [19:17] #, incrementBits = [47:12] #, finalBits = [35:16] #, currentBits = [15:16] #;

% What the elements of a row are.
define wordsSize = 0 #, doublesSize = 1 #, charactersSize = 4 #, pointerSize = 5 #, integersSize = 7 #;

% What a record on the heap holds.
define holeRecord = 0 #, frameRecord = 1 #, rowRecord = 2 #, charactersRecord = 3 #, stackRecord = 4 #,
       textRecord = 5 #, exceptionRecord = 6 #;

% The cells of an ip record.
define ipCounter = 2 #, ipInterpreter = 3 #, ipProgram = 4 #, ipStatic = 5 #, ipDynamic = 6 #, ipOptable = 7 #,
       ipAdded = 8 #, ipInstruction = 9 #;

% Limits.
define largestInteger = 549755813887 #, pageWords = 256 #, firstProgramSegment = 1024 #, firstTaskStack = 16 #,
       guestLevel = 31 #;

% The processor's own ports.
define interruptPort = 0 #, timerPort = 1 #, clockPort = 2 #, memorySizePort = 3 #, haltPort = 4 #, datePort = 5 #,
       machinePort = 6 #;

% Units.
define timer = 1 #, keyboard = 2 #, printer = 3 #, supervisor = 4 #, systemPack = 5 #, jobPack = 6 #, overlayDisk = 7 #,
       userPack = 8 #, compiler = 9 #, attention = 10 #;

% The ports of each unit.
define addressPort(unit) = 8 * (unit) #, countPort(unit) = 8 * (unit) + 1 #, positionPort(unit) = 8 * (unit) + 2 #,
       commandPort(unit) = 8 * (unit) + 3 #, capacityPort(unit) = 8 * (unit) + 4 #;

% What a unit can be told to do.
define readCommand = 1 #, writeCommand = 2 #;

% The bit of an interrupt's first parameter for each class.
define ioClass = 20 #, controlClass = 22 #, operatorClass = 24 #, alarmClass = 25 #;

% Its bit for each cause within a class.
define memoryProtectCause = 0 #, invalidOperandCause = 1 #, divideByZeroCause = 2 #, exponentOverflowCause = 3 #,
       exponentUnderflowCause = 4 #, invalidIndexCause = 5 #, integerOverflowCause = 6 #, bottomOfStackCause = 7 #,
       presenceCause = 8 #, sequenceErrorCause = 9 #, wrongNumberOfParametersCause = 10 #,
       privilegedOperatorCause = 11 #, blockExitCause = 12 #, goToCause = 13 #, noneReferenceCause = 14 #,
       wrongClassCause = 15 #, unmatchedVirtualCause = 16 #, objectNotDetachedCause = 17 #,
       objectNotOperatingCause = 18 #, heapFullCause = 19 #, loopCause = 0 #, invalidAddressCause = 3 #,
       stackUnderflowCause = 4 #, unknownOperatorCause = 5 #, timerCause = 0 #, stackLimitCause = 1 #, ioCause = 20 #;

% What reports call the alarms.
define loopName = "loop" #, invalidAddressName = "invalid address" #, stackUnderflowName = "stack underflow" #,
       unknownOperatorName = "unknown operator" #;

% The bits of the operator class that can mean a fault, and a statement for each from bit 0 up.
define operatorFaultBits = [18:19] #,
       withEachFaultName(action) =
         action("memory protect");
         action("invalid operand");
         action("divide by zero");
         action("exponent overflow");
         action("exponent underflow");
         action("invalid index");
         action("integer overflow");
         action("bottom of stack");
         action("presence");
         action("sequence error");
         action("wrong number of parameters");
         action("privileged operator");
         action("block exit");
         action("go to");
         action("none reference");
         action("wrong class");
         action("unmatched virtual");
         action("object not detached");
         action("object not operating") #;

% The cells of an encapsulated machine's record.
define baseCell = 0 #, limitCell = 1 #, allowanceCell = 2 #, pendingCell = 3 #, answerCell = 4 #, systemCell = 5 #,
       dedicatedCell = 6 #, usedCell = 7 #, trapCell = 8 #, portCell = 9 #, valueCell = 10 #, microaddressCell = 11 #,
       alarmCell = 12 #, returnsCell = 13 #, registersCell = 30 #, highBitsCell = 82 #, savedD1Cell = 31 #,
       savedFCell = 74 #, savedPCell = 78 #, savedStartCell = 79 #, machineRecordWords = 134 #;

% Why it has trapped.
define preemptionTrap = 0 #, inputTrap = 1 #, outputTrap = 2 #, sleepTrap = 3 #, microstoreTrap = 4 #,
       doubleAlarmTrap = 5 #;

% The microword at which it is switched on.
define haltLoadVector = 4 #;
