;;; Specialising, and specialising the specialiser.
;;;
;;; (text-of 'name) gives the definitions in one of these files as data; `library` is that folder.

;; The pieces, with the name that the entry of each new program is to have.
(define (with-title title pieces)
  (let ((entry (car pieces)))
    (cons `(,(car entry) memo (,(car entry) ,title ,@(piece-statics entry)) ,@(cdddr entry))
          (cdr pieces))))

;; A generating extension can only stop at a limit, but we have the source, and can make the
;; variable that grows dynamic and begin again.
(define (specialise-program program title)
  (let again ((generalised '()))
    (set! too-deep-in '())
    (let* ((work (make-all-versions (with-title title (annotate program '() generalised)) '()))
           (runaway (work-runaway work))
           (culprits (if runaway
                         (cons (list (car runaway) (cadr runaway)) too-deep-in)
                         too-deep-in)))
      (cond ((all (lambda (culprit) (member culprit generalised)) culprits)
             (when (pair? too-deep-in) (stop-growth (caar too-deep-in) "nests too deeply" '()))
             (finish work))
            (else (again (append culprits generalised)))))))

;; There are no exceptions by which to leave a deep unfolding, so two of the library's functions
;; are replaced. Once one call has been too deep all are, and the rest of the work is soon done.
(define too-deep-in '())

(set! too-deep? (lambda (depth) (or (< depth 0) (pair? too-deep-in))))

(set! stop-unfolding
      (lambda (function names statics)
        (when (null? too-deep-in)
          (set! too-deep-in (cons (list function) (map (lambda (x) (list function x)) names))))
        (fault ''#f)))

(define (library-headers) (seconds (text-of 'library)))

;; A file of our own as the subject, under a new entry. The library stays outside, to be called.
(define (own-program entry file)
  (needed-definitions (expand-program (cons entry (text-of file)) (library-headers) '())))

;; The file, specialised to the constants in `body`. The binary prints the library in the place of
;; the `include`, comments and all, so that the program stands by itself.
(define (specialise-own file name parameters body)
  (append (specialise-program (own-program `(define (own-entry ,@parameters) ,body) file)
                              (fresh-name name (append (reserved-names) (firsts (library-headers)))))
          '((include "library.scm"))))

;; The forms, with a call of one new function in place of each copy of a large constant.
(define (sharing datum name forms)
  (define (share tree)
    (cond ((not (pair? tree)) tree)
          ((marked? 'quote tree) (if (eq? (cadr tree) datum) (list name) tree))
          (else (map share tree))))
  (if (mentions? forms name)
      (sharing datum (hyphenate name "1") forms)
      (let ((shared (map share forms)))
        (if (mentions? shared name) (append shared `((define (,name) ',datum))) forms))))

;; The second projection: the specialiser, specialised to a program. The inputs that were to be
;; static are dynamic here, and become the parameters of the generating extension.
(define (generating-extension forms configuration staging title)
  (let* ((pieces (staged-pieces forms configuration staging title))
         (early (distinct-names (piece-statics (car pieces)) '(specialise))))
    ;; Every static value is now a part of the program, so the versions must come to an end. But a
    ;; large program needs more of them than the usual limit allows.
    (set! version-limit (lambda () 1000000))
    ;; Past the depth limit the pieces become dynamic, and the generator has to carry them as data.
    (sharing pieces 'annotated-program
             (specialise-own 'specialiser (staging-name staging) early
                             `(specialise ',pieces (list ,@early))))))

(define (staged-pieces forms configuration staging title)
  (check-inputs staging (configuration-variables configuration))
  (let* ((program (configured-program forms configuration (staging-inputs staging) '()))
         (parameters (cadr (car program)))
         (late (list-tail parameters (length (staging-early staging)))))
    (with-title title (annotate program (difference parameters late) '()))))

(define (distinct-names names taken)
  (if (null? names)
      '()
      (let ((name (fresh-name (car names) taken)))
        (cons name (distinct-names (cdr names) (cons name taken))))))

;; The specialiser as its own subject, with the program static and that program's inputs dynamic.
(define (annotated-specialiser)
  (annotate (own-program '(define (generator program early) (specialise program early)) 'specialiser)
            '(program) '()))
