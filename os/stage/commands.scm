;;; The commands of `b6700 stage`. docs/staging.md says in what order to read the files.
;;;
;;; The binary includes this file in a program that calls one command, and that defines two things:
;;; `arguments`, the user's program and configurations as data, and (text-of 'name), the definitions
;;; in one of these files as data.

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

(define (stage-specialise-times forms configuration)
  (show-binding-times (annotate (subject forms configuration '()) '() '())))

(define (stage-generate-times forms configuration staging)
  (show-binding-times (staged-pieces forms configuration staging 'entry)))

;;; These two take a plain call, and give several things for the binary to run and to time.

;; Gives the arguments of the call, and then programs whose entries all take them.
(define (stage-tower forms call height)
  (let* ((inputs (input-names call))
         (program (configured-program forms (cons (car call) inputs) inputs '())))
    (unless (all literal? (cdr call))
      (refuse call #f "every argument must be a constant, as in (fib 4)"))
    (cons (cdr call) (tower program height (title-of call)))))

;; Gives the annotated program, a list of its early inputs, and the annotated specialiser.
(define (stage-projections forms call)
  (let* ((inputs (input-names call))
         (early (keep (lambda (row) (literal? (cadr row))) (pair-up inputs (cdr call))))
         (staging (cons (cons 'generator (firsts early)) (difference inputs (firsts early)))))
    (list (staged-pieces forms (cons (car call) inputs) staging (title-of call))
          (map literal-value (seconds early))
          (annotated-specialiser))))

;; A name for each argument of the call.
(define (input-names call)
  (unless (and (long-enough? call 1) (all (lambda (e) (or (symbol? e) (literal? e))) call))
    (refuse call #f "this must be a call whose arguments are constants or variables"))
  (distinct-names (map (lambda (e) (if (symbol? e) e 'input)) (cdr call)) (list (car call))))
