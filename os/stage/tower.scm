;;; A tower of interpreters, and its collapse.
;;;
;;; Each storey is a whole program: the interpreter, holding the storey below as a constant. To
;;; specialise a storey is to run the interpreter early, which gives the storey below again.

(define (storey-above program)
  (let ((inputs (distinct-names (cadr (car program)) '(run))))
    (configured-program (append (text-of 'interpreter) (text-of 'primitives) (text-of 'syntax))
                        `(run ',program (list ,@inputs)) inputs '())))

(define (as-definitions program)
  (map (lambda (f) `(define (,(car f) ,@(cadr f)) ,(sugar (caddr f)))) program))

;; Gives the program under 0, 1, ... `height` interpreters, and lastly the top storey collapsed.
(define (tower program height title)
  (let climb ((storeys (list program)))
    (if (<= (length storeys) height)
        (climb (cons (storey-above (car storeys)) storeys))
        (append (map as-definitions (reverse storeys))
                (list (collapse (car storeys) height title))))))

(define (collapse program height title)
  (let ((lower (specialise-program program title)))
    (if (= height 1) lower (collapse (expand-program lower '() '()) (- height 1) title))))
