% Objects. An object is a frame on the heap, and its attributes are the frame's cells.
%
% A reference to one is its environment pointer under tag 6, and `none` is zero. Its MSCW has the number of its class
% where a frame on the stack has its dynamic link. The compiler numbers classes so that those in a class are consecutive.

private operator THIS couple frame (-> word object)
    "Pushes a reference to the frame on the heap that a display register points at."
    T := syllable; if AROF call empty_a
    A.environment := D[T.level].environment; A.kind := object; AROF := 1; done

private operator LDAT number offset (word object -> word contents)
    "Replaces an object by the word in one of its cells."
    T := syllable; if not AROF call fill_a
    if A.kind != object goto none_reference
    A := M[A.record + T]; done

private operator ATTR number offset (word object -> word stuffed)
    "Replaces an object by a reference to one of its cells."
    T := syllable; if not AROF call fill_a
    if A.kind != object goto none_reference
    A.kind := sirw; A.offset := T; done

private operator CLAS (word object -> integer class)
    "Replaces an object by the number of its class."
    if not AROF call fill_a
    if A.kind != object goto none_reference
    T := M[A.record]
    A := T.class; done

private operator ISIN number first, number last (word object -> boolean holds)
    "Takes an object or none, and leaves whether it is of a class whose number lies in a range."
    call class_in_range
    A := K; done

private operator QUAL number first, number last (word object -> word object)
    "Faults if the object on top is of a class whose number lies outside a range. None passes."
    call class_in_range
    if K done
    if A.kind = object goto wrong_class else done

% Out: the top item is in A, and K = 1 if it is an object in the range that the next two syllables give.
class_in_range:
    T := syllable; if not AROF call fill_a
    U := syllable; if A.kind != object return
    W := M[A.record]; if W.class < T return
    if W.class > U return
    K := 1; return

% Calling a method. The object stands where an ordinary call has a reference to the procedure, and becomes the static
% link. The method's PCW comes last: from the code, or from a table with a row for each class.

private operator RCVR (-> word object)
    "Pushes the object whose method is about to be called: the word just above the newest mark."
    if FULL != neither call empty_ab
    A := M[F + 1]; AROF := 1; done

private operator ENTM (word method ->)
    "Enters the procedure whose PCW is on top, as a method of the object just above the newest mark."
    if FULL != only_b call top_in_b
    U := B; V := M[F + 1]; if V.kind != object goto none_reference
enter_method:
    W := M[F]; if U.kind != procedure goto unmatched_virtual
    BROF := 0; goto enter

private operator SEND couple table, number slot (->)
    "Enters a method like ENTM, and finds its PCW in a table, at the class's number plus the slot."
    T := syllable; if FULL != neither call empty_ab
    K := syllable
    V := M[F + 1]; if V.kind != object goto none_reference
    W := M[V.record]
    Z := M[couple T]; K := K + W.class
    U := M[Z.address + K]; if K < Z.length goto enter_method else goto invalid_index
