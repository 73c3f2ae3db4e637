;;; Reading data, by recursive descent. It accepts what the compiler's reader does.

(export read)

;; What read-item gives for the marks that are no data. Each is eq? only to itself.
(define closing-bracket (list #\)))
(define dot (list #\.))

(define (read . port)
  (check-input port)
  (let ((item (read-item)))
    (if (eof-object? item) item (checked-datum item))))

(define (read-datum) (checked-datum (read-item)))

(define (checked-datum item)
  (cond ((eof-object? item) (unreadable "The input ends inside a datum."))
        ((eq? item closing-bracket) (unreadable "A closing bracket stands where a datum belongs."))
        ((eq? item dot) (unreadable "A dot belongs before the last datum of a list."))
        (else item)))

;; A datum, a mark, or the end of the input.
(define (read-item)
  (let ((c (take)))
    (case c
      ((#\space #\newline) (read-item))
      ((#\( #\[) (read-list))
      ((#\) #\]) closing-bracket)
      ((#\') (list 'quote (read-datum)))
      ((#\`) (list 'quasiquote (read-datum)))
      ((#\,) (list (if (take-if #\@) 'unquote-splicing 'unquote) (read-datum)))
      ((#\;) (read-line) (read-item))
      ((#\") (read-quoted #\"))
      ((#\|) (string->symbol (read-quoted #\|)))
      ((#\#) (read-after-sharp))
      (else (cond ((eof-object? c) c)
                  ((blank? c) (read-item))
                  (else (number-or-symbol (cons c (read-word)))))))))

(define (take-if c) (and (eq? (peek) c) (take)))

;; Some editors begin a file with U+FEFF.
(define (blank? c) (or (char<=? c #\space) (eq? c #\xFEFF)))

(define (delimiter? c)
  (if (and (char>=? c #\a) (char<=? c #\z))
      #f
      (case c
        ((#\) #\( #\[ #\] #\" #\; #\|) #t)
        (else (blank? c)))))

;; The characters up to the next delimiter.
(define (read-word)
  (let gather ((backward '()))
    (let ((c (peek)))
      (if (or (eof-object? c) (delimiter? c))
          (reverse backward)
          (gather (cons (take) backward))))))

(define (number-or-symbol word)
  (cond ((and (char<=? (car word) #\9) (parse-number word 10)))
        ((and (eq? (car word) #\.) (null? (cdr word))) dot)
        (else (string->symbol (list->string word)))))

(define (read-list)
  (let gather ((backward '()))
    (let ((item (read-item)))
      (cond ((eq? item closing-bracket) (reverse backward))
            ((and (eq? item dot) (pair? backward))
             (let ((tail (read-datum)))
               (if (eq? (read-item) closing-bracket)
                   (reverse-onto backward tail)
                   (checked-datum dot))))
            (else (gather (cons (checked-datum item) backward)))))))

(define (read-after-sharp)
  (cond ((take-if #\() (list->vector (read-list)))
        ((take-if #\\) (read-character))
        ((take-if #\;) (read-datum) (read-item))
        ((take-if #\|) (skip-comment 1) (read-item))
        (else (let* ((word (cons #\# (read-word)))
                     (name (list->string word)))
                (cond ((member name '("#t" "#true")) #t)
                      ((member name '("#f" "#false")) #f)
                      ((parse-number word 10))
                      (else (unreadable "This is no datum:" name)))))))

(define (skip-comment depth)
  (when (> depth 0)
    (let ((c (checked-datum (take))))
      (skip-comment (cond ((and (eq? c #\|) (take-if #\#)) (- depth 1))
                          ((and (eq? c #\#) (take-if #\|)) (+ depth 1))
                          (else depth))))))

(define (read-character)
  (let* ((first (checked-datum (take)))
         (rest (read-word))
         (name (list->string (cons first rest))))
    (cond ((null? rest) first)
          ((and (eq? first #\x) (parse-whole rest 16)) => integer->char)
          ((key-of name (character-names)))
          (else (unreadable "No character has this name:" name)))))

(define (key-of x entries)
  (cond ((null? entries) #f)
        ((equal? x (cdar entries)) (caar entries))
        (else (key-of x (cdr entries)))))

;; The rest of a string, or of a symbol between bars.
(define (read-quoted mark)
  (let gather ((backward '()))
    (let ((c (checked-datum (take))))
      (cond ((eq? c mark) (list->string (reverse backward)))
            ((eq? c #\\) (gather (append (read-escape) backward)))
            ((and (eq? c #\return) (eq? (peek) #\newline)) (gather backward))
            (else (gather (cons c backward)))))))

;; A list of the character that an escape stands for. One at the end of a line stands for none.
(define (read-escape)
  (let ((c (checked-datum (take))))
    (cond ((memq c '(#\" #\\ #\|)) (list c))
          ((key-of c (character-escapes)) => list)
          ((eq? c #\x) (let ((code (parse-whole (read-word) 16)))
                         (if (and code (take-if #\;))
                             (list (integer->char code))
                             (unreadable "A \\x needs hexadecimal digits and a semicolon."))))
          ((or (eq? c #\newline) (and (blank? c) (begin (skip-spaces) (take-if #\newline))))
           (skip-spaces)
           '())
          (else (unreadable "This cannot follow a backslash:" c)))))

(define (skip-spaces)
  (when (or (take-if #\space) (take-if #\tab) (take-if #\return))
    (skip-spaces)))
