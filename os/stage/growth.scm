;;; Finding static variables that may take new values for ever.
;;;
;;; In (define (count-up n x) (if (= x 0) n (count-up (+ n 1) (- x 1)))), a static n and a dynamic
;;; x would ask for a version for every n. Nothing is lost by making n dynamic, because no static
;;; test depends on it. A variable that is tested is left alone: the test may be what bounds it, or
;;; the very work that we hope to remove. The limits in library/versions.scm watch those.

;; A node stands for one static parameter of one piece. It lists the nodes that its value flows
;; to, and those among them that get a value *computed* from it and not merely a part of it.
(define (make-node) (vector '() '() #f))
(define (node-targets node) (vector-ref node 0))
(define (node-computed node) (vector-ref node 1))
(define (node-tested? node) (vector-ref node 2))

(define (node-of piece name flows) (cadr (assq name (cdr (assq piece flows)))))

;; Gives a table of (piece (parameter node) ...).
(define (static-flows pieces)
  (define flows
    (map (lambda (piece)
           (cons (car piece) (map (lambda (x) (list x (make-node))) (piece-statics piece))))
         pieces))

  ;; `env` gives each variable its sources, a list of (node . computed?).
  (define (sources e env)
    (cond ((symbol? e) (cdr (assq e env)))
          ((eq? (car e) 'quote) '())
          ((and (eq? (car e) 'unary) (memq (cadr e) '(car cdr))) (sources (caddr e) env))
          ((memq (car e) '(unary binary)) (computed-from (cddr e) env))
          ((eq? (car e) 'let) (sources (caddr e) (extend (cadr e) env)))
          ((eq? (car e) 'call)
           (pass! (cadr e) env)
           (computed-from (piece-statics (assq (cadr e) pieces)) env))
          (else (computed-from (cdr e) env))))

  (define (computed-from es env)
    (map (lambda (node) (cons node #t))
         (union (firsts (gather (lambda (e) (sources e env)) es)) '())))

  (define (extend bindings env)
    (append (map (lambda (binding) (cons (car binding) (sources (cadr binding) env))) bindings) env))

  (define (pass! piece env)
    (for-each (lambda (parameter)
                (for-each (lambda (source)
                            (let ((node (car source)) (target (cdr parameter)))
                              (vector-set! node 0 (union target (node-targets node)))
                              (when (cdr source)
                                (vector-set! node 1 (union target (node-computed node))))))
                          (cdr (assq (car parameter) env))))
              (cdr (assq piece flows))))

  (define (walk! e env)
    (define (walk-each! es) (for-each (lambda (e) (walk! e env)) es))
    (when (pair? e)
      (case (car e)
        ((lift) (sources (cadr e) env))
        ((code) (walk-each! (cddr e)))
        ((choose)
         (for-each (lambda (source) (vector-set! (car source) 2 #t)) (sources (cadr e) env))
         (walk-each! (cddr e)))
        ((bind) (walk-each! (seconds (cadddr e))) (walk! (caddr e) (extend (cadr e) env)))
        ((unfold memo) (pass! (cadr e) env)))))

  (for-each (lambda (piece row)
              ((if (eq? (piece-kind piece) 'call) sources walk!)
               (piece-body piece)
               (map (lambda (parameter) (list (car parameter) (cons (cadr parameter) #f)))
                    (cdr row))))
            pieces flows)
  flows)

(define (downstream nodes) (reachable nodes node-targets))

;; Whether the node's value may come back to it changed.
(define (may-grow? node)
  (memq node (downstream (gather node-computed (downstream (list node))))))

;; Lists (function variable) for the parameters of memo pieces that may grow and are never tested.
(define (needless-growth pieces flows)
  (gather (lambda (piece)
            (map (lambda (name) (list (piece-function piece) name))
                 (keep (lambda (name)
                         (let ((node (node-of (car piece) name flows)))
                           (and (not (node-tested? node))
                                (not (some node-tested? (downstream (list node))))
                                (may-grow? node))))
                       (piece-statics piece))))
          (keep (lambda (piece) (eq? (piece-kind piece) 'memo)) pieces)))

;; The parameters to name if the piece's calls nest too deeply: those that it computes new
;; arguments from, or failing that, all.
(define (suspects piece flows)
  (let ((computing (keep (lambda (name) (pair? (node-computed (node-of (car piece) name flows))))
                         (piece-statics piece))))
    (if (null? computing) (piece-statics piece) computing)))

;; Gives each call its cost against the depth limit: 1, and 32 for each frame that the specialiser
;; has on its stack for the expressions around the call. The limit then comes before the stack's.
(define (with-costs e frames)
  (define (each es frames)
    (if (null? es) '() (cons (with-costs (car es) frames) (each (cdr es) (+ frames 1)))))
  (define (bindings pairs frames) (pair-up (firsts pairs) (each (seconds pairs) frames)))
  (if (pair? e)
      (case (car e)
        ((call unfold) (list (car e) (cadr e) (+ 1 (* 32 frames))))
        ((unary binary code) (cons (car e) (cons (cadr e) (each (cddr e) (+ frames 2)))))
        ((lift error) (cons (car e) (each (cdr e) (+ frames 2))))
        ((if choose) (list (car e) (with-costs (cadr e) (+ frames 1))
                           (with-costs (caddr e) frames) (with-costs (cadddr e) frames)))
        ((let) (list 'let (bindings (cadr e) (+ frames 2)) (with-costs (caddr e) frames)))
        ((bind) (let ((inside (+ frames 1 (length (cadr e)))))
                  (list 'bind (bindings (cadr e) (+ frames 2)) (with-costs (caddr e) inside)
                        (bindings (cadddr e) (+ inside 1)))))
        (else e))
      e))
