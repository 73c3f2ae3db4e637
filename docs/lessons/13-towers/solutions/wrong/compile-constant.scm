(display "(+ x (- x 2))")
