;;; From a block of steps to a nested expression.
;;;
;;; A step whose result is used once goes where it is used, if that keeps the order of the steps.
;;; Any other gets a `let`. We go backwards to count the uses, and then forwards with a stack of
;;; the steps that wait for their user, as one would to read the code of a stack machine.

;; Gives (expression . numbers), with the variables that it uses from outside the block.
(define (close-block block)
  (let ((block (build (block-value block) block)))
    (count-uses (block-steps block) (note-uses (list (block-value block)) '()) '()
                (block-value block))))

(define (step-code step) (caddr step))
(define (step-operands step)
  (let ((code (step-code step)))
    (if (eq? (car code) 'if) (list (cadr code)) (cdr code))))

;; A use inside a branch counts as two, because a step must not move to where it might be skipped.
(define (count-uses steps uses counted result)
  (if (null? steps)
      (cons (nest-steps counted '() '() result) uses)
      (let* ((step (car steps))
             (once (and (memv (car step) uses) (not (repeated? (car step) uses))))
             (others (note-uses (cdddr step) (note-uses (cdddr step) (forget (car step) uses)))))
        (count-uses (cdr steps) (note-uses (step-operands step) others)
                    (cons (cons once step) counted) result))))

;; Two uses are as good as many, so the list stays short.
(define (note-uses operands uses)
  (cond ((null? operands) uses)
        ((and (number? (car operands)) (not (repeated? (car operands) uses)))
         (note-uses (cdr operands) (cons (car operands) uses)))
        (else (note-uses (cdr operands) uses))))

(define (forget number uses)
  (cond ((not (memv number uses)) uses)
        ((= number (car uses)) (forget number (cdr uses)))
        (else (cons (car uses) (forget number (cdr uses))))))

;; Building a pair cannot fault, so those steps wait in `pairs` and need not keep their turn.
(define (nest-steps counted stack pairs result)
  (cond ((null? counted)
         (let ((taken (take-operands (list result) stack pairs)))
           (bind-steps (cdr taken) (caar taken))))
        ((and (caar counted) (eq? (car (step-code (cdar counted))) 'cons))
         (nest-steps (cdr counted) stack (cons (cdar counted) pairs) result))
        (else
         (let* ((step (cdar counted))
                (old (step-code step))
                (taken (take-operands (step-operands step) stack pairs))
                (code (cons (car old) (append (car taken) (if (eq? (car old) 'if) (cddr old) '()))))
                (stack (cons (list (car step) (cadr step) code) (cdr taken))))
           (if (caar counted)
               (nest-steps (cdr counted) stack '() result)
               (bind-steps stack (nest-steps (cdr counted) '() (if (eq? (car old) 'cons) pairs '())
                                             result)))))))

;; Gives (expressions . stack). The last operand was computed last, so it is looked for first.
(define (take-operands operands stack pairs)
  (if (null? operands)
      (cons '() stack)
      (let* ((later (take-operands (cdr operands) stack pairs))
             (stack (cdr later))
             (operand (car operands))
             (pair (and (number? operand) (assv operand pairs))))
        (cond (pair (let ((parts (take-operands (step-operands pair) stack pairs)))
                      (cons (cons (cons 'cons (car parts)) (car later)) (cdr parts))))
              ((and (pair? stack) (eqv? operand (caar stack)))
               (cons (cons (step-code (car stack)) (car later)) (cdr stack)))
              (else (cons (cons operand (car later)) stack))))))

(define (bind-steps stack body)
  (if (null? stack)
      body
      (let ((step (car stack)))
        (bind-steps (cdr stack)
                    (list 'let (list (list (list (car step) (cadr step)) (step-code step))) body)))))
