//! The forms that the commands' arguments take, for `help` and for the reference in the manual.

/// Each topic, and its forms with their meanings.
pub const TOPICS: [(&str, &[(&str, &str)]); 3] = [
    (
        "places",
        &[
            ("12", "the first statement on line 12 of the file being shown, or on the next line that has one"),
            ("12:30", "the statement at or after column 30 of that line"),
            ("sort.alg:12", "a line of another file, the MCP's too; for `break`, also a line of microcode"),
            (
                "partition",
                "the first statement of a procedure or a class, or a label; for `break`, also an operator or microcode label",
            ),
            ("Square.area", "a procedure of one class, where several have one of that name"),
            ("*1:4:2", "an instruction of the program being shown, as segment, word and syllable"),
        ],
    ),
    (
        "expressions",
        &[
            ("k, a[i, j], a", "a variable, an element or a whole array, of the program or the MCP"),
            ("p.next.x, p.a(1), this", "in Simula, an attribute, an element, and the object whose code is running"),
            ("t.length, t.pos", "those of a text"),
            ("none, 'a', t = \"abc\"", "Simula's constants; characters in quotes can only be compared with a text"),
            ("$thrown", "the object at a throw or a catch; a fault has none until it is caught"),
            ("x.[47:8], x.tag", "a partial word, by its bits or by the name that `examine` shows"),
            ("[3,2]", "the word with this couple, as it is"),
            ("M[1200]", "the word at an address"),
            ("A, S, LL, D[3]", "a register; write `$A` if the program has an `A` of its own"),
            ("$cycle, $operators", "how many have gone by"),
            ("$line, $depth", "the selected frame's line, and which activation of its procedure it is"),
            ("1, 2.5e3, 4\"FF\", true", "constants; the MCP's numeric defines are known too"),
            ("+ - * / div mod ^", "arithmetic"),
            ("= != < <= > >= not and or", "conditions"),
        ],
    ),
    (
        "operands",
        &[
            ("7, -2.5, true, k+1", "a value on the bench, written without blanks"),
            ("[2,2]", "a couple; on the stack it is an IRW, and this one names the deepest operand"),
            ("(10 20 30)", "a descriptor of a row with these elements"),
            ("5:800000300400", "any word, as its tag and hexadecimal digits"),
        ],
    ),
];
