;;; Reads a formula in x, such as (add 1 (square x)), and prints its value when x is 3.

(define (value formula x)
  (cond ((number? formula) formula)
        ((symbol? formula) x)
        ((eq? (car formula) 'add) (+ (value (cadr formula) x) (value (caddr formula) x)))
        (else (let ((y (value (cadr formula) x))) (* y y)))))

(write (value (read) 3))
