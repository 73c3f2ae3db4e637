;;; Characters. Their codes are Unicode's, but only those of ASCII count as letters or digits.

(export char? char->integer integer->char char=? char<? char>? char<=? char>=?
        char-alphabetic? char-numeric? char-whitespace? char-upper-case? char-lower-case?
        char-upcase char-downcase digit-value)

(define-inline (char? x) (%operator ISTY character-type x))
(define-inline (char->integer c) (%operator CODE character-type c))
(define-inline (integer->char code) (%operator MKAT character-type code))

;; The same value, which must be a character.
(define-inline (checked-char x) (integer->char (char->integer x)))

(define-inline (char=? a b) (= (char->integer a) (char->integer b)))
(define-inline (char<? a b) (< (char->integer a) (char->integer b)))
(define-inline (char>? a b) (> (char->integer a) (char->integer b)))
(define-inline (char<=? a b) (<= (char->integer a) (char->integer b)))
(define-inline (char>=? a b) (>= (char->integer a) (char->integer b)))

(define (char=? . characters) (apply = (map char->integer characters)))
(define (char<? . characters) (apply < (map char->integer characters)))
(define (char>? . characters) (apply > (map char->integer characters)))
(define (char<=? . characters) (apply <= (map char->integer characters)))
(define (char>=? . characters) (apply >= (map char->integer characters)))

(define (char-upper-case? c) (and (char>=? c #\A) (char<=? c #\Z)))
(define (char-lower-case? c) (and (char>=? c #\a) (char<=? c #\z)))
(define (char-alphabetic? c) (or (char-lower-case? c) (char-upper-case? c)))
(define (char-numeric? c) (and (char>=? c #\0) (char<=? c #\9)))
(define (char-whitespace? c) (or (eq? c #\space) (and (char>=? c #\tab) (char<=? c #\return))))

(define (char-upcase c) (if (char-lower-case? c) (integer->char (- (char->integer c) 32)) c))
(define (char-downcase c) (if (char-upper-case? c) (integer->char (+ (char->integer c) 32)) c))

(define (digit-value c) (digit-in c 10))

;; The characters that are written by name, and those that have a letter after a backslash in a string.
(define-inline (character-names)
  '((#\alarm . "alarm") (#\backspace . "backspace") (#\delete . "delete") (#\escape . "escape")
    (#\newline . "newline") (#\null . "null") (#\return . "return") (#\space . "space") (#\tab . "tab")))

(define-inline (character-escapes)
  '((#\alarm . #\a) (#\backspace . #\b) (#\tab . #\t) (#\newline . #\n) (#\return . #\r)))
