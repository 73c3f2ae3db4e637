;;; Programs to specialise, and to make generating extensions of.

(define (power n x) (if (= n 0) 1 (* x (power (- n 1) x))))

(define (two-powers a b c d) (+ (power a b) (power c d)))

(define (fib n) (if (< n 2) n (+ (fib (- n 1)) (fib (- n 2)))))
