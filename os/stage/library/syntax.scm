;;; The core language, which every transformer reads and writes. It is Scheme with five forms:
;;;
;;;   x    (quote datum)    (if e e e)    (let ((x e) ...) e)    (operator e ...)
;;;
;;; Every file of this folder is copied into each generating extension, so they keep to the subset
;;; themselves. That is why they spell out loops where other files would use `map`.

(define (form? keyword e) (and (pair? e) (eq? (car e) keyword)))
(define (constant? e) (and (pair? e) (eq? (car e) 'quote)))
(define (quoted datum) (list 'quote datum))

(define (firsts lists) (if (null? lists) '() (cons (caar lists) (firsts (cdr lists)))))
(define (seconds lists) (if (null? lists) '() (cons (cadr (car lists)) (seconds (cdr lists)))))

;; (a b) and (1 2) give ((a 1) (b 2)), which serves as the bindings of a `let` or as a table.
(define (pair-up names items)
  (if (null? names)
      '()
      (cons (list (car names) (car items)) (pair-up (cdr names) (cdr items)))))

;; With these two, a pass need only mention the forms that matter to it.
(define (subexpressions e)
  (cond ((not (pair? e)) '())
        ((eq? (car e) 'quote) '())
        ((eq? (car e) 'let) (cons (caddr e) (seconds (cadr e))))
        (else (cdr e))))

(define (with-subexpressions e parts)
  (cond ((null? parts) e)
        ((eq? (car e) 'let) (list 'let (pair-up (firsts (cadr e)) (cdr parts)) (car parts)))
        (else (cons (car e) parts))))

;; Until the last pass names them, the functions of a new program go by a key or a number, and only
;; primitives by a symbol. This adds to `found` the function of each call in the expressions.
(define (calls-in es found)
  (cond ((null? es) found)
        ((not (pair? (car es))) (calls-in (cdr es) found))
        ((symbol? (caar es)) (calls-in (cdr es) (calls-in (subexpressions (car es)) found)))
        (else (calls-in (cdr es) (calls-in (cdar es) (cons (caar es) found))))))

(define (repeated? item items)
  (let ((rest (memv item items)))
    (and rest (memv item (cdr rest)) #t)))

(define (hyphenate name text) (string->symbol (string-append (symbol->string name) "-" text)))

;; The first of name, name-1, name-2, ... that is not taken. After 9 we skip to a number that is
;; almost sure to be free, so that a thousand variables of one name do not take a million tries.
(define (fresh-name name taken) (if (memq name taken) (numbered-name name 1 taken) name))

(define (numbered-name name n taken)
  (let ((candidate (hyphenate name (number->string n))))
    (if (memq candidate taken)
        (numbered-name name (if (= n 9) (+ (length taken) 1) (+ n 1)) taken)
        candidate)))
