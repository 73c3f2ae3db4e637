;;; Configurations, as the user writes them. In (power 5 x) a bare symbol is a variable, and the
;;; rest is an expression. A *staging* such as ((gen a b) c d) names a generating extension, its
;;; early inputs and the late ones.

(define (configuration-variables e)
  (define (walk e found)
    (cond ((symbol? e) (if (memq e found) found (cons e found)))
          ((or (constant? e) (not (pair? e)) (not (list? e))) found)
          (else (let each ((es (cdr e)) (found found))
                  (if (null? es) found (each (cdr es) (walk (car es) found)))))))
  (reverse (walk e '())))

;; The program in the core language, with a new entry that computes the configuration from
;; `parameters`. The functions that it cannot reach are left out.
(define (configured-program forms configuration parameters avoided)
  (unless (and (long-enough? configuration 1) (symbol? (car configuration))
               (not (constant? configuration)))
    (refuse configuration #f "a configuration is a call, such as (power 5 x)"))
  (let ((name (fresh-name 'entry (append parameters (map defined-name forms)))))
    (needed-definitions
     (expand-program (cons `(define (,name ,@parameters) ,configuration) forms) '() avoided))))

(define (defined-name form)
  (and (form? 'define form) (long-enough? form 3)
       (if (pair? (cadr form)) (car (cadr form)) (cadr form))))

;; The name for the entry of a new program.
(define (title-of configuration)
  (if (reserved? (car configuration)) 'main (car configuration)))

(define (staging-name staging) (caar staging))
(define (staging-early staging) (cdar staging))
(define (staging-late staging) (cdr staging))
(define (staging-inputs staging) (append (staging-early staging) (staging-late staging)))

(define (check-staging staging)
  (unless (and (long-enough? staging 1) (long-enough? (car staging) 1)
               (all symbol? (append (car staging) (cdr staging))))
    (refuse staging #f "a staging names the early and the late inputs, as in ((gen a b) c d)"))
  (for-each (lambda (x)
              (when (repeated? x (staging-inputs staging))
                (refuse staging #f (about x "is named twice"))))
            (staging-inputs staging)))

(define (check-inputs staging inputs)
  (check-staging staging)
  (for-each (lambda (x) (refuse staging #f (about x "must be either early or late")))
            (difference inputs (staging-inputs staging)))
  (for-each (lambda (x) (refuse staging #f (about x "is not one of the inputs")))
            (difference (staging-inputs staging) inputs)))
