;;; From what a transformer makes to what a person would have written.
;;;
;;; The transformers are simple because they are careless: they bind every argument with a `let`,
;;; make functions that are called once, and pass lists that are taken apart at once. The passes
;;; here repair that. They take definitions (number name parameters body), with the entry first
;;; and numbered 0, in which a call has a number for its operator.

(define (tidy program)
  (let* ((inlined (inline-functions (inline-functions program)))
         (simplified (simplify-functions '(0) inlined (parameter-shapes inlined) '()))
         (kept (without-idle-entry simplified))
         (names (name-functions kept '())))
    (write-definitions kept names (operator-names (bodies kept) (seconds names)))))

(define (function-name f) (cadr f))
(define (function-parameters f) (caddr f))
(define (function-body f) (cadddr f))

(define (bodies program)
  (if (null? program) '() (cons (function-body (car program)) (bodies (cdr program)))))

;;; Inlining. A function gives way to its body if it is called once, or is small and calls nothing.
;;; One round may leave a function with nothing to call, so `tidy` makes two.

(define (inline-functions program)
  (let ((inlined (inlinable (cdr program) (calls-in (bodies program) '()))))
    (if (null? inlined) program (inline-in-kept program inlined))))

(define (inlinable program calls)
  (cond ((null? program) '())
        ((or (not (repeated? (caar program) calls))
             (>= (room-left (list (function-body (car program))) 10) 0))
         (cons (car program) (inlinable (cdr program) calls)))
        (else (inlinable (cdr program) calls))))

;; Counts the operations of the expressions off against `room`. A call leaves none.
(define (room-left es room)
  (cond ((or (null? es) (< room 0)) room)
        ((or (symbol? (car es)) (constant? (car es))) (room-left (cdr es) room))
        ((number? (caar es)) -1)
        (else (room-left (cdr es) (room-left (subexpressions (car es)) (- room 1))))))

(define (inline-in-kept program inlined)
  (cond ((null? program) '())
        ((assv (caar program) inlined) (inline-in-kept (cdr program) inlined))
        (else (let ((f (car program)))
                (cons (list (car f) (function-name f) (function-parameters f)
                            (inline (function-body f) inlined))
                      (inline-in-kept (cdr program) inlined))))))

;; A body mentions no variables but its parameters, so the `let` can capture nothing.
(define (inline e inlined)
  (let ((parts (inline-each (subexpressions e) inlined))
        (f (and (pair? e) (number? (car e)) (assv (car e) inlined))))
    (if f
        (list 'let (pair-up (function-parameters f) parts) (inline (function-body f) inlined))
        (with-subexpressions e parts))))

(define (inline-each es inlined)
  (if (null? es) '() (cons (inline (car es) inlined) (inline-each (cdr es) inlined))))

;; An entry that only hands its parameters to another function gives that function its place.
(define (without-idle-entry program)
  (let* ((entry (car program))
         (body (function-body entry)))
    (if (and (pair? body) (number? (car body)) (> (car body) 0)
             (equal? (cdr body) (firsts (function-parameters entry)))
             (not (memv 0 (calls-in (bodies program) '()))))
        (cons (list (car body) (function-name entry)
                    (pair-up (firsts (function-parameters (cadr program)))
                             (seconds (function-parameters entry)))
                    (function-body (cadr program)))
              (cddr program))
        program)))

;;; Naming. The simplifier numbers the variables, and declares each as (number name).

(define (name-functions program names)
  (if (null? program)
      names
      (name-functions (cdr program)
                      (cons (list (caar program)
                                  (fresh-name (function-name (car program)) (seconds names)))
                            names))))

;; A variable must not hide anything that the program calls.
(define (operator-names es found)
  (cond ((null? es) found)
        ((not (pair? (car es))) (operator-names (cdr es) found))
        (else (operator-names (cdr es)
                              (operator-names (subexpressions (car es))
                                              (if (memv (caar es) found)
                                                  found
                                                  (cons (caar es) found)))))))

(define (write-definitions program functions taken)
  (if (null? program)
      '()
      (cons (write-definition (car program) (function-parameters (car program)) '() functions taken)
            (write-definitions (cdr program) functions taken))))

(define (write-definition f parameters variables functions taken)
  (if (null? parameters)
      (list 'define
            (cons (cadr (assv (car f) functions)) (reverse (seconds variables)))
            (sugar (name-variables (function-body f) variables functions taken)))
      (let ((name (fresh-name (cadr (car parameters)) taken)))
        (write-definition f (cdr parameters) (cons (list (caar parameters) name) variables)
                          functions (cons name taken)))))

(define (name-variables e variables functions taken)
  (cond ((number? e) (cadr (assv e variables)))
        ((eq? (car e) 'quote) e)
        ((eq? (car e) 'let)
         (let* ((binding (car (cadr e)))
                (name (fresh-name (cadr (car binding)) taken)))
           (list 'let
                 (list (list name (name-variables (cadr binding) variables functions taken)))
                 (name-variables (caddr e) (cons (list (caar binding) name) variables)
                                 functions (cons name taken)))))
        (else (cons (if (number? (car e)) (cadr (assv (car e) functions)) (car e))
                    (name-variables-in-each (cdr e) variables functions taken)))))

(define (name-variables-in-each es variables functions taken)
  (if (null? es)
      '()
      (cons (name-variables (car es) variables functions taken)
            (name-variables-in-each (cdr es) variables functions taken))))
