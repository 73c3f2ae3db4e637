;;; Vectors.

(export vector? make-vector vector vector-length vector-ref vector-set! vector-fill!
        vector->list list->vector vector-copy vector-copy! vector-append vector-map vector-for-each)

(define-inline (vector? x) (%operator ISTY vector-type x))
(define-inline (vector-length v) (%operator VLEN vector-type v))
(define-inline (vector-ref v i) (%operator VREF vector-type v i))

(define-inline (vector-set! v i x)
  (%operator VSET vector-type v i x)
  (unspecified))

(define-inline (make-vector count filling) (%operator VNEW vector-type count filling))
(define (make-vector count . filling) (make-vector count (optional filling (unspecified))))

(define (vector . elements) (list->vector elements))

(define (list->vector elements)
  (place-elements! (make-vector (length elements) #f) 0 elements))

(define (place-elements! v start elements)
  (do ((rest elements (cdr rest))
       (i start (+ i 1)))
      ((null? rest) v)
    (vector-set! v i (car rest))))

(define (vector->list v . range)
  (let ((start (optional range 0)))
    (do ((i (- (second-optional range (vector-length v)) 1) (- i 1))
         (elements '() (cons (vector-ref v i) elements)))
        ((< i start) elements))))

(define (vector-fill! v x . range)
  (let ((end (second-optional range (vector-length v))))
    (do ((i (optional range 0) (+ i 1)))
        ((>= i end))
      (vector-set! v i x))))

(define (vector-copy v . range)
  (let* ((start (optional range 0))
         (copy (make-vector (- (second-optional range (vector-length v)) start) #f)))
    (do ((i 0 (+ i 1)))
        ((eq? i (vector-length copy)) copy)
      (vector-set! copy i (vector-ref v (+ start i))))))

(define (vector-copy! target place source . range)
  (place-elements! target place (apply vector->list source range))
  (unspecified))

(define (vector-append . vectors) (list->vector (apply append (map vector->list vectors))))

(define (vector-map f . vectors) (list->vector (apply map f (map vector->list vectors))))
(define (vector-for-each f . vectors) (apply for-each f (map vector->list vectors)))
