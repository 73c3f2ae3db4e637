;;; Reads a formula in x, made with add, sub and square. Prints a Scheme expression that computes it.

(define (combine sign operation left right)
  (if (and (number? left) (number? right))
      (operation left right)
      (list sign left right)))

(define (code formula)
  (cond ((number? formula) formula)
        ((symbol? formula) 'x)
        ((eq? (car formula) 'add) (combine '+ + (code (cadr formula)) (code (caddr formula))))
        ((eq? (car formula) 'sub) (combine '- - (code (cadr formula)) (code (caddr formula))))
        ((eq? (car formula) 'square)
         (let ((operand (code (cadr formula))))
           (if (number? operand)
               (* operand operand)
               (list 'let (list (list 'y operand)) '(* y y)))))))

(write (code (read)))
