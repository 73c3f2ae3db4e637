;;; Strings. A string is a vector of characters under another type, so any element is one step away.

(export string? make-string string string-length string-ref string-set! string-fill! string-copy!
        substring string-copy string-append string->list list->string string->vector vector->string
        string=? string<? string>? string<=? string>=? string-upcase string-downcase string-map string-for-each)

(define-inline (string? x) (%operator ISTY string-type x))
(define-inline (string-length s) (%operator VLEN string-type s))
(define-inline (string-ref s i) (%operator VREF string-type s i))

(define-inline (string-set! s i c)
  (%operator VSET string-type s i (checked-char c))
  (unspecified))

(define-inline (make-string count) (%operator VNEW string-type count #\space))

(define (make-string count . filling)
  (%operator VNEW string-type count (checked-char (optional filling #\space))))

(define (string . characters) (list->string characters))

(define (list->string characters)
  (let ((s (make-string (length characters))))
    (do ((rest characters (cdr rest))
         (i 0 (+ i 1)))
        ((null? rest) s)
      (string-set! s i (car rest)))))

(define (string->list s . range)
  (let ((start (optional range 0)))
    (do ((i (- (second-optional range (string-length s)) 1) (- i 1))
         (characters '() (cons (string-ref s i) characters)))
        ((< i start) characters))))

(define (string->vector s . range) (list->vector (apply string->list s range)))
(define (vector->string v . range) (list->string (apply vector->list v range)))

(define (string-fill! s c . range)
  (do ((i (optional range 0) (+ i 1)))
      ((>= i (second-optional range (string-length s))))
    (string-set! s i c)))

;; Copies part of a source to a place in a target, which must not overlap it.
(define (move-characters! target place source start end)
  (do ((i start (+ i 1))
       (place place (+ place 1)))
      ((>= i end) target)
    (string-set! target place (string-ref source i))))

(define (string-copy s . range)
  (let ((start (optional range 0))
        (end (second-optional range (string-length s))))
    (move-characters! (make-string (- end start)) 0 s start end)))

(define (substring s start . end) (apply string-copy s start end))

(define (string-copy! target place source . range)
  (let ((part (apply string-copy source range)))
    (move-characters! target place part 0 (string-length part))
    (unspecified)))

(define (string-append . strings)
  (let ((result (make-string (apply + (map string-length strings)))))
    (do ((rest strings (cdr rest))
         (place 0 (+ place (string-length (car rest)))))
        ((null? rest) result)
      (move-characters! result place (car rest) 0 (string-length (car rest))))))

(define (same-characters? a b)
  (and (eq? (string-length a) (string-length b))
       (eq? (compare-strings a b) 0)))

;; Negative, zero or positive, as a comes before b in a dictionary, equals it or comes after.
(define (compare-strings a b)
  (let compare ((i 0))
    (cond ((or (eq? i (string-length a)) (eq? i (string-length b))) (- (string-length a) (string-length b)))
          ((eq? (string-ref a i) (string-ref b i)) (compare (+ i 1)))
          (else (- (char->integer (string-ref a i)) (char->integer (string-ref b i)))))))

(define (string=? first . others) (chain? same-characters? first others))
(define (string<? first . others) (chain? (lambda (a b) (< (compare-strings a b) 0)) first others))
(define (string>? first . others) (chain? (lambda (a b) (> (compare-strings a b) 0)) first others))
(define (string<=? first . others) (chain? (lambda (a b) (<= (compare-strings a b) 0)) first others))
(define (string>=? first . others) (chain? (lambda (a b) (>= (compare-strings a b) 0)) first others))

(define (string-map f . strings) (list->string (apply map f (map string->list strings))))
(define (string-for-each f . strings) (apply for-each f (map string->list strings)))

(define (string-upcase s) (string-map char-upcase s))
(define (string-downcase s) (string-map char-downcase s))
