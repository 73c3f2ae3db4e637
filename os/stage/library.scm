;;; The library: what a generating extension needs in order to run. Each has a copy. The regenerator
;;; knows the work of `generate` by it, and falls back on an interpreter if the copy is changed.

(include "library/syntax.scm")
(include "library/primitives.scm")
(include "library/versions.scm")
(include "library/tidy.scm")
(include "library/shapes.scm")
(include "library/simplify.scm")
(include "library/nest.scm")
(include "library/sugar.scm")
