% Transferring, scanning and comparing characters.
%
% A name that ends in D discards the pointers. One that ends in U leaves them updated, just after the last character
% that was passed. A count below zero is zero. All these operators share one loop, which is in string_loop.mc.

private operator TUND (word destination, word source, integer count ->)
    "Copies characters."
    goto transfer_all

private operator TUNU (word destination, word source, integer count -> word destination, word source)
    "Copies like TUND, and leaves the pointers."
    E.updates := 1; goto transfer_all

private operator TRNS (word destination, word source, integer count, word table -> word destination, word source)
    "Copies characters, changing each by a table of four to a word, and leaves the pointers."
    E.updates := 1; E.has_fourth := 1; E.table := translation; goto transfer_all

private operator TLSD (word destination, word source, integer count, delimiter ->)
    "Copies characters while they are less than the delimiter."
    E.accepts := less; goto transfer_while

private operator TLSU (word destination, word source, integer count, delimiter -> word destination, word source, integer count)
    "Copies like TLSD, and leaves the pointers and what is left of the count."
    E.accepts := less; E.updates := 1; goto transfer_while

private operator TLED (word destination, word source, integer count, delimiter ->)
    "Copies characters while they are at most the delimiter."
    E.accepts := less_or_equal; goto transfer_while

private operator TLEU (word destination, word source, integer count, delimiter -> word destination, word source, integer count)
    "Copies like TLED, and leaves the pointers and what is left of the count."
    E.accepts := less_or_equal; E.updates := 1; goto transfer_while

private operator TEQD (word destination, word source, integer count, delimiter ->)
    "Copies characters while they are equal to the delimiter."
    E.accepts := equal; goto transfer_while

private operator TEQU (word destination, word source, integer count, delimiter -> word destination, word source, integer count)
    "Copies like TEQD, and leaves the pointers and what is left of the count."
    E.accepts := equal; E.updates := 1; goto transfer_while

private operator TNED (word destination, word source, integer count, delimiter ->)
    "Copies characters while they are different from the delimiter."
    E.accepts := less_or_greater; goto transfer_while

private operator TNEU (word destination, word source, integer count, delimiter -> word destination, word source, integer count)
    "Copies like TNED, and leaves the pointers and what is left of the count."
    E.accepts := less_or_greater; E.updates := 1; goto transfer_while

private operator TGED (word destination, word source, integer count, delimiter ->)
    "Copies characters while they are at least the delimiter."
    E.accepts := greater_or_equal; goto transfer_while

private operator TGEU (word destination, word source, integer count, delimiter -> word destination, word source, integer count)
    "Copies like TGED, and leaves the pointers and what is left of the count."
    E.accepts := greater_or_equal; E.updates := 1; goto transfer_while

private operator TGTD (word destination, word source, integer count, delimiter ->)
    "Copies characters while they are greater than the delimiter."
    E.accepts := greater; goto transfer_while

private operator TGTU (word destination, word source, integer count, delimiter -> word destination, word source, integer count)
    "Copies like TGTD, and leaves the pointers and what is left of the count."
    E.accepts := greater; E.updates := 1; goto transfer_while

private operator TWTD (word destination, word source, integer count, word table ->)
    "Copies characters while they are in a set, which has 32 bits to a word."
    E.accepts := member; E.table := set; goto transfer_while

private operator TWTU (word destination, word source, integer count, word table -> word destination, word source, integer count)
    "Copies like TWTD, and leaves the pointers and what is left of the count."
    E.accepts := member; E.table := set; E.updates := 1; goto transfer_while

private operator TWFD (word destination, word source, integer count, word table ->)
    "Copies characters while they are not in a set, which has 32 bits to a word."
    E.accepts := non_member; E.table := set; goto transfer_while

private operator TWFU (word destination, word source, integer count, word table -> word destination, word source, integer count)
    "Copies like TWFD, and leaves the pointers and what is left of the count."
    E.accepts := non_member; E.table := set; E.updates := 1; goto transfer_while

private operator SLSD (word source, integer count, delimiter -> boolean all)
    "Passes characters while they are less than the delimiter, and leaves true if the count ran out."
    E.accepts := less; goto scan_while

private operator SLSU (word source, integer count, delimiter -> word source, integer count)
    "Scans like SLSD, and leaves the pointer and what is left of the count."
    E.accepts := less; E.updates := 1; goto scan_while

private operator SLED (word source, integer count, delimiter -> boolean all)
    "Passes characters while they are at most the delimiter, and leaves true if the count ran out."
    E.accepts := less_or_equal; goto scan_while

private operator SLEU (word source, integer count, delimiter -> word source, integer count)
    "Scans like SLED, and leaves the pointer and what is left of the count."
    E.accepts := less_or_equal; E.updates := 1; goto scan_while

