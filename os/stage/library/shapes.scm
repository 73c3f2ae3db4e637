;;; What every call of a function passes for each parameter.
;;;
;;; An interpreter keeps its guest's variables in a list, and after specialising, the list is still
;;; built and searched. But if every call passes a list of three, three parameters will do. This is
;;; called arity raising. Here we find the shapes, and simplify.scm splits the parameters.
;;;
;;; A shape is (quote datum), (cons shape shape), or for any value a symbol: `any`, or a name to
;;; give it. The first call seen sets a function's shapes, and later calls can only make them
;;; vaguer, so the search ends.

;; Suggests a name for the variable that will hold the value, in a program that is to be tidied.
(define (named name value) value)

;; Gives a table of (number shape ...).
(define (parameter-shapes program)
  (spread-shapes '(0) (list (cons 0 (all-any (function-parameters (car program))))) program))

(define (all-any items) (if (null? items) '() (cons 'any (all-any (cdr items)))))

(define (spread-shapes changed table program)
  (if (null? changed)
      table
      (let* ((f (assv (car changed) program))
             (env (pair-up (function-parameters f) (cdr (assv (car f) table)))))
        (merge-calls (call-shapes (function-body f) env '()) (cdr changed) table program))))

(define (merge-calls calls changed table program)
  (if (null? calls)
      (spread-shapes changed table program)
      (let* ((number (caar calls))
             (old (assv number table))
             (new (if old (cons number (common-shapes (cdr old) (cdar calls))) (car calls))))
        (if (equal? old new)
            (merge-calls (cdr calls) changed table program)
            (merge-calls (cdr calls) (if (memv number changed) changed (cons number changed))
                         (with-row new table) program)))))

(define (common-shapes as bs)
  (if (null? as) '() (cons (common-shape (car as) (car bs)) (common-shapes (cdr as) (cdr bs)))))

;; Only a list of fixed length is worth splitting. One that grows or shrinks is better left whole.
(define (common-shape a b)
  (cond ((or (symbol? a) (equal? a b)) a)
        ((and (constant? a) (constant? b)) 'any)
        ((and (pair-shape? a) (same-length? a b)) (common-items a b))
        (else 'any)))

(define (same-length? a b)
  (if (pair-shape? a)
      (and (pair-shape? b) (same-length? (part-shape 'cdr a) (part-shape 'cdr b)))
      (not (pair-shape? b))))

(define (common-items a b)
  (if (and (pair-shape? a) (not (equal? a b)))
      (list 'cons
            (common-shape (part-shape 'car a) (part-shape 'car b))
            (common-items (part-shape 'cdr a) (part-shape 'cdr b)))
      (common-shape a b)))

(define (pair-shape? shape) (or (form? 'cons shape) (and (constant? shape) (pair? (cadr shape)))))

(define (part-shape selector shape)
  (cond ((not (pair-shape? shape)) 'any)
        ((constant? shape) (quoted (apply-unary selector (cadr shape))))
        ((eq? selector 'car) (cadr shape))
        (else (caddr shape))))

;; Adds (number shape ...) to `found` for each call in the expression.
(define (call-shapes e env found)
  (cond ((or (symbol? e) (eq? (car e) 'quote)) found)
        ((eq? (car e) 'let)
         (call-shapes (caddr e) (bind-shapes (cadr e) env)
                      (call-shapes-in-each (seconds (cadr e)) env found)))
        ((number? (car e))
         (call-shapes-in-each (cdr e) env
                              (cons (cons (car e) (argument-shapes (cdr e) env)) found)))
        (else (call-shapes-in-each (cdr e) env found))))

(define (call-shapes-in-each es env found)
  (if (null? es) found (call-shapes-in-each (cdr es) env (call-shapes (car es) env found))))

(define (argument-shapes es env)
  (if (null? es) '() (cons (prune (shape-of (car es) env) 32) (argument-shapes (cdr es) env))))

;; A long list or a deep tree would otherwise become a multitude of parameters.
(define (prune shape room)
  (cond ((not (form? 'cons shape)) shape)
        ((= room 0) 'any)
        (else (list 'cons
                    (prune (cadr shape) (quotient room 8))
                    (prune (caddr shape) (- room 1))))))

(define (shape-of e env)
  (if (symbol? e)
      (cadr (assq e env))
      (case (car e)
        ((quote) e)
        ((let) (shape-of (caddr e) (bind-shapes (cadr e) env)))
        ((cons) (list 'cons (shape-of (cadr e) env) (shape-of (caddr e) env)))
        ((named) (let ((shape (shape-of (caddr e) env)))
                   (if (and (symbol? shape) (constant? (cadr e))) (cadr (cadr e)) shape)))
        ((car cdr) (part-shape (car e) (shape-of (cadr e) env)))
        (else 'any))))

(define (bind-shapes bindings env)
  (if (null? bindings)
      env
      (cons (list (caar bindings) (shape-of (cadr (car bindings)) env))
            (bind-shapes (cdr bindings) env))))
