;;; Writing values. Each procedure here gives #f as soon as the sink does, so a report can cut a long value short.

(export write display)

(define (write x . port)
  (print x #t (sink-for port))
  (unspecified))

(define (display x . port)
  (print x #f (sink-for port))
  (unspecified))

;; With quoting?, what is written reads back as an equal value.
(define (print x quoting? sink)
  (cond ((pair? x) (print-list x quoting? sink))
        ((symbol? x) (let ((name (symbol->string x)))
                       (if (and quoting? (needs-bars? name))
                           (print-quoted name #\| sink)
                           (print-string name sink))))
        ((number? x) (print-characters (numeral x 10) sink))
        ((string? x) (if quoting? (print-quoted x #\" sink) (print-string x sink)))
        ((char? x) (if quoting? (print-character x sink) (sink x)))
        ((vector? x) (and (sink #\#) (print (vector->list x) quoting? sink)))
        (else (print-string (special-name x) sink))))

(define (special-name x)
  (cond ((null? x) "()")
        ((eq? x #t) "#t")
        ((eq? x #f) "#f")
        ((procedure? x) "#<procedure>")
        ((eq? x (unspecified)) "#<unspecified>")
        ((eof-object? x) "#<eof>")
        (else "#<port>")))

;; A second pointer follows at half the pace. If the first ever meets it, the list is a circle.
(define (print-list items quoting? sink)
  (let next ((rest items) (before #\() (follower items) (moves? #f))
    (and (sink before)
         (print (car rest) quoting? sink)
         (let ((rest (cdr rest)))
           (cond ((null? rest) (sink #\)))
                 ((eq? rest follower) (print-string " ...)" sink))
                 ((pair? rest) (next rest #\space (if moves? (cdr follower) follower) (not moves?)))
                 (else (and (print-string " . " sink) (print rest quoting? sink) (sink #\)))))))))

(define (print-string s sink)
  (let next ((i 0))
    (or (eq? i (string-length s))
        (and (sink (string-ref s i)) (next (+ i 1))))))

(define (print-characters characters sink)
  (or (null? characters)
      (and (sink (car characters)) (print-characters (cdr characters) sink))))

(define (control? c) (or (char<? c #\space) (eq? c #\delete)))

(define (print-character c sink)
  (and (print-string "#\\" sink)
       (cond ((assq c (character-names)) => (lambda (entry) (print-string (cdr entry) sink)))
             ((control? c) (print-characters (cons #\x (numeral (char->integer c) 16)) sink))
             (else (sink c)))))

(define (print-quoted s mark sink)
  (and (sink mark)
       (let next ((i 0))
         (if (eq? i (string-length s))
             (sink mark)
             (and (print-characters (escaped (string-ref s i) mark) sink)
                  (next (+ i 1)))))))

(define (escaped c mark)
  (cond ((or (eq? c mark) (eq? c #\\)) (list #\\ c))
        ((not (control? c)) (list c))
        ((assq c (character-escapes)) => (lambda (entry) (list #\\ (cdr entry))))
        (else `(#\\ #\x ,@(numeral (char->integer c) 16) #\;))))

;; Whether a name would read back as something other than its symbol.
(define (needs-bars? name)
  (or (eq? (string-length name) 0)
      (let ((first (string-ref name 0)))
        (and (char<? first #\a) (misleading-start? first name)))
      (let next ((i 0))
        (and (< i (string-length name))
             (or (delimiter? (string-ref name i)) (next (+ i 1)))))))

(define (misleading-start? first name)
  (case first
    ((#\# #\' #\` #\,) #t)
    ((#\+ #\- #\.) (let ((rest (cdr (string->list name))))
                     (if (null? rest) (eq? first #\.) (numeric-start? rest))))
    (else (char-numeric? first))))

(define (numeric-start? characters)
  (or (char-numeric? (car characters))
      (and (eq? (car characters) #\.) (pair? (cdr characters)) (char-numeric? (cadr characters)))))
