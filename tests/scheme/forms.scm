(import (scheme base) (scheme write))
(include "parts/check.scm")

;; Binding
(check (let ((x 1) (y 2)) (let ((x y) (y x)) (list x y))) '(2 1))
(check (let* ((x 1) (x (+ x 1)) (y (* x 10))) (list x y)) '(2 20))
(check (let () 5) 5)
(check (letrec ((even? (lambda (n) (if (= n 0) 'even (odd? (- n 1)))))
                (odd? (lambda (n) (if (= n 0) 'odd (even? (- n 1))))))
         (even? 100001))
       'odd)
(check (letrec* ((a 1) (b (+ a 1))) b) 2)
(check (let ((if list)) (if 1 2 3)) '(1 2 3))
(check (let ((car cdr)) (car '(1 2))) '(2))
(check (+ 1 (let ((x 2)) (define y 3) (begin (define z 4)) (* x y z)) 5) 30)

;; Rest parameters
(define (rest-only . all) all)
(define (two-and-rest a b . more) (list a b more))
(check (rest-only) '())
(check (two-and-rest 1 2) '(1 2 ()))
(check (two-and-rest 1 2 3 4) '(1 2 (3 4)))
(check ((lambda all all) 1 2) '(1 2))
(check (apply two-and-rest 1 2 3 '(4 5)) '(1 2 (3 4 5)))
(check (apply + (iota 10000)) 49995000)

;; Choices
(check (cond ((assq 'b '((a . 1) (b . 2))) => cdr) (else 0)) 2)
(check (cond (#f 1) ((memq 'c '(c d))) (else 0)) '(c d))
(check (cond ((memq 'z '(c)) => car) ((= 1 2)) (else 'none)) 'none)
(check (map (lambda (x) (case x ((1 2) 'small) ((a #\b) 'atom) ((()) 'empty) (() 'never) (else => list))) '(2 a #\b () 2.0))
       '(small atom atom empty (2.0)))
(check (list (and) (or) (and 1 2) (and 1 #f 3) (or #f 2 3) (or (= 1 1) 2) (or #f #f)) '(#t #f 2 #f 2 #t #f))
(check (list (not (and 1 #f)) (not (or 1 #f)) (not (not 5)) (if (not (and 1 (or #f 2))) 'a 'b)) '(#t #f #t b))
(check (list (when (= 1 1) 1 2) (unless (= 1 2) 3 4)) '(2 4))
(check (or (and #f 1) (or #f (or (cdr '(1 . #f)) 7))) 7)

;; Loops
(check (do ((i 0 (+ i 1)) (fixed 'same) (sum 0 (+ sum i))) ((= i 5) (list fixed sum))) '(same 10))
(check (let swap ((a 1) (b 2) (n 3)) (if (= n 0) (list a b) (swap b a (- n 1)))) '(2 1))
(check (list 'before (let up ((i 0)) (if (< i 3) (up (+ i 1)) i)) 'after) '(before 3 after))
(check (let build ((n 3)) (if (= n 0) '() (cons n (build (- n 1))))) '(3 2 1))
(check (let rows ((i 0) (pairs '()))
         (if (= i 2)
             pairs
             (let columns ((j 0) (pairs pairs))
               (if (= j 2) (rows (+ i 1) pairs) (columns (+ j 1) (cons (list i j) pairs))))))
       '((1 1) (1 0) (0 1) (0 0)))
(check (let count ((n 0) (m 5)) (if (= n 2) m (count (+ n 1) (begin (set! m (+ m 1)) m)))) 7)

;; Quasiquotation
(define x 5)
(check `(a ,x ,@(list 1 2) b c . ,x) '(a 5 1 2 b c . 5))
(check `#(1 ,x ,@'(2 3)) '#(1 5 2 3))
(check `(1 `(2 ,(3 ,x ,@'(6)))) '(1 `(2 ,(3 5 6))))
(check `(,@'() . end) 'end)
(check (let ((list 1) (append 2) (cons 3)) `(,list ,append ,cons 4 5 6)) '(1 2 3 4 5 6))

;; A program's definitions do not change the library's.
(define (reverse items) 'mine)
(check (list (reverse '(1)) (fold-right cons '() '(1 2))) '(mine (1 2)))
(define again 1)
(define again (+ again 1))
(check again 2)
(passed)
