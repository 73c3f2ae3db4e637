begin
  comment A guest machine whose interpreter is microcode;
  include "machines/x.alg";
  include "guest.inc";
  x := xonhost; measure
end
