;;; Pairs, and the short ways to reach into them.

(export pair? null? cons car cdr set-car! set-cdr!
        caar cadr cdar cddr
        caaar caadr cadar caddr cdaar cdadr cddar cdddr
        caaaar caaadr caadar caaddr cadaar cadadr caddar cadddr
        cdaaar cdaadr cdadar cdaddr cddaar cddadr cdddar cddddr)

(define-inline (pair? x) (%operator ISTY pair-type x))
(define-inline (null? x) (eq? x '()))

(define-inline (cons first rest) (%operator CONS first rest))
(define-inline (car pair) (%operator CAR pair))
(define-inline (cdr pair) (%operator CDR pair))
(define-inline (set-car! pair x) (%operator SETR 0 pair x))
(define-inline (set-cdr! pair x) (%operator SETR 1 pair x))

(define-inline (caar x) (car (car x)))
(define-inline (cadr x) (car (cdr x)))
(define-inline (cdar x) (cdr (car x)))
(define-inline (cddr x) (cdr (cdr x)))

(define-inline (caaar x) (car (caar x)))
(define-inline (caadr x) (car (cadr x)))
(define-inline (cadar x) (car (cdar x)))
(define-inline (caddr x) (car (cddr x)))
(define-inline (cdaar x) (cdr (caar x)))
(define-inline (cdadr x) (cdr (cadr x)))
(define-inline (cddar x) (cdr (cdar x)))
(define-inline (cdddr x) (cdr (cddr x)))

(define-inline (caaaar x) (car (caaar x)))
(define-inline (caaadr x) (car (caadr x)))
(define-inline (caadar x) (car (cadar x)))
(define-inline (caaddr x) (car (caddr x)))
(define-inline (cadaar x) (car (cdaar x)))
(define-inline (cadadr x) (car (cdadr x)))
(define-inline (caddar x) (car (cddar x)))
(define-inline (cadddr x) (car (cdddr x)))
(define-inline (cdaaar x) (cdr (caaar x)))
(define-inline (cdaadr x) (cdr (caadr x)))
(define-inline (cdadar x) (cdr (cadar x)))
(define-inline (cdaddr x) (cdr (caddr x)))
(define-inline (cddaar x) (cdr (cdaar x)))
(define-inline (cddadr x) (cdr (cdadr x)))
(define-inline (cdddar x) (cdr (cddar x)))
(define-inline (cddddr x) (cdr (cdddr x)))
