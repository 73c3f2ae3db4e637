(display "(+ x 5)")
