;;; Characters in and out. The ports are the MCP's channels 0, 1 and 2, which carry UTF-8.

(export current-input-port current-output-port current-error-port eof-object eof-object?
        read-char peek-char read-line write-char write-string newline flush-output-port)

(define-inline (special code) (%operator MKAT special-type code))

(define-inline (current-input-port) (special input-port-code))
(define-inline (current-output-port) (special output-port-code))
(define-inline (current-error-port) (special error-port-code))
(define-inline (eof-object) (special end-of-file-code))
(define-inline (eof-object? x) (eq? x (eof-object)))

;;; Output. A sink is a procedure that takes a character, and gives #f once it wants no more.

(define (sink-for optional-port)
  (let ((port (optional optional-port (current-output-port))))
    (cond ((eq? port (current-output-port)) to-printer)
          ((eq? port (current-error-port)) to-supervisor)
          (else (wrong-type "an output port" port)))))

(define (to-printer c) (put-character 1 c))
(define (to-supervisor c) (put-character 2 c))

(define (put-character channel c)
  (if (char<=? c #\delete)
      (%procedure writebyte channel (char->integer c))
      (do ((bytes (encode c) (cdr bytes)))
          ((null? bytes))
        (%procedure writebyte channel (car bytes)))))

;; The bytes of a character. Each after the first has six bits of it, and takes one more from the room in the first.
(define (encode c)
  (if (char<=? c #\delete)
      (list (char->integer c))
      (let split ((code (char->integer c)) (room 64) (later '()))
        (if (< code room)
            (cons (+ (- 256 (* 2 room)) code) later)
            (split (quotient code 64) (quotient room 2) (cons (+ 128 (remainder code 64)) later))))))

(define (write-char c . port) ((sink-for port) c))
(define (newline . port) ((sink-for port) #\newline))

(define (write-string s . port)
  (print-string s (sink-for port))
  (unspecified))

;; Writing a string of ALGOL, even an empty one, makes the MCP show the unfinished line.
(define (flush-output-port . port)
  (%procedure outstring (if (eq? (sink-for port) to-printer) 1 2) ""))

;;; Input

;; The character that has been looked at and not yet taken, or #f.
(define waiting #f)

(define (peek)
  (unless waiting (set! waiting (decode)))
  waiting)

(define (take)
  (let ((c (or waiting (decode))))
    (set! waiting #f)
    c))

(define-inline (take-byte) (%function channelCharacter 0 1))
(define-inline (peek-byte) (%function channelCharacter 0 0))
(define-inline (replacement-character) #\xFFFD)

(define (decode)
  (let ((byte (take-byte)))
    (cond ((< byte 0) (eof-object))
          ((< byte 128) (integer->char byte))
          ((< byte 192) (replacement-character))
          ((< byte 224) (decode-more (- byte 192) 1))
          ((< byte 240) (decode-more (- byte 224) 2))
          (else (decode-more (- byte 240) 3)))))

(define (decode-more code count)
  (cond ((eq? count 0) (if (< code #x20000) (integer->char code) (replacement-character)))
        ((eq? (quotient (peek-byte) 64) 2) (decode-more (+ (* code 64) (- (take-byte) 128)) (- count 1)))
        (else (replacement-character))))

(define (check-input optional-port)
  (unless (or (null? optional-port) (eq? (car optional-port) (current-input-port)))
    (wrong-type "an input port" (car optional-port))))

(define (read-char . port) (check-input port) (take))
(define (peek-char . port) (check-input port) (peek))

(define (read-line . port)
  (check-input port)
  (if (eof-object? (peek))
      (take)
      (let gather ((backward '()))
        (let ((c (take)))
          (cond ((or (eq? c #\newline) (eof-object? c)) (list->string (reverse backward)))
                ((and (eq? c #\return) (eq? (peek) #\newline)) (gather backward))
                (else (gather (cons c backward))))))))
