;;; Reads a formula in x, such as (sub 10 (square x)), and then a value for x. Prints the formula's value.

(define (value formula x)
  (cond ((number? formula) formula)
        ((symbol? formula) x)
        ((eq? (car formula) 'add) (+ (value (cadr formula) x) (value (caddr formula) x)))
        ((eq? (car formula) 'sub) (- (value (cadr formula) x) (value (caddr formula) x)))
        ((eq? (car formula) 'square) (* x x))))

(define formula (read))
(write (value formula (read)))
