;;; From a program in the subset to the core language of library/syntax.scm.
;;;
;;; The result is a list of (name parameters body). In it every primitive but `error` has one or
;;; two operands, each loop has become a function, and no name hides another. Whatever is outside
;;; the subset goes to (refuse form definition message), which does not return.
;;;
;;; This file keeps to the subset, because the regenerator may copy it into a program.

(define (unary-primitives)
  '(car cdr null? pair? symbol? not number? integer? exact-integer? boolean? string? char? list?
    vector? zero? positive? negative? even? odd? abs length reverse number->string symbol->string
    string->symbol string-length char->integer vector-length sqrt list->vector))

(define (binary-primitives)
  '(eq? cons = + - * < assq > <= >= eqv? equal? quotient remainder modulo min max gcd append memq
    memv member assv assoc list-tail list-ref string-append string=? string-ref char=? / expt
    vector-ref))

(define (selectors)
  '((cadr car cdr) (cddr cdr cdr) (caar car car) (cdar cdr car) (caddr car cddr) (cdddr cdr cddr)
    (cadar car cdar) (cddar cdr cdar) (caadr car cadr) (cdadr cdr cadr) (caaar car caar)
    (cdaar cdr caar) (cadddr car cdddr) (cddddr cdr cdddr) (caddar car cddar) (cadadr car cdadr)))

;; The names that a new program may need with their usual meaning.
(define (keywords)
  '(quote quasiquote unquote unquote-splicing define lambda if cond case else => and or when unless
    begin let let* letrec do list vector error include))

(define (reserved-names) (append (keywords) (firsts (selectors)) (unary-primitives) (binary-primitives)))

(define (reserved? name)
  (or (memq name (keywords)) (assq name (selectors))
      (memq name (unary-primitives)) (memq name (binary-primitives))))

;;; A scope holds the definition being read, the names in use, and what each name of the source
;;; means: (name variable new-name), (name constant code) or (name function new-name arity extras).

(define (make-scope definition taken meanings) (list definition taken meanings))
(define (scope-taken scope) (cadr scope))
(define (meaning-of name scope) (assq name (caddr scope)))
(define (new-name name scope) (caddr (meaning-of name scope)))
(define (reject form scope message) (refuse form (car scope) message))

(define (declare name kind details scope)
  (let ((new (fresh-name name (scope-taken scope))))
    (make-scope (car scope) (cons new (scope-taken scope))
                (cons (cons name (cons kind (cons new details))) (caddr scope)))))

(define (declare-variables names form scope)
  (cond ((null? names) scope)
        ((not (pair? names)) (reject form scope "rest parameters are outside the subset"))
        ((not (symbol? (car names))) (reject form scope "a variable must be a name"))
        ((and (list? names) (memq (car names) (cdr names)))
         (reject form scope "a variable is declared twice"))
        (else (declare-variables (cdr names) form (declare (car names) 'variable '() scope)))))

