;;; Numbers as they are written. The procedures here work on lists of characters.

(export number->string string->number)

(define (number->string x . radix)
  (list->string (numeral x (checked-radix (optional radix 10)))))

(define (checked-radix radix)
  (if (<= 2 radix 36) radix (invalid-index radix)))

(define (numeral x radix)
  (cond ((negative? (+ x 0)) (cons #\- (numeral (- x) radix)))
        ((exact? x) (digits-before '() x radix 1))
        ((zero? x) (list #\0 #\. #\0))
        (else (real-numeral (plain x)))))

;; Puts the digits of n before some other characters, with zeros to make up a width.
(define (digits-before rest n radix width)
  (if (and (eq? n 0) (<= width 0))
      rest
      (let ((digit (remainder n radix)))
        (digits-before (cons (integer->char (+ digit (if (< digit 10) 48 87))) rest)
                       (quotient n radix)
                       radix
                       (- width 1)))))

;; The MCP finds the fewest digits that read back as x. Then x is 0.digits times ten to the point.
(define (real-numeral x)
  (let* ((point (%function decimalpart x 0))
         (leading (%function decimalpart x 1))
         (trailing (digits-before '() (%function decimalpart x 2) 10 (if (eq? leading 0) 0 10)))
         (digits (reverse (without-zeros (reverse (digits-before trailing leading 10 0))))))
    (cond ((or (> point 21) (< point -5)) (append (with-point digits 1) (cons #\e (numeral (- point 1) 10))))
          ((> point 0) (with-point digits point))
          (else (with-point (digits-before digits 0 10 (- 1 point)) 1)))))

(define (without-zeros digits)
  (if (eq? (car digits) #\0) (without-zeros (cdr digits)) digits))

;; Puts a point after so many digits. Zeros stand in for any that are missing.
(define (with-point digits count)
  (cond ((null? digits) (with-point (list #\0) count))
        ((eq? count 0) (cons #\. digits))
        (else (cons (car digits) (with-point (cdr digits) (- count 1))))))

(define (string->number text . radix)
  (parse-number (string->list text) (checked-radix (optional radix 10))))

;; The number that some characters spell, or #f.
(define (parse-number characters radix)
  (and (pair? characters)
       (if (and (eq? (car characters) #\#) (pair? (cdr characters)))
           (let ((prefix (assq (cadr characters) '((#\x . 16) (#\d . 10) (#\o . 8) (#\b . 2)))))
             (and prefix (parse-signed parse-whole (cddr characters) (cdr prefix))))
           (parse-signed parse-magnitude characters radix))))

(define (parse-signed parse characters radix)
  (case (and (pair? characters) (car characters))
    ((#\+) (parse (cdr characters) radix))
    ((#\-) (let ((magnitude (parse (cdr characters) radix)))
             (and magnitude (- magnitude))))
    (else (parse characters radix))))

(define (parse-magnitude characters radix)
  (or (parse-whole characters radix)
      (and (eq? radix 10) (parse-decimal characters))))

;; It looks at all the characters first, so that the start of a long real is not taken for too large an integer.
(define (parse-whole characters radix)
  (and (pair? characters)
       (let check ((rest characters))
         (or (null? rest) (and (digit-in (car rest) radix) (check (cdr rest)))))
       (do ((rest characters (cdr rest))
            (n 0 (+ (* n radix) (digit-in (car rest) radix))))
           ((null? rest) n))))

(define (digit-in character radix)
  (let* ((code (char->integer (char-downcase character)))
         (digit (cond ((< code 48) radix)
                      ((< code 58) (- code 48))
                      ((< code 97) radix)
                      (else (- code 87)))))
    (and (< digit radix) digit)))

;; Twenty-two digits are more than a real can tell apart. They are gathered in two integers, of which the second has
;; count digits. The power is that of the last digit gathered.
(define (parse-decimal characters)
  (let gather ((rest characters) (leading 0) (trailing 0) (count 0) (power 0) (after-point? #f) (any? #f))
    (let ((digit (and (pair? rest) (digit-in (car rest) 10)))
          (next-power (if after-point? (- power 1) power)))
      (cond ((and digit (< leading 10000000000))
             (gather (cdr rest) (+ (* leading 10) digit) 0 0 next-power after-point? #t))
            ((and digit (< count 11))
             (gather (cdr rest) leading (+ (* trailing 10) digit) (+ count 1) next-power after-point? #t))
            (digit
             (gather (cdr rest) leading trailing count (+ next-power 1) after-point? #t))
            ((and (pair? rest) (eq? (car rest) #\.) (not after-point?))
             (gather (cdr rest) leading trailing count power #t any?))
            (else
             (let ((exponent (and any? (parse-exponent rest))))
               (and exponent (inexact (%function decimalreal leading trailing count (+ power exponent))))))))))

(define (parse-exponent characters)
  (cond ((null? characters) 0)
        ((memq (car characters) '(#\e #\E)) (parse-signed parse-whole (cdr characters) 10))
        (else #f)))
