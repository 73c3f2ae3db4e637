;;; An interpreter for a machine with two registers, a and b. A program is a list of instructions,
;;; and its result is what is left in b. This one adds twice a to b:
;;;
;;;   ((if-a-is-zero 4) (add-a -1) (add-b 2) (jump 0))

(define (run program a b) (step program program a b))

(define (step code program a b)
  (if (null? code)
      b
      (let ((operand (cadr (car code))))
        (case (caar code)
          ((add-a) (step (cdr code) program (+ a operand) b))
          ((add-b) (step (cdr code) program a (+ b operand)))
          ((jump) (step (list-tail program operand) program a b))
          ((if-a-is-zero) (if (= a 0)
                              (step (list-tail program operand) program a b)
                              (step (cdr code) program a b)))
          (else (error "no such instruction:" (car code)))))))
