% Resume, built on the operators that attach and detach an object.
%
% The objects of the classes that one block declares make a system. At any time either that block's own statements are
% running, or one of the objects has been resumed in their place. So the first resume in a system attaches its object
% and stays under it. A later one, from inside that object, detaches it and tells the first which to attach next.

procedure resumeobject(object); value object; word object;
begin
  word current, successor;
  CLAS(object);                                 % which faults if it is none
  current := resumedBeside(object);
  if RTAG(current) = operandTag then
  begin
    comment An object that detaches or ends gives itself as its result;
    for successor := attach(object) while not SAME(successor, object) do object := successor
  end
  else if not SAME(current, object) then
  begin
    comment The fault must be found while the stack still shows whose it is;
    if not isDetached(object) then ATCH(object);
    DTCH(current, object)
  end
end resumeobject;

define isDetached(object) = (LDAT(object, 2).isObjectBits = 0 and RTAG(LDAT(object, 2)) = softwareTag) #;

comment This is a procedure of its own, so that an activation which returns into it is known to have been resumed;
word procedure attach(object); value object; word object;
  attach := ATCH(object);

comment The object that has been resumed in the same system as this one, or none;
control word procedure resumedBeside(object); value object; word object;
begin
  integer frame, system, segment; word found;
  system := environment(LDAT(object, 0));
  segment := segmentOf(LODT(name(attach)));
  frame := ownFrame;
  while df(LODT(frame)) != 0 do
  begin
    if segmentOf(LODT(frame + 1)) = segment and isActivation(frame) and enteredBit(LODT(frame)) = 1 then
    begin
      environment(found) := environment(LODT(frame)); found.isObjectBits := 1;
      if environment(LODT(found.recordBits)) = system then
      begin
        resumedBeside := STAG(found, softwareTag);
        go to done
      end
    end;
    frame := frame - df(LODT(frame))
  end;
done:
end resumedBeside;