private operator SEQD (word source, integer count, delimiter -> boolean all)
    "Passes characters while they are equal to the delimiter, and leaves true if the count ran out."
    E.accepts := equal; goto scan_while

private operator SEQU (word source, integer count, delimiter -> word source, integer count)
    "Scans like SEQD, and leaves the pointer and what is left of the count."
    E.accepts := equal; E.updates := 1; goto scan_while

private operator SNED (word source, integer count, delimiter -> boolean all)
    "Passes characters while they are different from the delimiter, and leaves true if the count ran out."
    E.accepts := less_or_greater; goto scan_while

private operator SNEU (word source, integer count, delimiter -> word source, integer count)
    "Scans like SNED, and leaves the pointer and what is left of the count."
    E.accepts := less_or_greater; E.updates := 1; goto scan_while

private operator SGED (word source, integer count, delimiter -> boolean all)
    "Passes characters while they are at least the delimiter, and leaves true if the count ran out."
    E.accepts := greater_or_equal; goto scan_while

private operator SGEU (word source, integer count, delimiter -> word source, integer count)
    "Scans like SGED, and leaves the pointer and what is left of the count."
    E.accepts := greater_or_equal; E.updates := 1; goto scan_while

private operator SGTD (word source, integer count, delimiter -> boolean all)
    "Passes characters while they are greater than the delimiter, and leaves true if the count ran out."
    E.accepts := greater; goto scan_while

private operator SGTU (word source, integer count, delimiter -> word source, integer count)
    "Scans like SGTD, and leaves the pointer and what is left of the count."
    E.accepts := greater; E.updates := 1; goto scan_while

private operator SWTD (word source, integer count, word table -> boolean all)
    "Passes characters while they are in a set, and leaves true if the count ran out."
    E.accepts := member; E.table := set; goto scan_while

private operator SWTU (word source, integer count, word table -> word source, integer count)
    "Scans like SWTD, and leaves the pointer and what is left of the count."
    E.accepts := member; E.table := set; E.updates := 1; goto scan_while

private operator SWFD (word source, integer count, word table -> boolean all)
    "Passes characters while they are not in a set, and leaves true if the count ran out."
    E.accepts := non_member; E.table := set; goto scan_while

private operator SWFU (word source, integer count, word table -> word source, integer count)
    "Scans like SWFD, and leaves the pointer and what is left of the count."
    E.accepts := non_member; E.table := set; E.updates := 1; goto scan_while

private operator CLSD (word first, word source, integer count -> boolean holds)
    "Leaves true if the characters at the first pointer are less than those of the source."
    E.holds := less; goto compare_characters

private operator CLSU (word first, word source, integer count -> word first, word source, boolean holds)
    "Compares like CLSD, and leaves the pointers at the first difference."
    E.holds := less; E.updates := 1; goto compare_characters

private operator CLED (word first, word source, integer count -> boolean holds)
    "Leaves true if the characters at the first pointer are at most those of the source."
    E.holds := less_or_equal; goto compare_characters

private operator CLEU (word first, word source, integer count -> word first, word source, boolean holds)
    "Compares like CLED, and leaves the pointers at the first difference."
    E.holds := less_or_equal; E.updates := 1; goto compare_characters

private operator CEQD (word first, word source, integer count -> boolean holds)
    "Leaves true if the characters at the first pointer are equal to those of the source."
    E.holds := equal; goto compare_characters

private operator CEQU (word first, word source, integer count -> word first, word source, boolean holds)
    "Compares like CEQD, and leaves the pointers at the first difference."
    E.holds := equal; E.updates := 1; goto compare_characters

private operator CNED (word first, word source, integer count -> boolean holds)
    "Leaves true if the characters at the first pointer are different from those of the source."
    E.holds := less_or_greater; goto compare_characters

private operator CNEU (word first, word source, integer count -> word first, word source, boolean holds)
    "Compares like CNED, and leaves the pointers at the first difference."
    E.holds := less_or_greater; E.updates := 1; goto compare_characters

private operator CGED (word first, word source, integer count -> boolean holds)
    "Leaves true if the characters at the first pointer are at least those of the source."
    E.holds := greater_or_equal; goto compare_characters

private operator CGEU (word first, word source, integer count -> word first, word source, boolean holds)
    "Compares like CGED, and leaves the pointers at the first difference."
    E.holds := greater_or_equal; E.updates := 1; goto compare_characters

private operator CGTD (word first, word source, integer count -> boolean holds)
    "Leaves true if the characters at the first pointer are greater than those of the source."
    E.holds := greater; goto compare_characters

private operator CGTU (word first, word source, integer count -> word first, word source, boolean holds)
    "Compares like CGTD, and leaves the pointers at the first difference."
    E.holds := greater; E.updates := 1; goto compare_characters
