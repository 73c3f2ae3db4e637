;;; Reads a formula in x, made with add, sub and square. Prints a Scheme expression that computes it.

(define (code formula)
  (cond ((number? formula) formula)
        ((symbol? formula) 'x)
        ;; Add clauses for add, sub and square here.
        (else 0)))

(write (code (read)))
