;;; What it costs to keep environments in each way. Run it with `--closures linked` and with `--closures flat`.

(define times 20000)

;; The cycles that a call of a procedure takes, on average. That includes its share of garbage collection.
(define (cycles thunk)
  (thunk)
  (let ((start (current-jiffy)))
    (do ((i 0 (+ i 1))) ((= i times))
      (thunk))
    (/ (- (current-jiffy) start) times)))

(define overhead (cycles (lambda () 0)))

(define (report title . thunks)
  (display title)
  (display ":")
  (for-each (lambda (thunk)
              (display " ")
              (display (exact (round (- (cycles thunk) overhead)))))
            thunks)
  (newline))

;;; The compiler's own closures

(define (one-deep a) (lambda () (if a 1 0)))
(define (four-deep a) (lambda (b) (lambda (c) (lambda (d) (lambda () (if a 1 (list b c d)))))))
(define (assigned a) (set! a 1) (lambda () (if a 1 0)))
(define (uses-one a b c d e f g h) (lambda () a))
(define (uses-eight a b c d e f g h) (lambda () (list a b c d e f g h)))
(define (makes-four a b c d e f g h)
  (list (lambda () (list a b c d e f g h)) (lambda () (list h g f e d c b a))
        (lambda () (list b a d c f e h g)) (lambda () (list e f g h a b c d))))

(define near (one-deep 1))
(define far ((((four-deep 1) 2) 3) 4))
(define changed (assigned 0))

(report "call a closure that reads a variable one procedure out" (lambda () (near)))
(report "the same, if the variable is ever assigned" (lambda () (changed)))
(report "the same, four procedures out" (lambda () (far)))
(report "call a procedure of eight variables that makes a closure of one" (lambda () (uses-one 1 2 3 4 5 6 7 8)))
(report "the same, a closure of all eight" (lambda () (uses-eight 1 2 3 4 5 6 7 8)))
(report "the same, a list of four such closures" (lambda () (makes-four 1 2 3 4 5 6 7 8)))

;;; The environments that an interpreter might keep. Each has eight variables, and a is the oldest.

(define nested-names '((h . 8) (g . 7) (f . 6) (e . 5) (d . 4) (c . 3) (b . 2) (a . 1)))
(define nested-values (map cdr nested-names))
(define flat-names (list->vector nested-names))
(define flat-values (list->vector nested-values))

(define (search-flat name environment)
  (do ((i 0 (+ i 1)))
      ((eq? name (car (vector-ref environment i))) (cdr (vector-ref environment i)))))

(define (extend-flat entry environment)
  (let ((copy (make-vector (+ (vector-length environment) 1) entry)))
    (do ((i (vector-length environment) (- i 1)))
        ((= i 0) copy)
      (vector-set! copy i (vector-ref environment (- i 1))))))

(define (report-environment title look-up extend)
  (unless (= (look-up) 1) (error "The wrong variable was found:" (look-up)))
  (report title look-up extend))

(report-environment "nested, names"
                    (lambda () (cdr (assq 'a nested-names)))
                    (lambda () (cons (cons 'i 9) nested-names)))
(report-environment "nested, de Bruijn indices"
                    (lambda () (list-ref nested-values 7))
                    (lambda () (cons 9 nested-values)))
(report-environment "nested, indices compiled to a fixed path"
                    (lambda () (cadddr (cddddr nested-values)))
                    (lambda () (cons 9 nested-values)))
(report-environment "flat, names"
                    (lambda () (search-flat 'a flat-names))
                    (lambda () (extend-flat (cons 'i 9) flat-names)))
(report-environment "flat, de Bruijn indices"
                    (lambda () (vector-ref flat-values 7))
                    (lambda () (extend-flat 9 flat-values)))
