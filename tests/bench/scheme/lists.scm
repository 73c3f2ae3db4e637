;; Pairs, closures and calls in tail position: a list is built, mapped and summed. Reads the number of rounds.
(define (count-down n numbers)
  (if (= n 0) numbers (count-down (- n 1) (cons n numbers))))

(define (transform f numbers)
  (if (null? numbers) '() (cons (f (car numbers)) (transform f (cdr numbers)))))

(define (sum numbers total)
  (if (null? numbers) total (sum (cdr numbers) (+ total (car numbers)))))

(define (round-of factor)
  (sum (transform (lambda (n) (* factor n)) (count-down 1000 '())) 0))

(do ((rounds (* 10 (read)) (- rounds 1))
     (result 0 (round-of 3)))
    ((= rounds 0) (display result)))
