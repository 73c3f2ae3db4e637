;;; Producers and consumers of lists, to compose.

(define (upto a b) (if (> a b) '() (cons a (upto (+ a 1) b))))

(define (squares items)
  (if (null? items)
      '()
      (cons (* (car items) (car items)) (squares (cdr items)))))

(define (sum items) (if (null? items) 0 (+ (car items) (sum (cdr items)))))
