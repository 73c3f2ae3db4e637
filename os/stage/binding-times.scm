;;; Binding-time analysis: what can be done early (static), and what must wait (dynamic).
;;;
;;; The result is a list of *pieces*, the entry first. A function gives one piece for each division
;;; of its parameters that it is called with. The kind of a piece says what happens to its calls:
;;;
;;;   call     Everything is static, so the call is evaluated.
;;;   unfold   The call is replaced by the code of the body.
;;;   memo     The call stays, and goes to a version of the piece made for its static values.
;;;
;;; Unfolding a loop would not end if the test that ends the loop is dynamic. So each dynamic `if`
;;; with a call to unfold inside it is cut out to be a memo piece of its own.
;;;
;;;   static expressions                 dynamic expressions
;;;   x, (quote datum)                   x, (quote datum)
;;;   (unary op s), (binary op s s)      (code op d ...), where op may be `if`
;;;   (error s ...)                      (lift s)
;;;   (if s s s)                         (choose s d d)
;;;   (let ((x s) ...) s)                (bind ((x s) ...) d ((x d) ...))
;;;   (call piece cost)                  (unfold piece cost), (memo piece)
;;;
;;; A piece takes its parameters from the variables of the same names where it is called, so a
;;; `let` or a `bind` around the call passes the arguments.

