;;; A generating extension that was written by hand. Given the coefficients of a polynomial, lowest
;;; first, it gives a program that computes it at x.

(define (polynomial-generator coefficients)
  `((define (polynomial x) ,(horner coefficients))))

(define (horner coefficients)
  (if (null? coefficients)
      0
      `(+ ',(car coefficients) (* x ,(horner (cdr coefficients))))))
