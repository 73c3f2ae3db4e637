;;; Reads a formula in x, such as (add 1 (square x)), and prints a Scheme expression for it.

(define (code formula)
  (cond ((number? formula) formula)
        ((symbol? formula) 'x)
        ((eq? (car formula) 'add) `(+ ,(code (cadr formula)) ,(code (caddr formula))))
        (else `(let ((y ,(code (cadr formula)))) (* y y)))))

(write (code (read)))
