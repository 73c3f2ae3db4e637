;;; The interpreter Int of figure 1. It runs a program that is one definition, whose body is
;;; arithmetic and `if`. Each part of the program is used once, so the composer can remove it all.

(define (run-formula program inputs)
  (calculate (caddr (car program)) (cdr (cadr (car program))) inputs))

(define (calculate e names inputs)
  (cond ((not (pair? e)) (if (symbol? e) (input-named e names inputs) e))
        ((eq? (car e) 'quote) (cadr e))
        ((eq? (car e) 'if)
         (if (calculate (cadr e) names inputs)
             (calculate (caddr e) names inputs)
             (calculate (cadddr e) names inputs)))
        ((and (pair? (cddr e)) (null? (cdddr e)))
         (let ((a (calculate (cadr e) names inputs))
               (b (calculate (caddr e) names inputs)))
           (case (car e)
             ((+) (+ a b))
             ((-) (- a b))
             ((*) (* a b))
             ((quotient) (quotient a b))
             ((remainder) (remainder a b))
             ((=) (= a b))
             ((<) (< a b))
             (else (error "this interpreter does not know the operator" (car e))))))
        (else (error "this interpreter wants two operands in" e))))

(define (input-named name names inputs)
  (if (eq? name (car names)) (car inputs) (input-named name (cdr names) (cdr inputs))))