(define (new-names names scope)
  (if (null? names) '() (cons (new-name (car names) scope) (new-names (cdr names) scope))))

;;; Programs.

;; `external` lists (name parameter ...) for functions that may be called but are defined
;; elsewhere. Nothing in the result takes one of their names, or a name in `avoided`.
(define (expand-program forms external avoided)
  (let ((scope (program-scope forms external avoided)))
    (hoist-loops (expand-definitions forms scope) (scope-taken scope))))

(define (program-scope forms external avoided)
  (declare-definitions forms '()
                       (make-scope #f (append (reserved-names) (firsts external) avoided)
                                   (external-meanings external))))

(define (external-meanings headers)
  (if (null? headers)
      '()
      (cons (list (caar headers) 'function (caar headers) (length (cdar headers)) '())
            (external-meanings (cdr headers)))))

;; Gives ((name parameter ...) body ...) for either way of defining a function, or else #f.
(define (function-parts form)
  (cond ((pair? (cadr form)) (cdr form))
        ((and (form? 'lambda (caddr form)) (long-enough? (caddr form) 3))
         (cons (cons (cadr form) (cadr (caddr form))) (cddr (caddr form))))
        (else #f)))

(define (long-enough? form n) (and (list? form) (>= (length form) n)))

(define (declare-definitions forms seen scope)
  (cond ((null? forms) scope)
        ((not (and (form? 'define (car forms)) (long-enough? (car forms) 3)))
         (refuse (car forms) #f "a program is a series of definitions, and this is not one"))
        (else
         (let* ((form (car forms))
                (parts (function-parts form))
                (name (if parts (caar parts) (cadr form))))
           (declare-definitions
            (cdr forms) (cons name seen)
            (cond ((not (symbol? name)) (refuse form #f "a definition needs a name"))
                  ((memq name seen) (refuse form #f "this name is defined twice"))
                  ((and parts (list? (car parts)))
                   (declare name 'function (list (length (cdar parts)) '()) scope))
                  (parts (refuse form #f "rest parameters are outside the subset"))
                  ((literal? (caddr form))
                   (make-scope #f (scope-taken scope)
                               (cons (list name 'constant (expand (caddr form) scope))
                                     (caddr scope))))
                  (else (refuse form #f "only functions and constants may be defined"))))))))

(define (expand-definitions forms scope)
  (cond ((null? forms) '())
        ((function-parts (car forms))
         (let* ((parts (function-parts (car forms)))
                (inner (declare-variables (cdar parts) (car forms) (cons (car forms) (cdr scope)))))
           (cons (list (new-name (caar parts) scope) (new-names (cdar parts) inner)
                       (expand-body (cdr parts) inner))
                 (expand-definitions (cdr forms) scope))))
        (else (expand-definitions (cdr forms) scope))))

;;; Expressions.

(define (expand e scope)
  (cond ((symbol? e) (expand-name e scope))
        ((self-evaluating? e) (quoted e))
        ((vector? e) (expand-constant e e scope))
        ((not (long-enough? e 1)) (reject e scope "this is not an expression"))
        ((not (symbol? (car e))) (reject e scope "only a function's name may be called"))
        ((meaning-of (car e) scope) (expand-call e (cdr (meaning-of (car e) scope)) scope))
        (else (expand-form e (length (cdr e)) scope))))

(define (expand-each es scope)
  (if (null? es) '() (cons (expand (car es) scope) (expand-each (cdr es) scope))))

(define (about name text) (string-append "`" (symbol->string name) "` " text))

(define (expand-name name scope)
  (let ((meaning (meaning-of name scope)))
    (cond ((and meaning (not (eq? (cadr meaning) 'function))) (caddr meaning))
          ((or meaning (reserved? name))
           (reject name scope (about name "is used as a value, but the subset is first-order")))
          (else (reject name scope (about name "is not defined"))))))

(define (expand-constant datum form scope)
  (if (holds-vector? datum)
      (reject form scope "a constant vector is outside the subset")
      (quoted datum)))

(define (holds-vector? x)
  (if (pair? x) (or (holds-vector? (car x)) (holds-vector? (cdr x))) (vector? x)))

(define (expand-call e meaning scope)
  (cond ((not (eq? (car meaning) 'function))
         (reject e scope (about (car e) "is a variable, and the subset is first-order")))
        ((= (length (cdr e)) (caddr meaning))
         (cons (cadr meaning) (append (expand-each (cdr e) scope) (cadddr meaning))))
        (else (wrong-count e scope))))

(define (wrong-count e scope) (reject e scope (about (car e) "has the wrong number of operands")))
(define (malformed e scope) (reject e scope (about (car e) "is not written correctly")))

(define (expand-form e count scope)
  (case (car e)
    ((quote) (if (= count 1) (expand-constant (cadr e) e scope) (malformed e scope)))
    ((quasiquote) (if (= count 1) (expand-template (cadr e) 0 scope) (malformed e scope)))
    ((if) (case count
            ((2) (cons 'if (append (expand-each (cdr e) scope) '('#f))))
            ((3) (cons 'if (expand-each (cdr e) scope)))
            (else (malformed e scope))))
    ((cond) (expand-clauses (cdr e) #f e scope))
    ((case) (if (> count 0) (expand-case e scope) (malformed e scope)))
    ((and) (expand-and (cdr e) scope))
    ((or) (expand-or (cdr e) scope))
    ((when unless)
     (cond ((< count 2) (malformed e scope))
           ((eq? (car e) 'when) (list 'if (expand (cadr e) scope) (expand-body (cddr e) scope) ''#f))
           (else (list 'if (expand (cadr e) scope) ''#f (expand-body (cddr e) scope)))))
    ((begin) (if (> count 0) (expand-body (cdr e) scope) (malformed e scope)))
    ((let let*)
     (cond ((and (> count 2) (eq? (car e) 'let) (symbol? (cadr e)) (bindings? (caddr e) 2))
            (expand-loop e (cadr e) (caddr e) scope))
           ((not (and (> count 1) (bindings? (cadr e) 2))) (malformed e scope))
           ((eq? (car e) 'let) (expand-let (cadr e) '() e scope))
           (else (expand-let* (cadr e) e scope))))
    ((do) (if (and (> count 1) (bindings? (cadr e) 3) (long-enough? (caddr e) 2))
              (expand-loop e (fresh-name 'loop (symbols-in e '())) (cadr e) scope)
              (malformed e scope)))
    ((set!) (reject e scope "`set!` is outside the subset, which has no assignment"))
    ((lambda letrec letrec* define)
     (reject e scope (about (car e) "is outside the subset, whose functions are all at top level")))
    (else (expand-primitive e count scope))))

(define (expand-body es scope)
  (if (null? (cdr es))
      (expand (car es) scope)
      (list 'let (list (list (temporary 'ignored scope) (expand (car es) scope)))
            (expand-body (cdr es) (reserve 'ignored scope)))))

;; A variable that the source cannot mention, and the scope in which it is taken.
(define (temporary name scope) (fresh-name name (scope-taken scope)))
(define (reserve name scope)
  (make-scope (car scope) (cons (temporary name scope) (scope-taken scope)) (caddr scope)))

(define (expand-and es scope)
  (cond ((null? es) ''#t)
        ((null? (cdr es)) (expand (car es) scope))
        (else (list 'if (expand (car es) scope) (expand-and (cdr es) scope) ''#f))))

(define (expand-or es scope)
  (cond ((null? es) ''#f)
        ((null? (cdr es)) (expand (car es) scope))
        (else (either (expand (car es) scope) (expand-or (cdr es) (reserve 'test scope)) scope))))

(define (either first second scope)
  (let ((test (temporary 'test scope)))
    (list 'let (list (list test first)) (list 'if test test second))))

(define (expand-case e scope)
  (let ((key (temporary 'key scope)))
    (list 'let (list (list key (expand (cadr e) scope)))
          (expand-clauses (cddr e) key e (reserve 'key scope)))))

;; The clauses of a `case` on the variable `key`, or of a `cond` if that is #f.
(define (expand-clauses clauses key form scope)
  (if (null? clauses)
      ''#f
      (let ((clause (car clauses)))
        (cond ((not (long-enough? clause (if (or key (form? 'else clause)) 2 1)))
               (malformed form scope))
              ((memq '=> clause) (reject clause scope "`=>` is outside the subset"))
              ((eq? (car clause) 'else) (expand-body (cdr clause) scope))
              ((null? (cdr clause))
               (either (expand (car clause) scope)
                       (expand-clauses (cdr clauses) key form (reserve 'test scope)) scope))
              (else (list 'if
                          (cond ((not key) (expand (car clause) scope))
                                ((list? (car clause)) (case-test key (car clause)))
                                (else (malformed form scope)))
                          (expand-body (cdr clause) scope)
                          (expand-clauses (cdr clauses) key form scope)))))))

(define (case-test key data)
  (if (= (length data) 1)
      (list (if (symbol? (car data)) 'eq? 'eqv?) key (quoted (car data)))
      (list 'memv key (quoted data))))

(define (bindings? bindings longest)
  (or (null? bindings)
      (and (pair? bindings) (long-enough? (car bindings) 2) (<= (length (car bindings)) longest)
           (bindings? (cdr bindings) longest))))

;; Binds `bindings` together, and then `later` one at a time.
(define (expand-let bindings later form scope)
  (let ((inner (declare-variables (firsts bindings) form scope)))
    (list 'let (pair-up (new-names (firsts bindings) inner) (expand-each (seconds bindings) scope))
          (expand-let* later form inner))))

(define (expand-let* bindings form scope)
  (if (null? bindings)
      (expand-body (cddr form) scope)
      (expand-let (list (car bindings)) (cdr bindings) form scope)))

;; `depth` counts the quasiquotes that lie between this part and the outermost one.
(define (expand-template t depth scope)
  (cond ((not (pair? t)) (expand-constant t t scope))
        ((and (= depth 0) (marked? 'unquote t)) (expand (cadr t) scope))
        ((and (= depth 0) (marked? 'unquote-splicing (car t)))
         (if (null? (cdr t))
             (expand (cadr (car t)) scope)
             (list 'append (expand (cadr (car t)) scope) (expand-template (cdr t) 0 scope))))
        (else (let ((a (expand-template (car t) depth scope))
                    (b (expand-template (cdr t) (+ depth (change-of-depth t)) scope)))
                (if (and (constant? a) (constant? b))
                    (quoted (cons (cadr a) (cadr b)))
                    (list 'cons a b))))))

(define (marked? keyword t) (and (form? keyword t) (pair? (cdr t)) (null? (cddr t))))

(define (change-of-depth t)
  (cond ((marked? 'quasiquote t) 1)
        ((or (marked? 'unquote t) (marked? 'unquote-splicing t)) -1)
        (else 0)))

;;; Primitives.

(define (expand-primitive e count scope)
  (let ((op (car e)))
    (cond ((and (= count 1) (memq op (unary-primitives))) (list op (expand (cadr e) scope)))
          ((and (= count 2) (memq op (binary-primitives))) (cons op (expand-each (cdr e) scope)))
          ((and (= count 1) (assq op (selectors))) (select op (expand (cadr e) scope)))
          ((eq? op 'list) (cons-chain (expand-each (cdr e) scope)))
          ((eq? op 'vector) (list 'list->vector (cons-chain (expand-each (cdr e) scope))))
          ((and (> count 0) (eq? op 'error)) (cons op (expand-each (cdr e) scope)))
          ((and (> count 2) (memq op '(= < > <= >=))) (expand-comparison op (cdr e) '() scope))
          ((and (> count 0) (eq? op 'append)) (append-chain (expand-each (cdr e) scope)))
          ((and (> count 1) (memq op '(+ - * / min max gcd string-append)))
           (chain op (expand (cadr e) scope) (expand-each (cddr e) scope)))
          ((and (< count 2) (memq op (if (= count 0) '(+ *) '(+ - * /))))
           (chain op (if (memq op '(+ -)) ''0 ''1) (expand-each (cdr e) scope)))
          ((memq op '(include unquote unquote-splicing else =>))
           (reject e scope (about op "is outside the subset here")))
          ((reserved? op) (wrong-count e scope))
          (else (reject e scope (about op "is neither defined nor a primitive of the subset"))))))

(define (select op operand)
  (let ((row (assq op (selectors))))
    (if row (list (cadr row) (select (caddr row) operand)) (list op operand))))

(define (cons-chain es) (if (null? es) ''() (list 'cons (car es) (cons-chain (cdr es)))))
(define (append-chain es) (if (null? (cdr es)) (car es) (list 'append (car es) (append-chain (cdr es)))))
(define (chain op first rest) (if (null? rest) first (chain op (list op first (car rest)) (cdr rest))))

(define (expand-comparison op es names scope)
  (if (null? es)
      (compare-neighbours op (reverse names))
      (let ((name (temporary 'operand scope)))
        (list 'let (list (list name (expand (car es) scope)))
              (expand-comparison op (cdr es) (cons name names) (reserve 'operand scope))))))

(define (compare-neighbours op names)
  (let ((test (list op (car names) (cadr names))))
    (if (null? (cddr names)) test (list 'if test (compare-neighbours op (cdr names)) ''#f))))

;;; Loops. A named `let` or a `do` becomes a function, which takes the variables that it needs from
;;; outside as extra parameters. Until `hoist-loops` moves it to the top, its definition stands in
;;; the place of the operator: ((letrec name parameters body) argument ...).

(define (expand-loop e name bindings scope)
  (let* ((repeated (if (eq? (car e) 'do) (cons (do-steps bindings) (cddr e)) (cdddr e)))
         (extras (captured (symbols-in repeated '()) (cons name (firsts bindings)) scope '()))
         (outer (declare name 'function (list (length bindings) extras) scope))
         (inner (declare-variables (firsts bindings) e outer))
         (body (if (eq? (car e) 'do)
                   (list 'if (expand (car (caddr e)) inner)
                         (expand-body (cdr (caddr e)) inner)
                         (expand-body (append (cdddr e) (list (cons name (do-steps bindings))))
                                      inner))
                   (expand-body (cdddr e) inner))))
    (cons (list 'letrec (new-name name outer) (append (new-names (firsts bindings) inner) extras)
                body)
          (append (expand-each (seconds bindings) scope) extras))))

(define (do-steps bindings)
  (if (null? bindings)
      '()
      (cons (if (null? (cddr (car bindings))) (caar bindings) (caddr (car bindings)))
            (do-steps (cdr bindings)))))

(define (symbols-in tree found)
  (cond ((pair? tree) (symbols-in (cdr tree) (symbols-in (car tree) found)))
        ((and (symbol? tree) (not (memq tree found))) (cons tree found))
        (else found)))

(define (captured names own scope found)
  (if (null? names)
      found
      (let ((meaning (and (not (memq (car names) own)) (meaning-of (car names) scope))))
        (captured (cdr names) own scope
                  (case (and meaning (cadr meaning))
                    ((variable) (symbols-in (caddr meaning) found))
                    ((function) (symbols-in (cadddr (cdr meaning)) found))
                    (else found))))))

(define (hoist-loops definitions taken)
  (if (null? definitions)
      '()
      (let* ((f (car definitions))
             (loop (first-loop (cddr f))))
        (if loop
            (let ((name (if (memq (cadr loop) taken)
                            (fresh-name (cadr loop) (symbols-in f taken))
                            (cadr loop))))
              (hoist-loops (cons (list (car f) (cadr f) (replace-operator loop name (caddr f)))
                                 (cons (list name (caddr loop)
                                             (replace-operator (cadr loop) name (cadddr loop)))
                                       (cdr definitions)))
                           (cons name taken)))
            (cons f (hoist-loops (cdr definitions) taken))))))

(define (first-loop es)
  (cond ((null? es) #f)
        ((and (pair? (car es)) (pair? (caar es))) (caar es))
        (else (or (first-loop (subexpressions (car es))) (first-loop (cdr es))))))

(define (replace-operator old new e)
  (let ((parts (replace-operator-in-each old new (subexpressions e))))
    (cond ((not (pair? e)) e)
          ((equal? (car e) old) (cons new parts))
          ((and (pair? (car e)) (symbol? old))
           (cons (list 'letrec (cadr (car e)) (caddr (car e))
                       (replace-operator old new (cadddr (car e))))
                 parts))
          (else (with-subexpressions e parts)))))

(define (replace-operator-in-each old new es)
  (if (null? es)
      '()
      (cons (replace-operator old new (car es)) (replace-operator-in-each old new (cdr es)))))
