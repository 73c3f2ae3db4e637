;;; The specialiser's bookkeeping, and its two limits.
;;;
;;; A function of the new program is a *version* of a piece of the old one, made for particular
;;; static values. Its *key* is (label value ...), and a label is (piece function parameter ...).
;;; Code asks for a version by putting the key where an operator would stand. Each key gets one
;;; number and one definition, however often it is asked for, and that is how loops close.

(define (version-limit) 500)

;; `pending` lists (number . key) for the versions still to make. `table` lists, for each piece,
;; (values . number) for every version asked for. `runaway` is #f until a piece passes the limit.
(define (make-work pending table count made runaway) (list pending table count made runaway))
(define (work-pending work) (car work))
(define (work-table work) (cadr work))
(define (work-count work) (caddr work))
(define (work-made work) (cadddr work))
(define (work-runaway work) (cadddr (cdr work)))

(define (start key) (request (list key) (make-work '() '() 0 '() #f)))
(define (finished? work) (or (null? (work-pending work)) (work-runaway work)))

(define (wanted-key work) (cdar (work-pending work)))
(define (wanted? work label) (eq? (caar (wanted-key work)) (car label)))

(define (wanted-value work name)
  (let ((key (wanted-key work)))
    (cadr (assq name (pair-up (cddr (car key)) (cdr key))))))

;; Records the wanted version, given as (parameters body), and requests those that it calls.
(define (add-version work version)
  (let* ((number (caar (work-pending work)))
         (name (version-name (cadr (car (wanted-key work))) (cdr (wanted-key work))))
         (next (request (calls-in (cdr version) '())
                        (make-work (cdr (work-pending work)) (work-table work) (work-count work)
                                   '() #f)))
         (body (number-calls (cadr version) (work-table next))))
    (make-work (work-pending next) (work-table next) (work-count next)
               (cons (list number name (car version) body) (work-made work))
               (work-runaway next))))

;; A static symbol is usually the name of something, and so tells the versions apart.
(define (version-name function statics)
  (if (and (pair? statics) (symbol? (car statics)))
      (hyphenate function (symbol->string (car statics)))
      function))

(define (versions-of key table)
  (let ((row (assq (caar key) table)))
    (if row (cdr row) '())))

(define (request keys work)
  (if (null? keys)
      work
      (let* ((key (car keys))
             (others (versions-of key (work-table work)))
             (number (work-count work)))
        (request (cdr keys)
                 (if (assoc (cdr key) others)
                     work
                     (make-work (cons (cons number key) (work-pending work))
                                (with-row (cons (caar key) (cons (cons (cdr key) number) others))
                                          (work-table work))
                                (+ number 1)
                                (work-made work)
                                (or (work-runaway work)
                                    (and (>= (length others) (version-limit))
                                         (cons (cadr (car key))
                                               (growing (cddr (car key)) (cdr key)
                                                        (firsts others)))))))))))

(define (with-row row table)
  (cond ((null? table) (list row))
        ((eqv? (caar table) (car row)) (cons row (cdr table)))
        (else (cons (car table) (with-row row (cdr table))))))

(define (number-calls e table)
  (let ((parts (number-calls-in-each (subexpressions e) table)))
    (if (and (pair? e) (pair? (car e)))
        (cons (cdr (assoc (cdar e) (versions-of (car e) table))) parts)
        (with-subexpressions e parts))))

(define (number-calls-in-each es table)
  (if (null? es) '() (cons (number-calls (car es) table) (number-calls-in-each (cdr es) table))))

;; The parameter to blame, with its value: the one whose newest value has been seen least often.
(define (growing names newest earlier)
  (cdr (rarest names newest earlier (list (+ (length earlier) 1)))))

(define (rarest names newest earlier best)
  (if (null? names)
      best
      (let ((times (times-first (car newest) earlier)))
        (rarest (cdr names) (cdr newest) (rests earlier)
                (if (< times (car best)) (list times (car names) (car newest)) best)))))

(define (times-first value lists)
  (if (null? lists) 0 (+ (if (equal? value (caar lists)) 1 0) (times-first value (cdr lists)))))

(define (rests lists) (if (null? lists) '() (cons (cdar lists) (rests (cdr lists)))))

(define (finish work)
  (let ((runaway (work-runaway work)))
    (if runaway
        (stop-growth (car runaway) "passes the limit of 500 versions" (list (cdr runaway)))
        (tidy (reverse (work-made work))))))

;; Calls that are unfolded or evaluated count down from a limit, each by the stack that it needs.
(define (depth-limit) 100000)
(define (deeper depth cost) (- depth cost))
(define (too-deep? depth) (< depth 0))

(define (stop-unfolding function names statics)
  (stop-growth function "passes the depth limit of 100,000" (pair-up names statics)))

(define (stop-growth function complaint arguments)
  (error (string-append "`" (symbol->string function) "` " complaint (describe-growth arguments))))

(define (describe-growth arguments)
  (if (null? arguments)
      ""
      (let ((value (cadr (car arguments))))
        (string-append "; its argument `" (symbol->string (caar arguments)) "` "
                       (if (number? value)
                           (string-append "has reached " (number->string value))
                           "keeps changing")
                       (describe-growth (cdr arguments))))))
