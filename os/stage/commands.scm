;;; The commands of `b6700 stage`. docs/staging.md says in what order to read the files.
;;;
;;; Each takes a program as a list of definitions, and gives another. The binary adds a last line
;;; that calls one, and a definition of `text-of`, by which these files can see their own text.

(include "library.scm")
(include "common.scm")
(include "expand.scm")
(include "configurations.scm")
(include "binding-times.scm")
(include "growth.scm")
(include "show-times.scm")
(include "specialiser.scm")
(include "projections.scm")
(include "composer.scm")
(include "composition.scm")
(include "degenerate.scm")
(include "templates.scm")
(include "regenerator.scm")
(include "tower.scm")
(include "print.scm")

(define (subject forms configuration avoided)
  (configured-program forms configuration (configuration-variables configuration) avoided))

(define (stage-specialise forms configuration)
  (specialise-program (subject forms configuration '()) (title-of configuration)))

(define (stage-compose forms configuration)
  (compose-program (subject forms configuration (firsts list-functions)) (title-of configuration)))

(define (stage-generate forms configuration staging)
  (generating-extension forms configuration staging (title-of configuration)))

(define (stage-regenerate forms old new) (regenerate forms old new #f))
(define (stage-regenerate-by-wrapping forms old new) (regenerate forms old new #t))

(define (stage-specialise-times forms configuration)
  (show-binding-times (annotate (subject forms configuration '()) '() '())))

(define (stage-generate-times forms configuration staging)
  (show-binding-times (staged-pieces forms configuration staging 'entry)))
