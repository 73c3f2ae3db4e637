;;; Reads a formula in x, made with add, sub and square. Prints a Scheme expression that computes it.

(define (code formula)
  (cond ((number? formula) formula)
        ((symbol? formula) 'x)
        ((eq? (car formula) 'add) (list '+ (code (cadr formula)) (code (caddr formula))))
        ((eq? (car formula) 'sub) (list '- (code (cadr formula)) (code (caddr formula))))
        ((eq? (car formula) 'square) (list '* (code (cadr formula)) (code (cadr formula))))))

(write (code (read)))
