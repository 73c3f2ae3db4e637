(define (value formula x)
  (cond ((number? formula) formula)
        ((symbol? formula) x)
        ((eq? (car formula) 'add) (+ (value (cadr formula) x) (value (caddr formula) x)))
        ((eq? (car formula) 'mul) (* (value (cadr formula) x) (value (caddr formula) x)))))

(define (direct x) (+ 1 (* x x)))

(write (value '(add 1 (mul x x)) 3))
(newline)
(write (direct 3))
