;;; A tower of interpreters, and its collapse.
;;;
;;; Each storey is a whole program: the interpreter, holding the storey below as a constant. To
;;; specialise a storey is to run the interpreter early, which gives the storey below again.

(define (interpreter-forms) (needed-forms (append (text-of 'interpreter) (text-of 'library)) '(run)))

(define (storey-above program)
  (let ((inputs (distinct-names (cadr (car program)) '(run))))
    (configured-program (interpreter-forms)
                        `(run ',program (list ,@inputs)) inputs '())))

;; Gives the program under 1, 2, ... `height` interpreters, and lastly the top storey collapsed.
(define (tower program height title)
  (let climb ((storeys (list program)))
    (if (<= (length storeys) height)
        (climb (cons (storey-above (car storeys)) storeys))
        (append (map as-definitions (cdr (reverse storeys)))
                (list (collapse (car storeys) height title))))))

(define (collapse program height title)
  (let ((lower (specialise-program program title)))
    (if (= height 1) lower (collapse (expand-program lower '() '()) (- height 1) title))))
