;;; The composer, which removes data that one function builds only for another to take apart.
;;;
;;; It works on *nests* of calls, such as (sum (squares (upto _ _))), where `_` is a hole for
;;; any value. Each nest becomes one function of the new program, with a parameter for each hole.
;;;
;;;   Driving       Unfold the innermost call, and move its consumer into each of its branches.
;;;                 Where a branch gives a `cons`, unfold the consumer, whose tests and selectors
;;;                 can then be done at once.
;;;   Folding       The calls that remain form new nests. One that has been seen before becomes a
;;;                 call of the function that was made for it.
;;;   Generalising  A nest that is a grown copy of one that led to it may grow for ever, so the
;;;                 parts in which the two differ are replaced by holes.
;;;
;;; No computation is dropped or repeated, but they may change places. A program here is a list of
;;; (name parameters body inspected), made by composition.scm. This file keeps to the subset, so
;;; that the specialiser can be applied to it.

(define (compose program name parameters e)
  (let ((work (start (list (list #f name)))))
    (finish (compose-nests
             program
             (add-version work (list parameters
                                     (fold-nests (drive e (pair-up parameters parameters)
                                                        parameters program)
                                                 '() work program)))))))

;; The bookkeeping is the specialiser's. A key is ((function name ancestors) nest), in which the
;; ancestors are the nests that led to this one.
(define (compose-nests program work)
  (if (finished? work)
      work
      (let* ((key (wanted-key work))
             (filled (fill-holes (cadr key) 'value '() program))
             (parameters (reverse (cdr filled)))
             (body (unfold-nest (car filled) parameters program))
             (ancestors (cons (cadr key) (caddr (car key)))))
        (compose-nests program
                       (add-version work
                                    (list parameters (fold-nests body ancestors work program)))))))

(define (call? e program) (and (pair? e) (assq (car e) program) #t))

;; Gives (expression . variables), with a new variable for each hole, named after its parameter.
(define (fill-holes nest name variables program)
  (cond ((eq? nest '_) (let ((new (fresh-name name variables))) (cons new (cons new variables))))
        ((constant? nest) (cons nest variables))
        (else (let* ((names (if (call? nest program)
                                (cadr (assq (car nest) program))
                                (list name name)))
                     (filled (fill-each (cdr nest) names variables program)))
                (cons (cons (car nest) (car filled)) (cdr filled))))))

(define (fill-each nests names variables program)
  (if (null? nests)
      (cons '() variables)
      (let* ((first (fill-holes (car nests) (car names) variables program))
             (rest (fill-each (cdr nests) (cdr names) (cdr first) program)))
        (cons (cons (car first) (car rest)) (cdr rest)))))

;;; Driving. `scope` lists the variables of the new code, and `env` gives each variable of the old
;;; code a value: a new variable, a constant, or a `cons` of values.

(define (unfold-nest e scope program)
  (let ((f (assq (car e) program)))
    (visit-arguments #t f '() (cdr e) (cadddr f) scope program)))

;; Goes through the arguments that f inspects, moving the call into their branches. If `unfolding`,
;; it also unfolds those that are calls, and then f itself.
(define (visit-arguments unfolding f done rest inspected scope program)
  (cond ((and (null? rest) unfolding)
         (drive-body (cadr f) (reverse done) (caddr f) '() scope program))
        ((null? rest) (cons (car f) (reverse done)))
        ((and (car inspected)
              (if unfolding
                  (call? (car rest) program)
                  (or (form? 'if (car rest)) (form? 'let (car rest)))))
         (into-branches (if unfolding (unfold-nest (car rest) scope program) (car rest))
                        unfolding f done (cdr rest) (cdr inspected) scope program))
        (else (visit-arguments unfolding f (cons (car rest) done) (cdr rest) (cdr inspected)
                               scope program))))

(define (into-branches e unfolding f done rest inspected scope program)
  (cond ((form? 'if e)
         (list 'if (cadr e)
               (into-branches (caddr e) unfolding f done rest inspected scope program)
               (into-branches (cadddr e) unfolding f done rest inspected scope program)))
        ((widens? e scope)
         (list 'let (cadr e)
               (into-branches (caddr e) unfolding f done rest inspected
                              (cons (caar (cadr e)) scope) program)))
        (else (visit-arguments (and unfolding (or (form? 'cons e) (constant? e)))
                               f (cons e done) rest inspected scope program))))

;; Whether e is a `let` that can take in more code without hiding a variable from it.
(define (widens? e scope) (and (form? 'let e) (not (memq (caar (cadr e)) scope))))

(define (drive e env scope program)
  (cond ((symbol? e) (cadr (assq e env)))
        ((constant? e) e)
        ((eq? (car e) 'let)
         (drive-body (firsts (cadr e)) (drive-each (seconds (cadr e)) env scope program)
                     (caddr e) env scope program))
        ((eq? (car e) 'if)
         (let ((test (drive (cadr e) env scope program)))
           (cond ((equal? test ''#f) (drive (cadddr e) env scope program))
                 ((value-with-parts? test) (drive (caddr e) env scope program))
                 (else (cons 'if (cons test (drive-each (cddr e) env scope program)))))))
        ((call? e program)
         (let ((f (assq (car e) program)))
           (visit-arguments #f f '() (drive-each (cdr e) env scope program) (cadddr f)
                            scope program)))
        (else (drive-primitive (car e) (drive-each (cdr e) env scope program)))))

(define (drive-each es env scope program)
  (if (null? es)
      '()
      (cons (drive (car es) env scope program) (drive-each (cdr es) env scope program))))

(define (value? e) (or (symbol? e) (value-with-parts? e)))
(define (value-with-parts? e)
  (or (constant? e) (and (form? 'cons e) (value? (cadr e)) (value? (caddr e)))))

(define (drive-primitive op operands)
  (let ((a (car operands)))
    (if (and (form? 'cons a) (value? a) (memq op '(car cdr pair? null? symbol? number?)))
        (case op
          ((car) (cadr a))
          ((cdr) (caddr a))
          (else (quoted (eq? op 'pair?))))
        (or (fold-constants op operands) (cons op operands)))))

;; Drives `body` with `names` bound to code that has been driven already.
(define (drive-body names operands body env scope program)
  (if (null? names)
      (drive body env scope program)
      (let ((name (car names))
            (operand (car operands)))
        (cond ((value? operand)
               (drive-body (cdr names) (cdr operands) body (cons (list name operand) env)
                           scope program))
              ((widens? operand scope)
               (list 'let (cadr operand)
                     (drive-body names (cons (caddr operand) (cdr operands)) body env
                                 (cons (caar (cadr operand)) scope) program)))
              (else
               (let* ((new (fresh-name name scope))
                      (parted (take-computation operand new)))
                 (bind-late new (car parted)
                            (drive-body names (cons (cdr parted) (cdr operands)) body env
                                        (cons new scope) program)
                            program)))))))

;; Gives (computation . rest): the first part of a `cons` that is not a value, and the `cons` with
;; the variable in its place. The pair thus stays in view, while its parts are computed once.
(define (take-computation e variable)
  (cond ((not (form? 'cons e)) (cons e variable))
        ((value? (cadr e))
         (let ((parted (take-computation (caddr e) variable)))
           (cons (car parted) (list 'cons (cadr e) (cdr parted)))))
        (else (let ((parted (take-computation (cadr e) variable)))
                (cons (car parted) (list 'cons (cdr parted) (caddr e)))))))

;; Like (let ((x e)) body), but a call moves down to the one place on each path that uses it, where
;; it may join a nest. On a path that has no use for it, `discard` runs it, in case it faults.
(define (bind-late x e body program)
  (let ((parts (subexpressions body)))
    (cond ((not (call? e program)) (list 'let (list (list x e)) body))
          ((eq? body x) e)
          ((equal? body ''#t) (list 'discard e))
          ((not (occurs? x body)) (list 'let (list (list x (list 'discard e))) body))
          ((and (form? 'if body) (not (occurs? x (cadr body))))
           (list 'if (cadr body)
                 (bind-late x e (caddr body) program)
                 (bind-late x e (cadddr body) program)))
          ((= (parts-using x parts) 1) (with-subexpressions body (bind-in-part x e parts program)))
          (else (list 'let (list (list x e)) body)))))

(define (bind-in-part x e parts program)
  (if (occurs? x (car parts))
      (cons (bind-late x e (car parts) program) (cdr parts))
      (cons (car parts) (bind-in-part x e (cdr parts) program))))

(define (occurs? x e)
  (cond ((symbol? e) (eq? e x))
        ((and (form? 'let e) (eq? (caar (cadr e)) x)) (occurs? x (cadr (car (cadr e)))))
        (else (> (parts-using x (subexpressions e)) 0))))

(define (parts-using x es)
  (if (null? es) 0 (+ (if (occurs? x (car es)) 1 0) (parts-using x (cdr es)))))

;;; Folding.

(define (fold-nests e ancestors work program)
  (if (call? e program)
      (let ((nest (safe-nest (nest-of e program) ancestors work)))
        (cons (list (list (car e) (nest-name (cdr nest) (car nest)) ancestors) nest)
              (fold-each (hole-contents nest e '()) ancestors work program)))
      (with-subexpressions e (fold-each (subexpressions e) ancestors work program))))

(define (fold-each es ancestors work program)
  (if (null? es)
      '()
      (cons (fold-nests (car es) ancestors work program)
            (fold-each (cdr es) ancestors work program))))

(define (nest-of e program)
  (cond ((constant? e) e)
        ((or (form? 'cons e) (call? e program)) (cons (car e) (nests-of (cdr e) program)))
        (else '_)))

(define (nests-of es program)
  (if (null? es) '() (cons (nest-of (car es) program) (nests-of (cdr es) program))))

(define (hole-contents nest e later)
  (cond ((eq? nest '_) (cons e later))
        ((constant? nest) later)
        (else (contents-of-each (cdr nest) (cdr e) later))))

(define (contents-of-each nests es later)
  (if (null? nests)
      later
      (hole-contents (car nests) (car es) (contents-of-each (cdr nests) (cdr es) later))))

;; sum-squares-upto, from the first call among the arguments at each level.
(define (nest-name nests name)
  (cond ((null? nests) name)
        ((or (eq? (car nests) '_) (memq (caar nests) '(quote cons))) (nest-name (cdr nests) name))
        (else (nest-name (cdar nests) (hyphenate name (symbol->string (caar nests)))))))

;;; Generalising. A long line of ancestors gives up its constants, and after 200 functions nothing
;;; more is composed, so the composer always ends.

(define (safe-nest nest ancestors work)
  (cond ((assoc (list nest) (versions-of (list nest) (work-table work))) nest)
        ((> (work-count work) 200) (cons (car nest) (holes-for (cdr nest))))
        ((> (length ancestors) 40) (generalise (without-constants nest) ancestors))
        (else (generalise nest ancestors))))

(define (holes-for nests) (if (null? nests) '() (cons '_ (holes-for (cdr nests)))))

(define (without-constants nest)
  (cond ((or (eq? nest '_) (constant? nest)) '_)
        (else (cons (car nest) (each-without-constants (cdr nest))))))

(define (each-without-constants nests)
  (if (null? nests)
      '()
      (cons (without-constants (car nests)) (each-without-constants (cdr nests)))))

(define (generalise nest ancestors)
  (cond ((null? ancestors) nest)
        ((and (couples? (car ancestors) nest) (not (delivered? (cdar ancestors) (cdr nest))))
         (generalise (common-nest (car ancestors) nest) (cdr ancestors)))
        (else (generalise nest (cdr ancestors)))))

;; Whether an argument that was a call has become a pair. That is progress, and not growth.
(define (delivered? before after)
  (and (pair? before)
       (or (and (form? 'cons (car after)) (pair? (car before))
                (not (memq (caar before) '(cons quote))))
           (delivered? (cdr before) (cdr after)))))

;; Homeomorphic embedding: whether a can be had from b by striking parts out.
(define (embeds? a b)
  (or (couples? a b) (and (pair? b) (not (constant? b)) (embeds-in-some? a (cdr b)))))

(define (couples? a b)
  (cond ((or (eq? a '_) (eq? b '_)) (eq? a b))
        ((not (eq? (car a) (car b))) #f)
        ((constant? a) (or (equal? a b) (< (datum-size (cadr a)) (datum-size (cadr b)))))
        (else (each-embeds? (cdr a) (cdr b)))))

(define (embeds-in-some? a bs) (and (pair? bs) (or (embeds? a (car bs)) (embeds-in-some? a (cdr bs)))))
(define (each-embeds? as bs)
  (or (null? as) (and (embeds? (car as) (car bs)) (each-embeds? (cdr as) (cdr bs)))))

(define (datum-size x)
  (cond ((number? x) (min (abs x) 1000000))
        ((pair? x) (+ 1 (datum-size (car x)) (datum-size (cdr x))))
        (else 0)))

(define (common-nest a b)
  (cond ((equal? a b) a)
        ((and (pair? a) (pair? b) (eq? (car a) (car b)) (not (constant? a)))
         (cons (car a) (common-nests (cdr a) (cdr b))))
        (else '_)))

(define (common-nests as bs)
  (if (null? as) '() (cons (common-nest (car as) (car bs)) (common-nests (cdr as) (cdr bs)))))
