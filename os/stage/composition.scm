;;; Making a program ready for the composer.

;; The composer cannot see into a primitive, so those that walk a list are given definitions. It
;; also needs `discard`, a consumer that wants nothing.
(define list-functions
  '((append-lists (front back)
      (if (null? front) back (cons (car front) (append-lists (cdr front) back))))
    (list-length (items) (if (null? items) '0 (+ '1 (list-length (cdr items)))))
    (reverse-onto (items done)
      (if (null? items) done (reverse-onto (cdr items) (cons (car items) done))))
    (discard (value) '#t)))

(define (compose-program program title)
  (let ((ready (prepare-for-composer program)))
    (compose (cdr ready) title (cadr (car ready)) (caddr (car ready)))))

(define (prepare-for-composer program)
  (let ((opened (append (open-helpers program) list-functions)))
    (map (lambda (f)
           (append f (list (map (lambda (x)
                                  (or (eq? (car f) 'discard) (inspects? (list x) (caddr f))))
                                (cadr f)))))
         opened)))

;; A helper such as (define (empty? l) (null? l)) would hide what its caller does with a list, so
;; each small function that is not recursive is replaced by its body.
(define (open-helpers program)
  (define recursive (recursive-functions program))
  (define opened '())
  (define (opened-body f)
    (unless (assq (car f) opened)
      (let ((body (open (caddr f))))
        (set! opened (cons (list (car f) body) opened))))
    (cadr (assq (car f) opened)))
  (define (open e)
    (let ((split (and (form? 'if e) (split-test e))))
      (if split (open split) (open-operator e))))
  (define (open-operator e)
    (let ((parts (map open (subexpressions e)))
          (f (and (pair? e) (assq (car e) program))))
      (cond ((form? 'append e) (cons 'append-lists parts))
            ((form? 'length e) (cons 'list-length parts))
            ((form? 'reverse e) (list 'reverse-onto (car parts) ''()))
            ((and f (not (memq (car f) recursive)) (>= (room-left (list (opened-body f)) 30) 0))
             (list 'let (pair-up (cadr f) parts) (opened-body f)))
            (else (with-subexpressions e parts)))))
  (map (lambda (f) (list (car f) (cadr f) (opened-body f))) program))

;; Whether e takes a value apart or asks what kind of thing it is. `names` are the variables that
;; hold the value, and a `let` may add to them.
(define (inspects? names e)
  (cond ((not (pair? e)) #f)
        ((and (memq (car e) '(car cdr null? pair?)) (memq (cadr e) names)) #t)
        ((form? 'let e)
         (let ((copies (keep (lambda (binding) (memq (cadr binding) names)) (cadr e))))
           (or (some (lambda (operand) (inspects? names operand)) (seconds (cadr e)))
               (inspects? (union (firsts copies) names) (caddr e)))))
        (else (some (lambda (part) (inspects? names part)) (subexpressions e)))))
