(display "7")
