begin
  comment A guest machine whose interpreter is written in ALGOL;
  include "machines/x.alg";
  include "guest.inc";
  x := xinalgol; measure
end
