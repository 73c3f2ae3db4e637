(define (power-code n)
  (if (= n 0)
      1
      (list '* 'x (power-code (- n 1)))))

(write (power-code 3))