;; These give vectors, or results that differ from one Scheme to another.
(define late-primitives '(list->vector / expt sqrt))

;; `early` names the static parameters of the entry, and `generalised` lists (function variable)
;; for variables that are to be dynamic even where they could be static. An item (function) says
;; that no call of it is to be evaluated.
(define (annotate program early generalised)
  (let* ((pieces (annotate-once program early generalised))
         (flows (static-flows pieces))
         (more (needless-growth pieces flows)))
    (if (all (lambda (variable) (member variable generalised)) more)
        (map (lambda (piece)
               (list (car piece) (piece-kind piece) (piece-label piece) (piece-dynamics piece)
                     (with-costs (piece-body piece) 0) (suspects piece flows)))
             pieces)
        (annotate program early (append more generalised)))))

;; The operators whose result is dynamic whatever their operands: the late primitives, functions
;; that are defined elsewhere, and functions that may call either.
(define (late-operators program generalised)
  (let* ((graph (call-graph program))
         (known (append '(quote if let error) (unary-primitives) (binary-primitives)))
         (used (union (gather cdr graph) '())))
    (reachable (append late-primitives
                       (firsts (keep (lambda (item) (null? (cdr item))) generalised))
                       (difference (difference used known) (firsts program)))
               (predecessors-in graph))))

(define (annotate-once program early generalised)
  (define late (late-operators program generalised))
  (define names '())
  (define divisions '())
  (define pieces '())

  (define (new-piece-name function)
    (set! names (cons (fresh-name function names) names))
    (car names))

  (define (add-piece! name kind function statics dynamics body)
    (set! pieces (cons (list name kind (cons name (cons function statics)) dynamics body) pieces)))

  ;; In what follows, `known` lists the static variables in scope.
  (define (static? e known)
    (cond ((symbol? e) (memq e known))
          ((eq? (car e) 'quote) #t)
          ((eq? (car e) 'let)
           (and (all-static? (seconds (cadr e)) known)
                (static? (caddr e) (append (firsts (cadr e)) known))))
          (else (and (all-static? (cdr e) known) (not (memq (car e) late))))))

  (define (all-static? es known)
    (or (null? es) (and (static? (car es) known) (all-static? (cdr es) known))))

  ;; The name of the piece for this division of a function, which is made when first asked for.
  (define (piece-for f kind statics)
    (let* ((division (cons (car f) (cons kind statics)))
           (made (assoc division divisions)))
      (if made
          (cdr made)
          (let ((name (new-piece-name (car f))))
            (set! divisions (cons (cons division name) divisions))
            (add-piece! name kind (car f) statics (difference (cadr f) statics)
                        (if (eq? kind 'call)
                            (as-static (caddr f))
                            (as-dynamic (caddr f) statics (car f) (eq? kind 'memo))))
            name))))

  (define (as-static e)
    (if (or (symbol? e) (constant? e))
        e
        (let ((parts (map-forwards as-static (subexpressions e)))
              (f (assq (car e) program)))
          (cond (f (list 'let (pair-up (cadr f) parts) (list 'call (piece-for f 'call (cadr f)))))
                ((memq (car e) '(if let error)) (with-subexpressions e parts))
                (else (cons (if (null? (cdr parts)) 'unary 'binary) (cons (car e) parts)))))))

  ;; `guarded` says that we are inside a memo piece already, so a loop through here will close.
  (define (as-dynamic e known function guarded)
    (define (part e) (as-dynamic e known function guarded))
    (cond ((constant? e) e)
          ((static? e known) (list 'lift (as-static e)))
          ((symbol? e) e)
          ((eq? (car e) 'if)
           (cond ((static? (cadr e) known)
                  (let ((test (as-static (cadr e))))
                    (cons 'choose (cons test (map-forwards part (cddr e))))))
                 ((and (partly-static? (cadr e) known) (split-test e)) => part)
                 ((or guarded (not (calls-function? (cddr e))))
                  (cons 'code (cons 'if (map-forwards part (cdr e)))))
                 (else (cut-out e known function))))
          ((eq? (car e) 'let)
           (as-bind (cadr e) function known part
                    (lambda (statics)
                      (as-dynamic (caddr e) (append statics (difference known (firsts (cadr e))))
                                  function guarded))))
          ((assq (car e) program)
           => (lambda (f)
                (as-bind (pair-up (cadr f) (cdr e)) (car f) known part
                         (lambda (statics)
                           (let ((kind (if (null? statics) 'memo 'unfold)))
                             (list kind (piece-for f kind statics)))))))
          (else (cons 'code (cons (car e) (map-forwards part (cdr e)))))))

  ;; Binds variables of the function `owner`. `make-body` is told which of them are static. A
  ;; dynamic variable that is passed on under its own name needs no binding.
  (define (as-bind bindings owner known as-operand make-body)
    (let* ((early (keep (lambda (binding)
                          (and (static? (cadr binding) known)
                               (not (member (list owner (car binding)) generalised))))
                        bindings))
           (late (keep (lambda (binding)
                         (or (not (eq? (car binding) (cadr binding))) (memq (car binding) known)))
                       (difference bindings early)))
           (early-operands (map-forwards as-static (seconds early)))
           (late-operands (map-forwards as-operand (seconds late))))
      (list 'bind (pair-up (firsts early) early-operands) (make-body (firsts early))
            (pair-up (firsts late) late-operands))))

  (define (calls-function? es)
    (some (lambda (e) (or (and (pair? e) (assq (car e) program))
                          (calls-function? (subexpressions e))))
          es))

  (define (cut-out e known function)
    (let* ((name (new-piece-name function))
           (free (parameters-first (reverse (free-variables e)) function))
           (statics (intersection free known)))
      (add-piece! name 'memo function statics (difference free statics)
                  (as-dynamic e statics function #t))
      (list 'memo name)))

  (define (parameters-first variables function)
    (let ((parameters (cadr (assq function program))))
      (append (intersection parameters variables) (difference variables parameters))))

  ;; In (if (or (= n 0) (= x 0)) ...), the static half of the test may be what ends the loop.
  (define (partly-static? test known)
    (or (static? test known)
        (some (lambda (part) (partly-static? part known))
              (or (and-parts test) (or-parts test) '()))))

  (let* ((entry (car program))
         (name (new-piece-name (car entry))))
    (add-piece! name 'memo (car entry) early (difference (cadr entry) early)
                (as-dynamic (caddr entry) early (car entry) #t))
    pieces))
