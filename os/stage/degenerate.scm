;;; Degeneration: from a generating extension to a program that takes all its inputs at once.
;;;
;;; Where a generator builds code that would do something, we write code that does it:
;;;
;;;   (define (product n)                          (define (product n x)
;;;     (if (= n 0)                                  (if (= n 0)
;;;         1                               =>           1
;;;         (list '* 'x (product (- n 1)))))             (* x (product (- n 1) x))))
;;;
;;; This is an interpreter composed with the generator, the composition having been worked out
;;; once and for all: the degenerating interpreter of section 7, in the form of a translator.
;;; This file finds the definitions that a generator makes, and templates.scm reads their bodies.
;;; A generator may compute its code in ways that cannot be followed. The result is then #f.

;; The state of one degeneration.
(define generator '())
(define generator-loops '())   ; those of its functions that may call themselves
(define names-taken '())       ; ours must differ from any name that the generated code might use
(define variables-taken '())
(define generated '())         ; (name-or-label our-name parameters) for each generated function
(define readings '())          ; ((function mode class ...) . our-name) for the generator's own
(define degenerated '())       ; (our-name parameters body) for both
(define findings '())

(define (found! finding) (set! findings (union (list finding) findings)))
(define (found? finding) (memq finding findings))
(define (lose!) (found! 'lost) ''#f)

(define (claim! name)
  (set! names-taken (cons (fresh-name name (append variables-taken names-taken)) names-taken))
  (car names-taken))

(define (add-degenerated! name parameters body)
  (set! degenerated (cons (list name parameters body) degenerated)))

;; `program` is the generator in the core language. The result is a list of definitions, whose
;; entry takes the generator's parameters and then `late-count` more.
(define (degenerate program late-count made-by-generate)
  (set! generator program)
  (set! findings (if made-by-generate '(made-by-generate) '()))
  (set! generator-loops (recursive-functions program))
  (set! names-taken (symbols-in (code-constants program) (reserved-names)))
  (set! variables-taken '())
  (set! generated '())
  (set! readings '())
  (set! degenerated '())
  (let* ((early (map-forwards (lambda (x) (claim! (hyphenate x "input"))) (cadr (car program))))
         (frame (make-frame))
         (body (rename (caddr (car program)) (pair-up (cadr (car program)) early) frame)))
    (for-each (lambda (x) (classify! x 'input frame)) early)
    (let ((entry ((if made-by-generate read-versions! read-definitions!) body frame)))
      (and entry
           (= (length (car entry)) late-count)
           (not (found? 'lost))
           ;; A `let` in the generated code might capture a variable that we have looked up already.
           (not (and (found? 'binds) (found? 'moves-variables)))
           (close-functions (cons (list (claim! 'all-at-once) (append early (car entry)) (cadr entry))
                                  (reverse degenerated))
                            early)))))

;; The constants that may become code, which the specialiser's labels and messages cannot.
(define (code-constants program)
  (define (walk e)
    (cond ((constant? e) (cdr e))
          ((and (found? 'made-by-generate) (pair? e) (memq (car e) '(wanted-value stop-unfolding)))
           '())
          (else (gather walk (subexpressions e)))))
  (define (labels-in e)
    (if (form? 'wanted? e) (walk e) (gather labels-in (subexpressions e))))
  (let* ((bodies (map caddr program))
         (labels (if (found? 'made-by-generate) (gather labels-in bodies) '())))
    (keep (lambda (constant) (not (member constant labels))) (gather walk bodies))))

;;; There are two ways to deliver a program. Each reader gives (parameters body) for its entry.

;; By hand: a list of definitions whose names and parameters are fixed.
(define (read-definitions! body frame)
  (let ((definitions (definitions-made-by body frame)))
    (and (pair? definitions)
         (begin
           (set! generated (map-forwards (lambda (d) (list (car d) (claim! (car d)) (cadr d)))
                                         definitions))
           (when (pair? (cdr definitions)) (found! 'binds))
           (for-each (lambda (d ours)
                       (add-degenerated! (cadr ours) (cadr d) (translate (caddr d) 'code '() frame)))
                     definitions generated)
           (list (caddr (car generated)) (cons (cadr (car generated)) (caddr (car generated))))))))

;; Lists (name parameters e), where e makes the body. What encloses the list goes into each e.
(define (definitions-made-by e frame)
  (define (with-body d body) (list (car d) (cadr d) body))
  (let ((e (view e frame)))
    (cond ((form? 'let e)
           (let ((inner (definitions-made-by (caddr e) frame)))
             (and inner (map (lambda (d) (with-body d (list 'let (cadr e) (caddr d)))) inner))))
          ((form? 'if e)
           (let ((yes (definitions-made-by (caddr e) frame))
                 (no (definitions-made-by (cadddr e) frame)))
             (and yes no (equal? (firsts yes) (firsts no)) (equal? (seconds yes) (seconds no))
                  (map (lambda (a b) (with-body a (list 'if (cadr e) (caddr a) (caddr b)))) yes no))))
          ((equal? e ''()) '())
          ((halves e) => (lambda (parts)
                           (let ((first (definition-made-by (car parts) frame))
                                 (rest (definitions-made-by (cadr parts) frame)))
                             (and first rest (cons first rest)))))
          (else #f))))

(define (definition-made-by e frame)
  (let ((e (view e frame)))
    (if (form? 'let e)
        (let ((d (definition-made-by (caddr e) frame)))
          (and d (list (car d) (cadr d) (list 'let (cadr e) (caddr d)))))
        (let* ((parts (items e frame))
               (header (and parts (= (length parts) 3) (eq? (symbol-made-by (car parts) frame) 'define)
                            (names-made-by (cadr parts) frame))))
          (and (pair? header) (list (car header) (cdr header) (caddr parts)))))))

;; By `generate`: the loop of `make-versions` in specialiser.scm, which makes each version of each
;; piece as it is wanted. We make one function of a piece, with its static values as parameters.
(define (read-versions! body frame)
  (let* ((call (match '(finish (? (start ?))) body))
         (loop (and call (assq (car call) generator)))
         (work (and loop (pair? (cadr loop)) (car (cadr loop))))
         (step (and work (match `(if (finished? ,work) ,work (,(car loop) (add-version ,work ?)))
                                (caddr loop))))
         (pieces (if step (wanted-pieces (car step) work) '())))
    (set! generated (map-forwards (lambda (label) (list label (claim! (cadr label)) #f))
                                  (firsts pieces)))
    (let ((lates (map-forwards (lambda (piece) (read-piece! (car piece) (cadr piece) work)) pieces)))
      (and (pair? pieces)
           (list (car lates)
                 (translate (list 'cons (cadr call) (quoted (car lates))) 'code '() frame))))))

(define (wanted-pieces e work)
  (let ((parts (match `(if (wanted? ,work (quote ?)) ? ?) e)))
    (if parts (cons parts (wanted-pieces (caddr parts) work)) '())))

;; e makes (parameters body). Gives those parameters.
(define (read-piece! label e work)
  (let* ((frame (make-frame))
         (statics (map-forwards (lambda (x) (new-variable! x frame)) (cddr label)))
         (env (pair-up (map (lambda (x) `(wanted-value ,work ',x)) (cddr label)) statics)))
    (let unwrap ((e (rename e env frame)) (lets '()))
      (if (form? 'let e)
          (unwrap (caddr e) (cons (cadr e) lets))
          (let* ((parts (items e frame))
                 (late (and parts (= (length parts) 2) (names-made-by (car parts) frame))))
            (if late
                (add-degenerated! (cadr (assoc label generated)) (append statics late)
                                  (translate (within-lets lets (cadr parts)) 'code '() frame))
                (lose!))
            (or late '()))))))

(define (within-lets lets e) (if (null? lets) e (within-lets (cdr lets) (list 'let (car lets) e))))

;; The parts of `tree` that stand where `pattern` has a `?`, or #f if the rest differs.
(define (match pattern tree)
  (cond ((eq? pattern '?) (list tree))
        ((and (pair? pattern) (pair? tree))
         (let* ((first (match (car pattern) (car tree)))
                (rest (and first (match (cdr pattern) (cdr tree)))))
           (and rest (append first rest))))
        (else (and (equal? pattern tree) '()))))

;;; `product` above writes x without binding it: x means whatever it means where the code is put.
;;; So each function takes the variables that it or its callees leave free as extra parameters.

(define (close-functions functions early)
  (define (passing extras e)
    (let ((parts (map (lambda (part) (passing extras part)) (subexpressions e)))
          (row (and (pair? e) (assq (car e) extras))))
      (if row (cons (car e) (append parts (cdr row))) (with-subexpressions e parts))))
  (let again ((extras (map (lambda (f) (list (car f))) functions)))
    (let* ((bodies (map (lambda (f) (passing extras (caddr f))) functions))
           (more (map (lambda (f body row)
                        (append row (difference (free-variables body) (append (cadr f) (cdr row)))))
                      functions bodies extras)))
      (cond ((not (equal? more extras)) (again more))
            ((all (lambda (g) (null? (difference (cdr (assq (cadr g) extras)) early))) generated)
             (map (lambda (f body row) `(define (,(car f) ,@(cadr f) ,@(cdr row)) ,body))
                  functions bodies extras))
            (else #f)))))
