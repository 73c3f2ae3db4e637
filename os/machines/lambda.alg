% A small functional language. Its evaluator is code of the L machine, so include l.alg too.
%
%     term     = "fun" names "->" term  |  "let" ["rec"] name [names] "=" term "in" term
%              | "if" term "then" term "else" term  |  sum [("=" | "<") sum]
%     sum      = product {("+" | "-") product}
%     product  = applied {("*" | "/") applied}
%     applied  = atom {atom}
%     atom     = number | name | "(" term ")"
%
% Names do not survive reading. A variable becomes its de Bruijn index: the number of binders between its use and its
% own. So an environment is just a list of values, and a function value is its body with such a list.

% The kinds of term. A number is its own value, and a function value has the kind of its term.
define numberterm = 1 #, variableterm = 2 #, functionterm = 3 #, recursiveterm = 4 #, applicationterm = 5 #,
       operationterm = 6 #, choiceterm = 7 #;

% The kinds of continuation: what is to be done with the value that is being found.
define finishing = 1 #, findingargument = 2 #, applying = 3 #, findingright = 4 #, operating = 5 #, choosing = 6 #;

comment Evaluate a closed term. Its continuation is a list too, so recursion takes heap and not stack;
closure procedure evaluate(term, mistyped, undefined); value term; closure term; label mistyped, undefined; on l;
begin
  closure environment, result, next, a, b, c;
  integer kind, n, left, operation;
  switch evaluating := number, variable, function, function, application, operator, choice;
  switch continuing := finish, argument, apply, right, operate, choose;

  integer procedure arithmetic(x, y); value x, y; integer x, y;
    case operation of
    begin
      arithmetic := x + y;
      arithmetic := x - y;
      arithmetic := x * y;
      if y = 0 then go to undefined else arithmetic := x div y;
      arithmetic := if x = y then 1 else 0;
      arithmetic := if x < y then 1 else 0
    end arithmetic;

  make(next, finishing, 0, nil, nil, nil);
descend:
  split(term, kind, n, a, b, c); select(kind, evaluating);
number:
  copy(result, term); jump(ascend);
variable:
  copy(b, environment);
outward:
  split(b, kind, left, result, b, c); count(n, outward); jump(ascend);
function:
  make(result, kind, 0, a, environment, nil); jump(ascend);
application:
  make(next, findingargument, 0, b, environment, next); copy(term, a); jump(descend);
operator:
  make(next, findingright, n, b, environment, next); copy(term, a); jump(descend);
choice:
  make(next, choosing, 0, term, environment, next); copy(term, a); jump(descend);

ascend:
  split(next, kind, operation, term, environment, next); select(kind, continuing);
argument:
  make(next, applying, 0, result, nil, next); jump(descend);
apply:
  copy(a, term); split(a, kind, n, term, environment, c);
  equal(kind, numberterm, mistyped); equal(kind, functionterm, bind);
  make(environment, 0, 0, a, environment, nil);                     % a recursive function finds itself at index 1
bind:
  make(environment, 0, 0, result, environment, nil); jump(descend);
right:
  make(next, operating, operation, result, nil, next); jump(descend);
operate:
  split(term, kind, left, a, b, c); equal(kind, numberterm, leftsound); jump(mistyped);
leftsound:
  split(result, kind, n, a, b, c); equal(kind, numberterm, bothsound); jump(mistyped);
bothsound:
  compute(left, arithmetic, n); make(result, numberterm, left, nil, nil, nil); jump(ascend);
choose:
  split(result, kind, n, a, b, c); equal(kind, numberterm, decided); jump(mistyped);
decided:
  split(term, kind, left, a, term, c); equal(n, 0, otherwise); jump(descend);
otherwise:
  copy(term, c); jump(descend);
finish:
  copy(evaluate, result)
end evaluate;

include "lambda-reader.alg";
