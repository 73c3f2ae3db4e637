;;; Ending a program. The MCP adds the line and the calls that led there, leaving out the library's own.

(export error exit current-jiffy)

(define (error message . irritants)
  (explain message irritants)
  (%procedure schemefault "error" (explanation-bytes) explanation-length))

(define (wrong-type wanted x)
  (explain (string-append "This needs " wanted ", but was given") (list x))
  (%procedure schemefault "wrong type" (explanation-bytes) explanation-length))

(define (invalid-index n)
  (explain "This is negative or too large:" (list n))
  (%procedure schemefault "invalid index" (explanation-bytes) explanation-length))

(define (unreadable message . irritants)
  (explain message irritants)
  (%procedure schemefault "unreadable input" (explanation-bytes) explanation-length))

;; The microcode calls this when an operator refuses a value. The reason may be the type that it wanted.
(define (report-misuse reason x)
  (cond ((eq? reason out-of-range) (invalid-index x))
        ((eq? reason wrong-argument-count)
         (explain "The procedure cannot take this many:" (list x))
         (%procedure schemefault "wrong number of arguments" (explanation-bytes) explanation-length))
        ((eq? reason unassigned)
         (explain "A variable is used before its definition has been evaluated." '())
         (%procedure schemefault "unassigned variable" (explanation-bytes) explanation-length))
        (else (wrong-type (description reason) x))))

(define (description reason)
  (cond ((eq? reason pair-type) "a pair")
        ((eq? reason vector-type) "a vector")
        ((eq? reason string-type) "a string")
        ((eq? reason symbol-type) "a symbol")
        ((eq? reason character-type) "a character")
        ((eq? reason procedure-type) "a procedure")
        ((eq? reason not-a-number) "a number")
        ((eq? reason not-an-integer) "an exact integer")
        (else "a list of at most 12,000 arguments")))

;;; The explanation in a report is gathered as bytes, the last one first.

(define explanation '())
(define explanation-length 0)

(define-inline (explanation-bytes) (reverse explanation))

(define (to-explanation c)
  (let ((bytes (encode c)))
    (set! explanation (reverse-onto bytes explanation))
    (set! explanation-length (+ explanation-length (length bytes)))
    (< explanation-length 1000)))

(define (explain message irritants)
  (unless (and (print message #f to-explanation)
               (let next ((rest irritants))
                 (or (null? rest)
                     (and (to-explanation #\space) (print (car rest) #t to-explanation) (next (cdr rest))))))
    (for-each to-explanation (string->list " ..."))))

;; A program's status is 0 or 1, so any way of failing is a fault.
(define (exit . status)
  (unless (memq (optional status 0) '(0 #t))
    (explain "The program has ended with the status" status)
    (%procedure schemefault "failure" (explanation-bytes) explanation-length))
  (%procedure stop))

;; A jiffy is one of the cycles that this program has had.
(define (current-jiffy) (%function processortime))
