;;; Numbers: exact integers of 39 bits, and inexact reals. There are no rationals, so (/ 1 2) is 0.5.

(export number? real? rational? complex? integer? exact? inexact? exact-integer?
        = < > <= >= zero? positive? negative? even? odd? min max
        + - * / abs square quotient remainder modulo
        truncate-quotient truncate-remainder floor-quotient floor-remainder gcd lcm expt
        exact inexact exact->inexact inexact->exact truncate floor ceiling round
        sqrt exp log sin cos tan asin acos atan)

;; A number is an operand, whose tag is 0. A real has bit 47 set.
(define-inline (number? x) (eq? (%operator RTAG x) 0))
(define-inline (real? x) (number? x))
(define-inline (rational? x) (number? x))
(define-inline (complex? x) (number? x))
(define-inline (exact? x) (eq? (%operator ISOL 47 1 (+ x 0)) 0))
(define-inline (inexact? x) (not (exact? x)))

(define (exact-integer? x) (and (number? x) (exact? x)))
(define (integer? x) (and (number? x) (or (exact? x) (= x (truncate x)))))

;;; Comparing

(define-inline (= a b) (%operator EQUL a b))
(define-inline (< a b) (%operator LESS a b))
(define-inline (> a b) (%operator GRTR a b))
(define-inline (<= a b) (%operator LSEQ a b))
(define-inline (>= a b) (%operator GREQ a b))

(define (= first . others) (chain? (lambda (a b) (= a b)) first others))
(define (< first . others) (chain? (lambda (a b) (< a b)) first others))
(define (> first . others) (chain? (lambda (a b) (> a b)) first others))
(define (<= first . others) (chain? (lambda (a b) (<= a b)) first others))
(define (>= first . others) (chain? (lambda (a b) (>= a b)) first others))

(define-inline (zero? x) (= x 0))
(define-inline (positive? x) (> x 0))
(define-inline (negative? x) (< x 0))
(define-inline (even? n) (eq? (remainder n 2) 0))
(define-inline (odd? n) (not (even? n)))

(define (min first . others) (fold-left lesser first others))
(define (max first . others) (fold-left greater first others))

(define (lesser a b) (as-exact-as (if (< b a) b a) a b))
(define (greater a b) (as-exact-as (if (> b a) b a) a b))
(define (as-exact-as x a b) (if (and (exact? a) (exact? b)) x (inexact x)))

;;; Arithmetic

(define-inline (+ a b) (%operator XADD a b))
(define-inline (+ a b c) (+ (+ a b) c))
(define-inline (- x) (- 0 x))
(define-inline (- a b) (%operator XSUB a b))
(define-inline (* a b) (%operator XMUL a b))
(define-inline (* a b c) (* (* a b) c))
(define-inline (/ a b) (divide a b))

(define (+ . terms) (fold-left (lambda (a b) (+ a b)) 0 terms))
(define (* . factors) (fold-left (lambda (a b) (* a b)) 1 factors))
(define (- first . others) (if (null? others) (- first) (fold-left (lambda (a b) (- a b)) first others)))
(define (/ first . others) (if (null? others) (divide 1 first) (fold-left divide first others)))

(define (divide a b)
  (if (and (exact? a) (exact? b) (eq? (remainder a b) 0))
      (quotient a b)
      (%operator XDIV a b)))

(define (abs x) (if (negative? x) (- x) x))
(define (square x) (* x x))

(define-inline (quotient a b) (%operator XQUO a b))
(define-inline (remainder a b) (%operator XREM a b))
(define-inline (modulo a b) (%operator XMOD a b))
(define-inline (truncate-quotient a b) (quotient a b))
(define-inline (truncate-remainder a b) (remainder a b))
(define-inline (floor-remainder a b) (modulo a b))

(define (floor-quotient a b)
  (if (eq? (modulo a b) (remainder a b)) (quotient a b) (- (quotient a b) 1)))

(define (gcd . integers) (fold-left euclid 0 integers))
(define (lcm . integers) (fold-left common-multiple 1 integers))

(define (euclid a b) (if (eq? b 0) (abs a) (euclid b (remainder a b))))
(define (common-multiple a b) (if (or (zero? a) (zero? b)) 0 (abs (* a (quotient b (euclid a b))))))

(define (expt base power)
  (cond ((exact? power) (if (negative? power) (/ 1 (expt (inexact base) (- power))) (whole-power base power)))
        ((and (integer? power) (< (abs power) 1e11)) (inexact (expt (inexact base) (exact power))))
        (else (inexact (%function expr (plain base) (plain power))))))

;; The last square is left out, since it might overflow although the result does not.
(define (whole-power base power)
  (cond ((eq? power 0) 1)
        ((eq? power 1) base)
        ((even? power) (whole-power (square base) (quotient power 2)))
        (else (* base (whole-power (square base) (quotient power 2))))))

;;; Between integers and reals

(define-inline (inexact x) (* x 1.0))
(define-inline (exact->inexact x) (inexact x))
(define-inline (inexact->exact x) (exact x))

(define (exact x)
  (if (integer? x) (%operator NTIA x) (wrong-type "a whole number" x)))

;; From 8 to the 12th on, a real has no digits left for a fraction.
(define (truncate x)
  (if (or (exact? x) (>= (abs x) 68719476736)) x (inexact (%operator NTIA x))))

(define (floor x)
  (let ((whole (truncate x)))
    (if (> whole x) (- whole 1) whole)))

(define (ceiling x) (- (floor (- x))))

;; A half goes to the even neighbour.
(define (round x)
  (let* ((below (floor x))
         (excess (- x below)))
    (if (or (< excess 0.5) (and (= excess 0.5) (even? (exact below))))
        below
        (+ below 1))))

;;; The MCP's functions. They take and give ALGOL's reals, which have no bit 47.

(define-inline (plain x) (%operator ISOL 46 47 (inexact x)))

(define (sqrt x)
  (let ((root (inexact (%function sqrt (plain x)))))
    (if (and (exact? x) (= (square (round root)) x))
        (exact (round root))
        root)))

(define (exp x) (inexact (%function exp (plain x))))
(define (sin x) (inexact (%function sin (plain x))))
(define (cos x) (inexact (%function cos (plain x))))
(define (tan x) (/ (sin x) (cos x)))
(define (asin x) (atan x (sqrt (- 1 (square x)))))
(define (acos x) (atan (sqrt (- 1 (square x))) x))

(define (log x . base)
  (if (null? base)
      (inexact (%function ln (plain x)))
      (/ (log x) (log (car base)))))

(define-inline (pi) 3.14159265359)

;; With two arguments, the angle of the point (x, y).
(define (atan y . given-x)
  (let ((x (optional given-x 1)))
    (cond ((positive? x) (inexact (%function arctan (plain (/ y x)))))
          ((negative? x) (+ (atan (/ y x)) (if (negative? y) (- (pi)) (pi))))
          ((zero? y) 0.0)
          (else (/ (pi) (if (negative? y) -2 2))))))
