;;; What the programs in this folder include. Each says "passed" last, and ends with a fault if a check fails.

(define (check got wanted)
  (unless (equal? got wanted)
    (error "The first should be the second:" got wanted)))

(define (check-near got wanted)
  (unless (and (inexact? got) (<= (abs (- got wanted)) (* 1e-10 (max 1 (abs wanted)))))
    (error "The first should be a real near the second:" got wanted)))

(define (passed) (display "passed") (newline))
