;;; What a generating extension needs in order to run. `b6700 stage` copies these files into each.

(include "library/syntax.scm")
(include "library/primitives.scm")
(include "library/versions.scm")
(include "library/tidy.scm")
(include "library/shapes.scm")
(include "library/simplify.scm")
(include "library/nest.scm")
(include "library/sugar.scm")
