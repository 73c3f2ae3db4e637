;;; Symbols. A symbol is only a number: its place in the vector symbol-names, which the compiler has filled with those
;;; of the program's text. A symbol that is made later is added to it, and stays until the program ends.

(export symbol? symbol=? symbol->string string->symbol)

(define-inline (symbol? x) (%operator ISTY symbol-type x))
(define-inline (symbol->string symbol) (vector-ref symbol-names (%operator CODE symbol-type symbol)))

(define (symbol=? first . others) (chain? eq? first others))

;; A hash table of all the symbols, which is made only if a name is ever looked up.
(define buckets #f)
(define symbol-count 0)

(define-inline (bucket-count) 509)

(define (hash name)
  (do ((i 0 (+ i 1))
       (sum 0 (remainder (+ (* sum 31) (char->integer (string-ref name i))) (bucket-count))))
      ((eq? i (string-length name)) sum)))

(define (string->symbol name)
  (unless buckets
    (set! buckets (make-vector (bucket-count) '()))
    (do () ((eq? symbol-count (vector-length symbol-names)))
      (enter-symbol! (hash (vector-ref symbol-names symbol-count)))))
  (let ((bucket (hash name)))
    (let search ((symbols (vector-ref buckets bucket)))
      (cond ((null? symbols) (add-name! (string-copy name)) (enter-symbol! bucket))
            ((same-characters? name (symbol->string (car symbols))) (car symbols))
            (else (search (cdr symbols)))))))

(define (add-name! name)
  (when (eq? symbol-count (vector-length symbol-names))
    (set! symbol-names (place-elements! (make-vector (+ 64 (* 2 symbol-count)) #f) 0 (vector->list symbol-names))))
  (vector-set! symbol-names symbol-count name))

;; Makes the symbol for the next name in the vector.
(define (enter-symbol! bucket)
  (let ((symbol (%operator MKAT symbol-type symbol-count)))
    (vector-set! buckets bucket (cons symbol (vector-ref buckets bucket)))
    (set! symbol-count (+ symbol-count 1))
    symbol))
