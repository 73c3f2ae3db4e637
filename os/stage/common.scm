;;; Lists and sets, for the files that need not keep to the subset.

(define (keep wanted? items)
  (cond ((null? items) '())
        ((wanted? (car items)) (cons (car items) (keep wanted? (cdr items))))
        (else (keep wanted? (cdr items)))))

(define (some holds? items) (and (pair? items) (or (holds? (car items)) (some holds? (cdr items)))))
(define (all holds? items) (or (null? items) (and (holds? (car items)) (all holds? (cdr items)))))

(define (gather f items) (if (null? items) '() (append (f (car items)) (gather f (cdr items)))))

;; Like `map`, but sure to go from left to right, so that names are given out in a fixed order.
(define (map-forwards f items)
  (if (null? items)
      '()
      (let ((first (f (car items))))
        (cons first (map-forwards f (cdr items))))))

(define (union a b)
  (cond ((null? a) b)
        ((memq (car a) b) (union (cdr a) b))
        (else (union (cdr a) (cons (car a) b)))))

(define (difference a b) (keep (lambda (x) (not (memq x b))) a))
(define (intersection a b) (keep (lambda (x) (memq x b)) a))

;; Everything that can be reached from `roots`, they included, compared with `eq?`.
(define (reachable roots successors)
  (let visit ((pending roots) (seen '()))
    (cond ((null? pending) (reverse seen))
          ((memq (car pending) seen) (visit (cdr pending) seen))
          (else (visit (append (successors (car pending)) (cdr pending))
                       (cons (car pending) seen))))))

;;; Questions about programs in the core language.

(define (free-variables e)
  (let walk ((e e) (bound '()) (found '()))
    (define (walk-each es found)
      (if (null? es) found (walk-each (cdr es) (walk (car es) bound found))))
    (cond ((symbol? e) (if (or (memq e bound) (memq e found)) found (cons e found)))
          ((form? 'let e)
           (walk (caddr e) (append (firsts (cadr e)) bound) (walk-each (seconds (cadr e)) found)))
          (else (walk-each (subexpressions e) found)))))

(define (as-definitions program)
  (map (lambda (f) `(define (,(car f) ,@(cadr f)) ,(sugar (caddr f)))) program))

;; A table of (function operator ...).
(define (call-graph program)
  (map (lambda (f) (cons (car f) (operator-names (cddr f) '()))) program))

(define (successors-in graph)
  (lambda (node) (let ((row (assq node graph))) (if row (cdr row) '()))))

(define (predecessors-in graph)
  (lambda (node) (firsts (keep (lambda (row) (memq node (cdr row))) graph))))

;; The rows of a graph, in the reverse of the order in which a depth-first search finishes them. In
;; a graph with no cycles, that puts each caller before its callees.
(define (callers-first graph)
  (define seen '())
  (define ordered '())
  (define (visit! name)
    (let ((row (assq name graph)))
      (when (and row (not (memq name seen)))
        (set! seen (cons name seen))
        (for-each visit! (cdr row))
        (set! ordered (cons row ordered)))))
  (for-each visit! (firsts graph))
  ordered)

;; The functions that may call themselves, by Kosaraju's algorithm. In the order of `callers-first`,
;; whatever leads to the first of the remaining rows must be in a cycle with it.
(define (recursive-functions program)
  (let next ((rows (callers-first (call-graph program))) (found '()))
    (if (null? rows)
        found
        (let* ((callers (predecessors-in rows))
               (cycle (reachable (callers (caar rows)) callers)))
          (next (keep (lambda (row) (not (memq (car row) cycle))) (cdr rows))
                (append cycle found))))))

;; The definitions that the entry needs, in their order.
(define (needed-definitions program)
  (let ((needed (reachable (list (caar program)) (successors-in (call-graph program)))))
    (keep (lambda (f) (memq (car f) needed)) program)))

;; An `if` whose test was an `and` or an `or`, as two that can be decided separately; or #f. The
;; price is a second copy of one branch, which must therefore be small.
(define (split-test e)
  (let ((both (and-parts (cadr e))) (either (or-parts (cadr e))) (yes (caddr e)) (no (cadddr e)))
    (cond ((and both (small? no)) `(if ,(car both) (if ,(cadr both) ,yes ,no) ,no))
          ((and either (small? yes)) `(if ,(car either) ,yes (if ,(cadr either) ,yes ,no)))
          (else #f))))

(define (small? e) (>= (room-left (list e) 12) 0))

;; The two operands of what was an `and` or an `or` in the source, or #f.
(define (and-parts e) (and (form? 'if e) (equal? (cadddr e) ''#f) (list (cadr e) (caddr e))))

(define (or-parts e)
  (and (form? 'let e) (= (length (cadr e)) 1) (form? 'if (caddr e))
       (let ((binding (car (cadr e))) (body (caddr e)))
         (and (eq? (cadr body) (car binding)) (eq? (caddr body) (car binding))
              (not (memq (car binding) (free-variables (cadddr body))))
              (list (cadr binding) (cadddr body))))))
