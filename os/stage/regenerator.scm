;;; The regenerator, which changes the inputs that a generating extension takes early.
;;;
;;; There are three methods, and the first gives way to the second if it cannot follow a generator.
;;;
;;;   degenerate  Make a program that takes all the inputs at once, and a generating extension of it.
;;;   wrap        Keep the old generator inside the new one.
;;;   compose     Figure 1 of the paper, to the letter.

(define (regenerate forms old new method)
  (check-staging old)
  (check-inputs new (staging-inputs old))
  (let* ((own (without-library forms))
         (made-by-generate (and own #t)))
    (case method
      ((wrap) (wrap-generator forms old new))
      ((compose)
       (when made-by-generate
         (refuse old #f "the composer cannot see through a generator that `generate` made"))
       (regenerate-by-composer forms old new))
      (else
       (let* ((core (expand-generator (or own forms) (if own (library-headers) '()) '() old))
              (whole (degenerate core (length (staging-late old)) made-by-generate)))
         (if whole
             (generating-extension whole (cons (defined-name (car whole)) (staging-inputs old)) new
                                   (old-title))
             (wrap-generator forms old new)))))))

;; The other forms, if these include the library just as `generate` wrote it; or else #f.
(define (without-library forms)
  (let ((library (text-of 'library)))
    (let skip ((forms forms) (expected library) (own '()))
      (cond ((null? expected) (append (reverse own) forms))
            ((null? forms) #f)
            ((equal? (car forms) (car expected)) (skip (cdr forms) (cdr expected) own))
            (else (skip (cdr forms) expected (cons (car forms) own)))))))

(define (expand-generator forms external avoided staging)
  (unless (and (pair? forms) (defined-name (car forms)) (function-parts (car forms)))
    (refuse (if (pair? forms) (car forms) staging) #f "a generating extension begins with a function"))
  (let ((program (needed-definitions (expand-program forms external avoided))))
    (unless (= (length (cadr (car program))) (length (staging-early staging)))
      (refuse staging #f (about (caar program) "does not take this number of early inputs")))
    program))

;; The name that the old generator gave to the entries of its programs.
(define (old-title)
  (let ((name (caar generated)))
    (if (pair? name) (cadr name) name)))

;;; Figure 1: specialise the composer to the composition of an interpreter with the old generator.

(define (regenerate-by-composer forms old new)
  (let* ((calculator (text-of 'calculator))
         (taken (append (map defined-name calculator) (firsts list-functions)))
         (core (expand-generator forms '() (append (staging-inputs old) taken) old))
         (composition `(run-formula (,(caar core) ,@(staging-early old))
                                    (list ,@(staging-late old))))
         (program (prepare-for-composer
                   (configured-program (append (as-definitions core) calculator) composition
                                       (staging-inputs new) (firsts list-functions))))
         (early (distinct-names (staging-early new) (append '(compose) (reserved-names))))
         (late (list-tail (cadr (car program)) (length early))))
    ;; The early inputs become constants in the configuration that the composer is given.
    (sharing program 'program-to-compose
             (specialise-own 'composer (staging-name new) early
                             `(compose ',program 'staged ',late
                                       (list ',(caar program)
                                             ,@(map (lambda (x) (list 'list ''quote x)) early)
                                             ,@(map quoted late)))))))

;;; The general case. The new generator returns a program that holds the early inputs as constants.

(define (wrap-generator forms old new)
  (let* ((tools (append (text-of 'interpreter) (text-of 'expand) (text-of 'library)
                        '((define (refuse form definition message) (error message form)))))
         (taken (append '(staged program) (map defined-name tools) (reserved-names)))
         (name (fresh-name (staging-name new) taken))
         (inputs (distinct-names (staging-inputs old) (cons name taken)))
         (renamed (lambda (names)
                    (map (lambda (x) (cadr (assq x (pair-up (staging-inputs old) inputs)))) names)))
         (early (renamed (staging-early new)))
         (core (expand-generator forms '() (cons name (append inputs taken)) old))
         (old-forms (as-definitions core))
         (old-call (cons (caar core) (renamed (staging-early old))))
         (old-late (renamed (staging-late old))))
    ;; An expression that makes the new entry. `title` and `body` are expressions that make its parts.
    (define (entry-maker title body)
      (list 'list ''define (list 'cons title (quoted (renamed (staging-late new))))
            (list 'list ''let
                  (cons 'list (map (lambda (x) (list 'list (quoted x) (list 'list ''quote x))) early))
                  body)))
    (if (null? (difference (staging-early old) (staging-early new)))
        ;; The old generator can still run early, so its program needs only a new entry.
        `((define (,name ,@early)
            (let ((program ,old-call))
              (cons ,(entry-maker `(fresh-name 'staged (symbols-in program ',inputs))
                                  `(cons (caar (function-parts (car program))) ',old-late))
                    program)))
          ,@old-forms
          ,@(needed-forms tools '(fresh-name symbols-in function-parts)))
        ;; It must run late, and what it makes must then be interpreted.
        `((define (,name ,@early)
            (cons ,(entry-maker ''staged
                                (quoted `(run (expand-program ,old-call '() '()) (list ,@old-late))))
                  ',(append old-forms (needed-forms tools '(run expand-program)))))))))

(define (needed-forms forms roots)
  (let* ((table (map (lambda (form) (cons (defined-name form) form)) forms))
         (needed (reachable roots (lambda (name)
                                    (let ((row (assq name table)))
                                      (if row (operator-symbols (cddr (cdr row)) '()) '()))))))
    (keep (lambda (form) (memq (defined-name form) needed)) forms)))

;; The symbols that begin a list anywhere in these forms, and so may name a function.
(define (operator-symbols forms found)
  (cond ((not (pair? forms)) found)
        ((or (not (pair? (car forms))) (constant? (car forms))) (operator-symbols (cdr forms) found))
        (else (operator-symbols (cdr forms)
                                (operator-symbols (car forms) (union (list (caar forms)) found))))))
