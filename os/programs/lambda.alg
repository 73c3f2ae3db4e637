comment A small functional language, read and evaluated on the machine. Type programs, each ended by a semicolon, as in
        `let rec fact n = if n = 0 then 1 else n * fact (n - 1) in fact 10`. machines/lambda.alg has the grammar;
begin
  include "machines/l.alg";
  include "machines/lambda.alg";
  lambda(nextcharacter(0))
end
