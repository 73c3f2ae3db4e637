;;; Lists. A stack is far smaller than the heap, so nothing here recurs along a list.
;;;
;;; To build a list from its front, a procedure keeps hold of the last pair.

(export list list? make-list iota length append reverse list-copy list-tail list-ref list-set! last-pair last
        memq memv member assq assv assoc
        map for-each filter fold-left fold-right reduce sort)

(define-inline (list a) (cons a '()))
(define-inline (list a b) (cons a (list b)))
(define-inline (list a b c) (cons a (list b c)))
(define-inline (list a b c d) (cons a (list b c d)))
(define (list . elements) elements)

;; No more pairs than this fit in memory, so a list that seems longer is a circle.
(define-inline (most-pairs) 350000)

(define (list? x)
  (let follow ((x x) (count 0))
    (if (and (pair? x) (< count (most-pairs)))
        (follow (cdr x) (+ count 1))
        (null? x))))

(define (length items)
  (let follow ((rest items) (count 0))
    (cond ((null? rest) count)
          ((and (pair? rest) (< count (most-pairs))) (follow (cdr rest) (+ count 1)))
          (else (wrong-type "a list" items)))))

(define (make-list count . filling)
  (do ((count count (- count 1))
       (items '() (cons (optional filling (unspecified)) items)))
      ((<= count 0) items)))

(define (iota count . start-and-step)
  (let ((start (optional start-and-step 0))
        (step (second-optional start-and-step 1)))
    (do ((i (- count 1) (- i 1))
         (items '() (cons (+ start (* i step)) items)))
        ((< i 0) items))))

;; Puts x in a new pair after the last one, and gives that pair.
(define (extend! end x)
  (let ((next (list x)))
    (set-cdr! end next)
    next))

(define-inline (append front back) (append-two front back))

(define (append . lists)
  (if (null? lists)
      '()
      (let ((backward (reverse lists)))
        (do ((earlier (cdr backward) (cdr earlier))
             (result (car backward) (append-two (car earlier) result)))
            ((null? earlier) result)))))

(define (append-two front back)
  (if (null? front)
      back
      (let ((result (cons (car front) back)))
        (let copy ((rest (cdr front)) (end result))
          (if (null? rest)
              result
              (let ((next (cons (car rest) back)))
                (set-cdr! end next)
                (copy (cdr rest) next)))))))

(define (reverse items) (reverse-onto items '()))

(define (reverse-onto items result)
  (if (null? items)
      result
      (reverse-onto (cdr items) (cons (car items) result))))

(define (list-copy items)
  (do ((rest items (cdr rest))
       (backward '() (cons (car rest) backward)))
      ((not (pair? rest)) (reverse-onto backward rest))))

(define (list-tail items count)
  (if (= count 0)
      items
      (list-tail (cdr items) (- count 1))))

(define-inline (list-ref items index) (car (list-tail items index)))

(define (list-set! items index x) (set-car! (list-tail items index) x))

(define (last-pair items)
  (if (pair? (cdr items)) (last-pair (cdr items)) items))

(define (last items) (car (last-pair items)))

;;; Searching

(define (memq x items)
  (cond ((null? items) #f)
        ((eq? x (car items)) items)
        (else (memq x (cdr items)))))

(define (assq key entries)
  (cond ((null? entries) #f)
        ((eq? key (caar entries)) (car entries))
        (else (assq key (cdr entries)))))

(define-inline (memv x items) (memq x items))
(define-inline (assv key entries) (assq key entries))

(define (member x items . comparison)
  (let ((same? (optional comparison equal?)))
    (let search ((items items))
      (cond ((null? items) #f)
            ((same? x (car items)) items)
            (else (search (cdr items)))))))

(define (assoc key entries . comparison)
  (let ((same? (optional comparison equal?)))
    (let search ((entries entries))
      (cond ((null? entries) #f)
            ((same? key (caar entries)) (car entries))
            (else (search (cdr entries)))))))

;;; Applying a procedure to each element, from left to right. Several lists end with the shortest.

(define-inline (map f items) (map-one f items))

(define (map f items . others)
  (if (null? others)
      (map-one f items)
      (do ((lists (cons items others) (map cdr lists))
           (backward '() (cons (apply f (map car lists)) backward)))
          ((memq '() lists) (reverse backward)))))

(define (map-one f items)
  (if (null? items)
      '()
      (let ((result (list (f (car items)))))
        (let continue ((rest (cdr items)) (end result))
          (if (null? rest)
              result
              (let ((next (list (f (car rest)))))
                (set-cdr! end next)
                (continue (cdr rest) next)))))))

(define (for-each f items . others)
  (if (null? others)
      (do ((rest items (cdr rest)))
          ((null? rest))
        (f (car rest)))
      (do ((lists (cons items others) (map cdr lists)))
          ((memq '() lists))
        (apply f (map car lists)))))

(define (filter keep? items)
  (let ((spare (list #f)))
    (do ((rest items (cdr rest))
         (end spare (if (keep? (car rest)) (extend! end (car rest)) end)))
        ((null? rest) (cdr spare)))))

(define (fold-left f result items)
  (if (null? items)
      result
      (fold-left f (f result (car items)) (cdr items))))

(define (fold-right f initial items)
  (do ((rest (reverse items) (cdr rest))
       (result initial (f (car rest) result)))
      ((null? rest) result)))

(define (reduce f default items)
  (if (null? items)
      default
      (do ((rest (cdr items) (cdr rest))
           (result (car items) (f (car rest) result)))
          ((null? rest) result))))

;;; A merge sort. Equal elements keep their order.

(define (sort items less?) (sort-first (length items) items less?))

(define (sort-first count items less?)
  (case count
    ((0) '())
    ((1) (list (car items)))
    (else (let ((half (quotient count 2)))
            (merge (sort-first half items less?)
                   (sort-first (- count half) (list-tail items half) less?)
                   less?)))))

(define (merge left right less?)
  (let take ((left left) (right right) (backward '()))
    (cond ((null? left) (reverse-onto backward right))
          ((null? right) (reverse-onto backward left))
          ((less? (car right) (car left)) (take left (cdr right) (cons (car right) backward)))
          (else (take (cdr left) right (cons (car left) backward))))))
