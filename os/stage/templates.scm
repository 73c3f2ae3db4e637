;;; Reading the expressions of a generator, for degenerate.scm. An expression is read in a *mode*,
;;; which says what its value is:
;;;
;;;   value          data of the generator's own
;;;   code           an expression of the generated program
;;;   number         such an expression, in the place of an operand of arithmetic
;;;   +, *, and, or  a list of expressions, the operands of that operator
;;;
;;; `facts` lists what is known at the place being read: tests such as (number? e) that hold there,
;;; and (placed x) for variables that have been bound.

(define arithmetic '(+ - * / quotient remainder modulo min max gcd abs expt sqrt))
(define number-tests '(= < > <= >= zero? positive? negative? even? odd?))

(define (operator-name? x)
  (and (or (memq x '(if and or when unless begin list vector error)) (assq x (selectors))
           (memq x (unary-primitives)) (memq x (binary-primitives)))
       #t))

;;; A frame describes the variables of the function being read. All have different names, so the
;;; expression that a `let` binds can be read again wherever its variable is used as code.

(define (make-frame) (vector '() '() '() '()))
(define (frame-add! frame field item) (vector-set! frame field (cons item (vector-ref frame field))))
(define (frame-find frame field name)
  (let ((row (assq name (vector-ref frame field))))
    (and row (cadr row))))

(define (new-variable! name frame)
  (let ((new (fresh-name name (append (vector-ref frame 0) names-taken))))
    (frame-add! frame 0 new)
    (set! variables-taken (union (list new) variables-taken))
    new))

(define (note-binding! name e frame) (frame-add! frame 1 (list name e)))
(define (binding-of name frame) (frame-find frame 1 name))
(define (classify! name class frame) (frame-add! frame 2 (list name class)))
(define (class-of name frame) (frame-find frame 2 name))
(define (note-viewed! name frame) (frame-add! frame 3 (list name #t)))
(define (viewed? name frame) (frame-find frame 3 name))

(define (rename e env frame)
  (define (rename-each es) (map-forwards (lambda (e) (rename e env frame)) es))
  (cond ((or (symbol? e) (form? 'wanted-value e))
         (let ((row (assoc e env)))
           (if row (cadr row) (lose!))))
        ((form? 'let e) (rename-let (firsts (cadr e)) (rename-each (seconds (cadr e))) (caddr e) env frame))
        (else (with-subexpressions e (rename-each (subexpressions e))))))

(define (rename-let names operands body env frame)
  (let ((new (map-forwards (lambda (x) (new-variable! x frame)) names)))
    (for-each (lambda (x operand) (note-binding! x operand frame)) new operands)
    (list 'let (pair-up new operands) (rename body (append (pair-up names new) env) frame))))

;;; Seeing what an expression builds.

;; Looks through variables, and through calls of small helpers such as `make-sum`.
(define (view e frame)
  (cond ((and (symbol? e) (binding-of e frame))
         (note-viewed! e frame)
         (view (binding-of e frame) frame))
        ((and (pair? e) (not (found? 'made-by-generate)) (assq (car e) generator)
              (not (memq (car e) generator-loops)))
         (let ((f (assq (car e) generator)))
           (rename-let (cadr f) (cdr e) (caddr f) '() frame)))
        (else e)))

;; Expressions for the car and the cdr, or #f.
(define (halves e)
  (cond ((form? 'cons e) (cdr e))
        ((and (constant? e) (pair? (cadr e))) (list (quoted (car (cadr e))) (quoted (cdr (cadr e)))))
        (else #f)))

;; An expression for each item of a list of known length, or #f.
(define (items e frame)
  (let ((e (view e frame)))
    (cond ((equal? e ''()) '())
          ((halves e) => (lambda (parts)
                           (let ((rest (items (cadr parts) frame)))
                             (and rest (cons (car parts) rest)))))
          ((form? 'append e)
           (let ((front (items (cadr e) frame)) (back (items (caddr e) frame)))
             (and front back (append front back))))
          (else #f))))

(define (symbol-made-by e frame)
  (let ((e (view e frame)))
    (and (constant? e) (symbol? (cadr e)) (cadr e))))

;; A list of symbols that can serve as new names, or #f.
(define (names-made-by e frame)
  (let* ((parts (items e frame))
         (names (and parts (map (lambda (part) (symbol-made-by part frame)) parts))))
    (and names (all free-name? names) names)))

(define (free-name? name) (and name (not (reserved? name))))

;;; The translation.

(define (translate e mode facts frame)
  (let ((e (if (eq? mode 'value) e (view e frame))))
    (cond ((and (found? 'made-by-generate) (translate-precaution e mode facts frame)))
          ((form? 'let e) (translate-let e mode facts frame))
          ((form? 'if e) (translate-if e mode facts frame))
          ((form? 'error e) (cons 'error (translate-each (cdr e) 'value facts frame)))
          ((and (pair? e) (assq (car e) generator)) (translate-call e mode facts frame))
          ((eq? mode 'value) (translate-value e facts frame))
          ((memq mode '(code number)) (translate-code e mode facts frame))
          (else (translate-operands e mode facts frame)))))

(define (translate-each es mode facts frame)
  (map-forwards (lambda (e) (translate e mode facts frame)) es))

;; What the specialiser does to be safe falls away, for a primitive that is really applied faults by
;; itself. But that means it must be applied in the right place. A generator may compute a static
;; value outside the dynamic test that guards it, so we bind it where it is checked for a fault.
;; Gives #f if e is none of these forms.
(define (translate-precaution e mode facts frame)
  (define (after value rest)
    (cond ((and (symbol? value) (not (unplaced? value))) (translate rest mode facts frame))
          (else (let* ((name (if (symbol? value) value (new-variable! 'ignored frame)))
                       (operand (translate value 'value facts frame)))
                  (list 'let (list (list name operand))
                        (translate rest mode (cons (list 'placed name) facts) frame))))))
  (define (unplaced? x) (and (binding-of x frame) (not (member (list 'placed x) facts))))
  (if (symbol? e)
      (and (unplaced? e) (translate (binding-of e frame) mode facts frame))
      (case (car e)
        ((let) (translate (caddr e) mode facts frame))
        ((code-after) (after (cadr e) (caddr e)))
        ((if) (cond ((form? 'fault? (cadr e)) (after (cadr (cadr e)) (cadddr e)))
                    ((form? 'too-deep? (cadr e)) (translate (cadddr e) mode facts frame))
                    (else #f)))
        ((lift) (translate (cadr e) 'value facts frame))
        ((unary binary)
         (and (constant? (cadr e))
              (cons (cadr (cadr e)) (translate-each (cddr e) 'value facts frame))))
        ((failure) (let ((operands (items (cadr e) frame)))
                     (and operands (cons 'error (translate-each operands 'value facts frame)))))
        (else #f))))

;; A variable that held only code is not needed, for that code has been read where it was used.
(define (translate-let e mode facts frame)
  (let* ((body (translate (caddr e) mode facts frame))
         (kept (keep (lambda (binding)
                       (or (not (viewed? (car binding) frame)) (mentions? body (car binding))))
                     (cadr e))))
    (if (null? kept)
        body
        (list 'let (pair-up (firsts kept) (translate-each (seconds kept) 'value facts frame)) body))))

(define (translate-if e mode facts frame)
  (let* ((facts (append (numbers-in (cadr e)) facts))
         (test (translate (cadr e) 'value facts frame))
         (yes (translate (caddr e) mode (cons (cadr e) facts) frame)))
    (list 'if test yes (translate (cadddr e) mode facts frame))))

(define (numbers-in test)
  (if (and (pair? test) (or (memq (car test) number-tests) (memq (car test) arithmetic)))
      (append (map (lambda (e) (list 'number? e)) (cdr test)) (gather numbers-in (cdr test)))
      '()))

(define (depth? e frame)
  (and (found? 'made-by-generate)
       (if (symbol? e)
           (or (eq? (class-of e frame) 'depth) (depth? (binding-of e frame) frame))
           (and (pair? e) (memq (car e) '(depth-limit deeper))))))

(define (translate-value e facts frame)
  (cond ((symbol? e) (if (memq (class-of e frame) '(code depth)) (lose!) e))
        ((constant? e) e)
        ((operator-name? (car e)) (cons (car e) (translate-each (cdr e) 'value facts frame)))
        (else (lose!))))

(define (translate-code e mode facts frame)
  (define (as-value e) (translate e 'value facts frame))
  (cond ((halves e) => (lambda (parts) (translate-form (car parts) (cadr parts) mode facts frame)))
        ((constant? e) (cond ((self-evaluating? (cadr e)) e)
                             ((and (symbol? (cadr e)) (free-name? (cadr e))) (cadr e))
                             (else (lose!))))
        ((and (symbol? e) (eq? (class-of e frame) 'code)) e)
        ((numeric? e facts frame) (as-value e))
        ((member (list 'symbol? e) facts)
         (found! 'moves-variables)
         (choose-variable (as-value e) (caddr (car generated))))
        ;; Here alone we assume something: an input that is put into arithmetic is not itself code.
        ((and (eq? mode 'number) (input? e frame)) (as-value e))
        ((and (form? 'append e) (items e frame))
         => (lambda (es) (translate-code (cons-chain es) mode facts frame)))
        (else (lose!))))

(define (choose-variable name variables)
  (if (null? variables)
      `(error '"unbound variable" ,name)
      `(if (eq? ,name ',(car variables)) ,(car variables) ,(choose-variable name (cdr variables)))))

(define (numeric? e facts frame)
  (cond ((member (list 'number? e) facts) #t)
        ((symbol? e) (or (eq? (class-of e frame) 'number)
                         (and (binding-of e frame) (numeric? (binding-of e frame) facts frame))))
        ((constant? e) (number? (cadr e)))
        (else (or (memq (car e) arithmetic) (form? 'length e)))))

;; Whether e is an input of the generator, or part of one.
(define (input? e frame)
  (if (symbol? e)
      (or (eq? (class-of e frame) 'input) (input? (binding-of e frame) frame))
      (and (pair? e) (memq (car e) '(car cdr list-ref list-tail reverse)) (input? (cadr e) frame))))

;; The code (head . tail).
(define (translate-form head tail mode facts frame)
  (let ((op (symbol-made-by head frame))
        (operands (items tail frame)))
    (define (as-code es) (translate-each es 'code facts frame))
    (cond ((not operands) (if (memq op '(+ * and or)) (translate tail op facts frame) (lose!)))
          ((not op)
           (let* ((key (items head frame))
                  (label (and (pair? key) (view (car key) frame)))
                  (piece (and (constant? label) (assoc (cadr label) generated))))
             (if piece
                 (cons (cadr piece)
                       (append (translate-each (cdr key) 'value facts frame) (as-code operands)))
                 (lose!))))
          ((assq op generated) => (lambda (f) (cons (cadr f) (as-code operands))))
          ((and (eq? op 'quote) (= (length operands) 1)) (translate (car operands) 'value facts frame))
          ((and (memq op '(let let*)) (= (length operands) 2))
           (translate-bindings op (items (car operands) frame) (cadr operands) mode facts frame))
          ((eq? op 'cond) (translate-clauses operands mode facts frame))
          ((and (eq? op 'if) (pair? operands))
           (cons op (append (as-code (list (car operands)))
                            (translate-each (cdr operands) mode facts frame))))
          ((and (or (memq op arithmetic) (memq op number-tests)) (not (found? 'made-by-generate)))
           (cons op (translate-each operands 'number facts frame)))
          ((operator-name? op) (cons op (as-code operands)))
          (else (lose!)))))

(define (translate-bindings keyword bindings body mode facts frame)
  (let ((pairs (and bindings (map (lambda (binding) (items binding frame)) bindings))))
    (found! 'binds)
    (if (and pairs (all (lambda (p) (and p (= (length p) 2))) pairs)
             (all (lambda (p) (free-name? (symbol-made-by (car p) frame))) pairs))
        (let* ((made (pair-up (map (lambda (p) (symbol-made-by (car p) frame)) pairs)
                              (translate-each (seconds pairs) 'code facts frame)))
               (body (translate body mode facts frame)))
          (within-lets (if (eq? keyword 'let) (list made) (reverse (map list made))) body))
        (lose!))))

(define (translate-clauses clauses mode facts frame)
  (let ((clause (and (pair? clauses) (items (car clauses) frame))))
    (cond ((null? clauses) ''#f)
          ((not (and clause (= (length clause) 2))) (lose!))
          ((eq? (symbol-made-by (car clause) frame) 'else) (translate (cadr clause) mode facts frame))
          (else (list 'if (translate (car clause) 'code facts frame)
                      (translate (cadr clause) mode facts frame)
                      (translate-clauses (cdr clauses) mode facts frame))))))

;; The operands of `op`, of which there may be any number.
(define (translate-operands e op facts frame)
  (define (rest e) (translate e op facts frame))
  (let ((parts (halves e))
        (mode (if (memq op '(+ *)) 'number 'code)))
    (cond ((equal? e ''()) (list op))
          ((and parts (eq? mode 'number))
           (list op (translate (car parts) mode facts frame) (rest (cadr parts))))
          ;; The last operand of `and` gives the result, so it must be known to be the last.
          ((and parts (or (eq? op 'or) (test-code? (car parts) frame)))
           (list op (translate (car parts) mode facts frame) (rest (cadr parts))))
          ((and (form? 'append e) (not (eq? op 'and))) (list op (rest (cadr e)) (rest (caddr e))))
          (else (lose!)))))

(define (test-code? e frame)
  (let* ((parts (halves (view e frame)))
         (op (and parts (symbol-made-by (car parts) frame))))
    (or (memq op number-tests) (memq op '(eq? eqv? equal? null? pair? not)))))

;;; Calls of the generator's own functions. Each is read once for every mode and every list of
;;; *classes* of arguments that it is called with.

(define (argument-class e mode facts frame)
  (cond ((depth? e frame) 'depth)
        ((or (eq? mode 'value) (found? 'made-by-generate)) 'other)
        ((numeric? e facts frame) 'number)
        ((input? e frame) 'input)
        ((builds-code? e frame) 'code)
        ((symbol-made-by e frame) => quoted)
        (else 'other)))

(define (builds-code? e frame)
  (let ((e (view e frame)))
    (cond ((symbol? e) (eq? (class-of e frame) 'code))
          ((memq (car e) '(let if)) (builds-code? (caddr e) frame))
          (else (and (halves e) (operator-name? (symbol-made-by (car (halves e)) frame)))))))

(define (passed? class) (not (or (eq? class 'depth) (constant? class))))

(define (translate-call e mode facts frame)
  (let ((classes (map (lambda (a) (argument-class a mode facts frame)) (cdr e))))
    (cons (reading-of (assq (car e) generator) mode classes)
          (gather (lambda (pair)
                    (if (passed? (cadr pair))
                        (list (translate (car pair) (if (eq? (cadr pair) 'code) 'code 'value)
                                         facts frame))
                        '()))
                  (pair-up (cdr e) classes)))))

(define (reading-of f mode classes)
  (let ((key (cons (car f) (cons mode classes))))
    (unless (assoc key readings)
      (let* ((name (claim! (source-name f)))
             (frame (make-frame))
             (parameters (pair-up (map-forwards (lambda (x) (new-variable! x frame)) (cadr f)) classes))
             (env (map (lambda (x p) (list x (if (constant? (cadr p)) (cadr p) (car p))))
                       (cadr f) parameters)))
        (set! readings (cons (cons key name) readings))
        (for-each (lambda (p) (classify! (car p) (cadr p) frame)) parameters)
        (let ((body (translate (rename (caddr f) env frame) mode '() frame)))
          ;; Code that is passed as an argument is run before the call. That is right only if the
          ;; generated program would have been sure to run it.
          (for-each (lambda (p)
                      (when (eq? (cadr p) 'code)
                        (found! 'moves-variables)
                        (unless (surely-uses? (car p) body) (lose!))))
                    parameters)
          (add-degenerated! name (firsts (keep (lambda (p) (passed? (cadr p))) parameters)) body))))
    (cdr (assoc key readings))))

;; A function that `generate` made says which of the source's it came from, when it is too deep.
(define (source-name f)
  (let ((parts (match '(if ? (stop-unfolding (quote ?) . ?) ?) (caddr f))))
    (if parts (cadr parts) (car f))))

(define (surely-uses? x e)
  (cond ((symbol? e) (eq? e x))
        ((memq (car e) '(if and or when unless))
         (and (pair? (cdr e))
              (or (surely-uses? x (cadr e))
                  (and (match '(if ? ? ?) e) (surely-uses? x (caddr e)) (surely-uses? x (cadddr e))))))
        (else (some (lambda (part) (surely-uses? x part)) (subexpressions e)))))
