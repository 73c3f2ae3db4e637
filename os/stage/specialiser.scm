;;; The specialiser proper: an interpreter that does the static parts of an annotated program, and
;;; writes down the dynamic parts. binding-times.scm describes the annotations.
;;;
;;; This is the program that is applied to itself, so it keeps to the subset, and keeps apart what
;;; will then be static (`program`, `e`, `names`) from what will be dynamic (`statics`, `depth`,
;;; `work`). The functions that it calls in library/ are not specialised, but copied.
;;;
;;; Only static variables have an environment: `names`, and their values in `statics`. A dynamic
;;; variable stands for itself in the new code, and each is bound by a `let`. So the code of an
;;; argument appears exactly once, however often the parameter is used.

(define (specialise program early) (finish (make-all-versions program early)))

(define (make-all-versions program early)
  (make-versions program (start (cons (piece-label (car program)) early))))

;; A piece is (name kind label dynamic-parameters body suspects).
(define (piece-kind piece) (cadr piece))
(define (piece-label piece) (caddr piece))
(define (piece-function piece) (cadr (piece-label piece)))
(define (piece-statics piece) (cddr (piece-label piece)))
(define (piece-dynamics piece) (cadddr piece))
(define (piece-body piece) (cadddr (cdr piece)))
(define (piece-suspects piece) (cadddr (cddr piece)))

(define (make-versions program work)
  (if (finished? work)
      work
      (make-versions program (add-version work (make-version program program work)))))

;; Looking the wanted piece up with `assq` would make it dynamic, as `work` is. Comparing it with
;; each piece in turn leaves us in a branch where the piece is static.
(define (make-version pieces program work)
  (cond ((null? pieces) '())
        ((not (eq? (piece-kind (car pieces)) 'memo)) (make-version (cdr pieces) program work))
        ((wanted? work (piece-label (car pieces)))
         (let ((names (piece-statics (car pieces))))
           (list (piece-dynamics (car pieces))
                 (reduce (piece-body (car pieces)) names (wanted-values names work)
                         program (depth-limit)))))
        (else (make-version (cdr pieces) program work))))

(define (wanted-values names work)
  (if (null? names)
      '()
      (cons (named (car names) (wanted-value work (car names))) (wanted-values (cdr names) work))))

;; The value of a static expression.
(define (evaluate e names statics program depth)
  (if (symbol? e)
      (look-up e names statics)
      (case (car e)
        ((quote) (cadr e))
        ((unary) (unary (cadr e) (evaluate (caddr e) names statics program depth)))
        ((binary) (binary (cadr e)
                          (evaluate (caddr e) names statics program depth)
                          (evaluate (cadddr e) names statics program depth)))
        ((if) (let ((test (evaluate (cadr e) names statics program depth)))
                (cond ((fault? test) test)
                      (test (evaluate (caddr e) names statics program depth))
                      (else (evaluate (cadddr e) names statics program depth)))))
        ((let) (bind (cadr e) e names statics names statics program depth))
        ((call) (compute (cadr e) (pick-for (cadr e) names statics program) program
                         (deeper depth (caddr e))))
        (else (failure (evaluate-each (cdr e) names statics program depth))))))

(define (evaluate-each es names statics program depth)
  (if (null? es)
      '()
      (cons (evaluate (car es) names statics program depth)
            (evaluate-each (cdr es) names statics program depth))))

;; The code of a dynamic expression.
(define (reduce e names statics program depth)
  (if (symbol? e)
      e
      (case (car e)
        ((quote) e)
        ((lift) (lift (evaluate (cadr e) names statics program depth)))
        ((code) (cons (cadr e) (reduce-each (cddr e) names statics program depth)))
        ((choose) (let ((test (evaluate (cadr e) names statics program depth)))
                    (cond ((fault? test) (lift test))
                          (test (reduce (caddr e) names statics program depth))
                          (else (reduce (cadddr e) names statics program depth)))))
        ((bind) (bind (cadr e) e names statics names statics program depth))
        ((unfold) (unfold (cadr e) (pick-for (cadr e) names statics program) program
                          (deeper depth (caddr e))))
        (else (let ((piece (assq (cadr e) program)))
                (cons (cons (piece-label piece) (pick (piece-statics piece) names statics))
                      (piece-dynamics piece)))))))

(define (reduce-each es names statics program depth)
  (if (null? es)
      '()
      (cons (reduce (car es) names statics program depth)
            (reduce-each (cdr es) names statics program depth))))

;; Makes the static bindings of a `let` or a `bind` one by one, and goes on to its body. A value
;; that is a fault takes the place of the result, because the body might have ignored it.
(define (bind bindings e names statics inner-names inner-statics program depth)
  (cond ((pair? bindings)
         (let* ((name (caar bindings))
                (operand (cadr (car bindings)))
                (value (named name (evaluate operand names statics program depth)))
                (inner-names (cons name inner-names))
                (inner-statics (cons value inner-statics)))
           (cond ((not (may-fault? operand))
                  (bind (cdr bindings) e names statics inner-names inner-statics program depth))
                 ((eq? (car e) 'bind)
                  (code-after value (bind (cdr bindings) e names statics inner-names inner-statics
                                          program depth)))
                 ((fault? value) value)
                 (else (bind (cdr bindings) e names statics inner-names inner-statics
                             program depth)))))
        ((eq? (car e) 'let) (evaluate (caddr e) inner-names inner-statics program depth))
        ((null? (cadddr e)) (reduce (caddr e) inner-names inner-statics program depth))
        (else (list 'let
                    (reduce-bindings (cadddr e) names statics program depth)
                    (reduce (caddr e) inner-names inner-statics program depth)))))

(define (may-fault? e) (and (pair? e) (not (eq? (car e) 'quote))))

(define (reduce-bindings bindings names statics program depth)
  (if (null? bindings)
      '()
      (cons (list (caar bindings) (reduce (cadr (car bindings)) names statics program depth))
            (reduce-bindings (cdr bindings) names statics program depth))))

;; When the specialiser is specialised, each of these two gives one function for each piece.
(define (compute name statics program depth)
  (if (too-deep? depth)
      (stop (assq name program) statics)
      (let ((piece (assq name program)))
        (evaluate (piece-body piece) (piece-statics piece) statics program depth))))

(define (unfold name statics program depth)
  (if (too-deep? depth)
      (stop (assq name program) statics)
      (let ((piece (assq name program)))
        (reduce (piece-body piece) (piece-statics piece) statics program depth))))

(define (stop piece statics)
  (stop-unfolding (piece-function piece) (piece-suspects piece)
                  (pick (piece-suspects piece) (piece-statics piece) statics)))

(define (look-up name names statics)
  (if (eq? name (car names)) (car statics) (look-up name (cdr names) (cdr statics))))

(define (pick wanted names statics)
  (if (null? wanted)
      '()
      (cons (look-up (car wanted) names statics) (pick (cdr wanted) names statics))))

(define (pick-for name names statics program)
  (pick (piece-statics (assq name program)) names statics))
