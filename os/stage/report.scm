;;; How a command tells the binary that it has failed. It prints a word and a line of numbers, and
;;; then a message. The numbers lead from `arguments` to the form that is at fault, each choosing an
;;; item of a list, so that the binary can show the line on which it was written.

(define (refuse form definition message)
  (report 'refused (or (and (symbol? form) (place-of-name form definition))
                       (and (pair? form) (place-of form arguments))
                       (place-of definition arguments)
                       (place-of form arguments)
                       '())
          message))

;; The library calls `error` when it reaches a limit. In a generating extension that is Scheme's own.
(define (error message . irritants) (report 'stopped '() message))

(define (report outcome place message)
  (for-each (lambda (item) (display item) (display " ")) (cons outcome place))
  (newline)
  (display message)
  (exit 0))

(define (place-of form tree) (and form (place-among form tree 0)))

(define (place-among form items index)
  (and (pair? items)
       (let ((inside (if (eq? (car items) form) '() (place-of form (car items)))))
         (if inside (cons index inside) (place-among form (cdr items) (+ index 1))))))

;; A name has no identity of its own, so we take its first use in the body of the definition.
(define (place-of-name name definition)
  (let ((outer (place-of definition arguments))
        (inner (and definition (place-among name (cddr definition) 2))))
    (and outer inner (append outer inner))))
