(define (power n x)
  (if (= n 0)
      1
      (* x (power (- n 1) x))))
