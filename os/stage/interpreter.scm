;;; An interpreter for the core language, written in the subset, so that it can run itself.
;;; A program is a list of (name parameters body). The primitives are in library/primitives.scm.

(define (run program inputs) (interpret (caddr (car program)) (cadr (car program)) inputs program))

;; The names of the variables are kept apart from their values, so that they can be static.
(define (interpret e names store program)
  (cond ((symbol? e) (fetch e names store))
        ((eq? (car e) 'quote) (cadr e))
        ((eq? (car e) 'if)
         (if (interpret (cadr e) names store program)
             (interpret (caddr e) names store program)
             (interpret (cadddr e) names store program)))
        ((eq? (car e) 'let)
         (interpret (caddr e) (append (firsts (cadr e)) names)
                    (interpret-onto (seconds (cadr e)) store names store program)
                    program))
        (else (interpret-call (assq (car e) program) e names store program))))

(define (interpret-call f e names store program)
  (cond (f (interpret (caddr f) (cadr f) (interpret-onto (cdr e) '() names store program) program))
        ((eq? (car e) 'error)
         (signal (length (cddr e)) (interpret-onto (cdr e) '() names store program)))
        ((null? (cddr e)) (apply-unary (car e) (interpret (cadr e) names store program)))
        (else (apply-binary (car e)
                            (interpret (cadr e) names store program)
                            (interpret (caddr e) names store program)))))

(define (interpret-onto es tail names store program)
  (if (null? es)
      tail
      (cons (interpret (car es) names store program)
            (interpret-onto (cdr es) tail names store program))))

(define (fetch name names store)
  (if (eq? name (car names)) (car store) (fetch name (cdr names) (cdr store))))

;; The subset has no `apply`, so more than two irritants are shown as one list.
(define (signal irritants operands)
  (cond ((= irritants 0) (error (car operands)))
        ((= irritants 1) (error (car operands) (cadr operands)))
        ((= irritants 2) (error (car operands) (cadr operands) (caddr operands)))
        (else (error (car operands) (cdr operands)))))
