(include "parts/check.scm")

(define (adder a) (lambda (b) (lambda (c) (+ a b c))))
(check (((adder 1) 20) 300) 321)

;; Closures of one call share its variables, and those of another do not.
(define (counter)
  (let ((count 0))
    (cons (lambda () (set! count (+ count 1))) (lambda () count))))
(define one (counter))
(define other (counter))
((car one))
((car one))
((car other))
(check (list ((cdr one)) ((cdr other))) '(2 1))

;; Each time round a loop has its own variables, and so has each call of a procedure by itself.
(define (thunks n made) (if (= n 0) made (thunks (- n 1) (cons (lambda () n) made))))
(check (map (lambda (f) (f)) (thunks 3 '())) '(1 2 3))
(check (map (lambda (f) (f))
            (let next ((i 0) (made '()))
              (if (= i 3) made (let ((square (* i i))) (next (+ i 1) (cons (lambda () square) made))))))
       '(4 1 0))

;; A parameter that is assigned after a closure has taken it.
(define (late x) (let ((get (lambda () x))) (set! x (* x 2)) (get)))
(check (late 21) 42)

;; Inner procedures that reach outer variables only through one another.
(define (outer base)
  (define (first n) (second (+ n 1)))
  (define (second n) (if (> n 100000) (third n) (first n)))
  (define (third n) (+ n base))
  (lambda (start) (first start)))
(check ((outer 5) 0) 100006)

(define (itself)
  (define (me) me)
  me)
(check (let ((f (itself))) (eq? f (f))) #t)
(check (list (eq? car car) (eq? adder adder) (procedure? car) (procedure? 'car)) '(#t #t #t #f))

(define (gather first . rest) (lambda more (append (list first) rest more)))
(check ((gather 1 2 3) 4 5) '(1 2 3 4 5))

(define (changing) 'old)
(define (calls-changing) (changing))
(set! changing (lambda () 'new))
(check (calls-changing) 'new)

;; A call in tail position uses no stack, whatever it calls and however many arguments it passes.
(define (fewer a b c d n) (if (= n 0) (list a b c d) (more (- n 1))))
(define (more n) (apply fewer 1 2 3 (list 4 n)))
(check (more 100000) '(1 2 3 4))
(define (factorial n k) (if (= n 0) (k 1) (factorial (- n 1) (lambda (v) (k (remainder (* n v) 1000003))))))
(check (factorial 20000 (lambda (v) v)) (do ((n 1 (+ n 1)) (v 1 (remainder (* n v) 1000003))) ((> n 20000) v)))

(define (depth n) (if (= n 0) 0 (+ 1 (depth (- n 1)))))
(check (depth 15000) 15000)
(passed)
