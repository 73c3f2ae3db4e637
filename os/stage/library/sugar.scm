;;; From the core language back to everyday Scheme, with `cond`, `and`, `or`, `let*`, `list`, `cadr`.

(define (sugar e)
  (cond ((symbol? e) e)
        ((eq? (car e) 'quote) (sugar-constant (cadr e)))
        (else (let ((parts (sugar-each (subexpressions e))))
                (case (car e)
                  ((if) (sugar-if (car parts) (cadr parts) (caddr parts)))
                  ((let) (sugar-let (pair-up (firsts (cadr e)) (cdr parts)) (car parts)))
                  ((cons) (sugar-cons (car parts) (cadr parts)))
                  ((car cdr) (sugar-selector (car e) (car parts)))
                  (else (cons (car e) parts)))))))

(define (sugar-each es) (if (null? es) '() (cons (sugar (car es)) (sugar-each (cdr es)))))

(define (self-evaluating? x) (or (number? x) (boolean? x) (string? x) (char? x)))
(define (sugar-constant datum) (if (self-evaluating? datum) datum (quoted datum)))

(define (sugar-if test yes no)
  (cond ((and (eq? no #f) (not (eq? test yes))) (cons 'and (append (operands-of 'and test) (operands-of 'and yes))))
        ((and (symbol? test) (eq? test yes)) (cons 'or (cons test (operands-of 'or no))))
        ((form? 'if no)
         (list 'cond (list test yes) (list (cadr no) (caddr no)) (list 'else (cadddr no))))
        ((form? 'cond no) (cons 'cond (cons (list test yes) (cdr no))))
        (else (list 'if test yes no))))

(define (operands-of keyword e) (if (form? keyword e) (cdr e) (list e)))

(define (sugar-let bindings body)
  (cond ((not (= (length bindings) 1)) (list 'let bindings body))
        ((and (form? 'or body) (eq? (cadr body) (caar bindings))
              (not (mentions? (cddr body) (cadr body))))
         (cons 'or (cons (cadr (car bindings)) (cddr body))))
        ((or (form? 'let* body) (and (form? 'let body) (= (length (cadr body)) 1)))
         (list 'let* (cons (car bindings) (cadr body)) (caddr body)))
        (else (list 'let bindings body))))

(define (mentions? tree name)
  (if (pair? tree) (or (mentions? (car tree) name) (mentions? (cdr tree) name)) (eq? tree name)))

(define (sugar-cons a b)
  (cond ((and (literal? a) (literal? b)) (quoted (cons (literal-value a) (literal-value b))))
        ((form? 'list b) (cons 'list (cons a (cdr b))))
        ((and (constant? b) (list? (cadr b)) (<= (length (cadr b)) 2))
         (cons 'list (cons a (sugar-each (lift-each (cadr b))))))
        (else (list 'cons a b))))

(define (literal? e) (or (constant? e) (self-evaluating? e)))
(define (literal-value e) (if (constant? e) (cadr e) e))

(define (sugar-selector op operand)
  (let ((joined (and (pair? operand)
                     (assq (car operand)
                           (if (eq? op 'car)
                               '((car caar) (cdr cadr) (cddr caddr) (cdddr cadddr))
                               '((car cdar) (cdr cddr) (cddr cdddr)))))))
    (if joined (cons (cadr joined) (cdr operand)) (list op operand))))
