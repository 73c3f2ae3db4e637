;;; Removing needless variables and pairs.
;;;
;;; We run each body on symbolic values. A value is a constant, the number of a variable, or
;;; (cons number value value) for a pair that has not been built. Any operation that cannot be done
;;; now becomes a *step*, which puts its result in a new variable. Only values are ever copied or
;;; discarded, so no computation that may fault is repeated, dropped or moved past another.
;;; nest.scm turns the steps back into an expression.

;; A block is the straight-line code so far, newest step first. It also carries the latest value,
;; the next free number, and the numbers of the pairs that have been built.
(define (make-block value next built steps) (cons value (cons next (cons built steps))))
(define (block-value block) (car block))
(define (block-next block) (cadr block))
(define (block-built block) (caddr block))
(define (block-steps block) (cdddr block))
(define (with-value value block) (cons value (cdr block)))

;; A step is (number name code . numbers), the last being the variables that its branches use.
(define (add-step code inner-uses block)
  (let ((number (block-next block)))
    (make-block number (+ number 1) (block-built block)
                (cons (cons number (cons 'value (cons code inner-uses))) (block-steps block)))))

(define (add-pair a b block)
  (let ((number (block-next block)))
    (cons (list 'cons number a b) (cons (+ number 1) (cddr block)))))

;; Only the functions that are still called are kept.
(define (simplify-functions wanted program shapes done)
  (cond ((null? wanted) (reverse done))
        ((assv (car wanted) done) (simplify-functions (cdr wanted) program shapes done))
        (else (let ((f (simplify-function (assv (car wanted) program) shapes)))
                (simplify-functions (calls-in (list (function-body f)) (cdr wanted))
                                    program shapes (cons f done))))))

(define (simplify-function f shapes)
  (let* ((names (function-parameters f))
         (entry (receive-each names (cdr (assv (car f) shapes)) (make-block #f 0 '() '())))
         (block (simplify (function-body f) (pair-up names (block-value entry)) shapes
                          (branch-of entry))))
    (list (car f) (function-name f) (reverse (block-steps entry)) (car (close-block block)))))

;; The value that a parameter of this shape has. Each symbol takes a new parameter, and these are
;; gathered in place of steps.
(define (receive-value name shape block)
  (cond ((symbol? shape)
         (let ((number (block-next block))
               (name (if (eq? shape 'any) name shape)))
           (make-block number (+ number 1) '() (cons (list number name) (block-steps block)))))
        ((constant? shape) (with-value shape block))
        (else (let* ((first (receive-value name (cadr shape) block))
                     (second (receive-value name (caddr shape) first)))
                (add-pair (block-value first) (block-value second) second)))))

(define (receive-each names shapes block)
  (if (null? names)
      (with-value '() block)
      (let ((first (receive-value (car names) (car shapes) block)))
        (cons-value first (receive-each (cdr names) (cdr shapes) first)))))

(define (cons-value first rest) (with-value (cons (block-value first) (block-value rest)) rest))

(define (simplify e env shapes block)
  (cond ((symbol? e) (with-value (cadr (assq e env)) block))
        ((eq? (car e) 'quote) (with-value e block))
        ((eq? (car e) 'let) (simplify-let (cadr e) (caddr e) env env shapes block))
        ((eq? (car e) 'if) (simplify-if e env shapes (simplify (cadr e) env shapes block)))
        ((eq? (car e) 'named)
         (let ((block (simplify (caddr e) env shapes block)))
           (if (constant? (cadr e)) (name-step (cadr (cadr e)) block) block)))
        (else (let ((block (simplify-each (cdr e) env shapes block)))
                (if (number? (car e))
                    (emit (car e) (split (block-value block) (cdr (assv (car e) shapes))) block)
                    (simplify-primitive (car e) (block-value block) block))))))

(define (simplify-each es env shapes block)
  (if (null? es)
      (with-value '() block)
      (let ((first (simplify (car es) env shapes block)))
        (cons-value first (simplify-each (cdr es) env shapes first)))))

(define (simplify-let bindings body outer inner shapes block)
  (if (null? bindings)
      (simplify body inner shapes block)
      (let ((name (caar bindings))
            (block (simplify (cadr (car bindings)) outer shapes block)))
        (simplify-let (cdr bindings) body outer (cons (list name (block-value block)) inner) shapes
                      (name-step name block)))))

;; A step takes the name of the first variable that the source binds to its result.
(define (name-step name block)
  (let ((steps (block-steps block)))
    (if (and (pair? steps) (eqv? (caar steps) (block-value block)) (eq? (cadr (car steps)) 'value))
        (make-block (block-value block) (block-next block) (block-built block)
                    (cons (cons (caar steps) (cons name (cddr (car steps)))) (cdr steps)))
        block)))

(define (simplify-if e env shapes block)
  (let ((test (block-value block)))
    (cond ((number? test)
           (let ((yes (close-block (simplify (caddr e) env shapes (branch-of block))))
                 (no (close-block (simplify (cadddr e) env shapes (branch-of block)))))
             (add-step (list 'if test (car yes) (car no)) (append (cdr yes) (cdr no)) block)))
          ((equal? test ''#f) (simplify (cadddr e) env shapes block))
          (else (simplify (caddr e) env shapes block)))))

(define (branch-of block) (make-block #f (block-next block) (block-built block) '()))

(define (simplify-primitive op operands block)
  (cond ((eq? op 'cons) (add-pair (car operands) (cadr operands) block))
        ((and (pair? operands) (form? 'cons (car operands)) (memq op '(car cdr pair? null?)))
         (with-value (part-of op (car operands)) block))
        (else (let ((result (fold-constants op operands)))
                (if result (with-value result block) (emit op operands block))))))

(define (part-of op value)
  (cond ((constant? value) (quoted (apply-unary op (cadr value))))
        ((eq? op 'car) (caddr value))
        ((eq? op 'cdr) (cadddr value))
        (else (quoted (eq? op 'pair?)))))

;; The constant that a primitive gives, or #f if an operand is unknown or it would fault.
(define (fold-constants op operands)
  (and (pair? operands)
       (constant? (car operands))
       (let ((a (cadr (car operands)))
             (rest (cdr operands)))
         (cond ((null? rest) (unless-fault (unary op a)))
               ((and (constant? (car rest)) (null? (cdr rest)))
                (unless-fault (binary op a (cadr (car rest)))))
               (else #f)))))

(define (unless-fault value) (and (not (fault? value)) (quoted value)))

;; The arguments for parameters that have been split according to `shapes`.
(define (split arguments shapes)
  (cond ((null? shapes) '())
        ((symbol? (car shapes)) (cons (car arguments) (split (cdr arguments) (cdr shapes))))
        ((constant? (car shapes)) (split (cdr arguments) (cdr shapes)))
        (else (split (cons (part-of 'car (car arguments))
                           (cons (part-of 'cdr (car arguments)) (cdr arguments)))
                     (append (cdar shapes) (cdr shapes))))))

(define (emit op operands block)
  (let ((block (build-each operands block)))
    (add-step (cons op (block-value block)) '() block)))

;; A pair is built when it is first needed whole, and only once on any path.
(define (build value block)
  (cond ((not (form? 'cons value)) (with-value value block))
        ((memv (cadr value) (block-built block)) (with-value (cadr value) block))
        (else (let ((number (cadr value))
                    (block (build-each (cddr value) block)))
                (make-block number (block-next block) (cons number (block-built block))
                            (cons (list number 'pair (cons 'cons (block-value block)))
                                  (block-steps block)))))))

(define (build-each items block)
  (if (null? items)
      (with-value '() block)
      (let ((first (build (car items) block)))
        (cons-value first (build-each (cdr items) first)))))
