;;; Prints the cycles that a computation takes, on a line of their own, and then its value.

;; A first call also pays for reading its code from the disk, so a short one is made twice.
(define (print-timed compute print)
  (let again ((first-time #t))
    (let* ((before (current-jiffy))
           (value (compute))
           (cycles (- (current-jiffy) before)))
      (cond ((and first-time (< cycles 50000000)) (again #f))
            (else (display cycles) (newline) (print value))))))
