% Interrupts: calls on the MCP that the code did not ask for.
%
% Each is an ordinary entry of the interrupt procedure, on whichever stack is running, with two parameters. The
% first has one bit for the class and one for the cause. The second is what the interrupt is about: an absent
% descriptor, a label, a unit, a number of words, or a word that an operator cannot use. Otherwise it is 0.
% The names of the classes and causes are predefined, from microcode/src/interrupt.rs.

memory_protect:         C := memory_protect_cause; goto fault
invalid_operand:        C := invalid_operand_cause; goto fault
divide_by_zero:         C := divide_by_zero_cause; goto fault
exponent_overflow:      C := exponent_overflow_cause; goto fault
exponent_underflow:     C := exponent_underflow_cause; goto fault
invalid_index:          C := invalid_index_cause; goto fault
integer_overflow:       C := integer_overflow_cause; goto fault
bottom_of_stack:        C := bottom_of_stack_cause; goto fault
presence:               C := presence_cause; goto restartable       % U = a copy that points at the absent mom
sequence_error:         C := sequence_error_cause; goto fault
wrong_parameter_count:  C := wrong_number_of_parameters_cause; goto fault
privileged_operator:    C := privileged_operator_cause; goto fault
block_exit:             C := block_exit_cause; goto fault
none_reference:         C := none_reference_cause; goto fault
wrong_class:            C := wrong_class_cause; goto fault
unmatched_virtual:      C := unmatched_virtual_cause; goto fault
object_not_detached:    C := object_not_detached_cause; goto fault
object_not_operating:   C := object_not_operating_cause; goto fault
heap_full:              C := heap_full_cause; U := K; goto restartable      % K = the words that are wanted

% Three of those faults again, for an operator that can say which word was to blame. That word becomes the second
% parameter. A mom is passed as a copy, since a stack may not hold a second mom, and half of a double is passed as 0.
% In: U = the word; W = its address, if it is a mom.
wrong_word:             C := invalid_operand_cause; goto blame_word
protected_word:         C := memory_protect_cause; goto blame_word
beyond_row:             C := invalid_index_cause
blame_word:
    if U.tag = descriptor call copy_descriptor
    if U.tag != double goto restartable

fault:
    U := 0
restartable:                                            % the handler's EXIT runs the same operator again
    C.operator_class := 1; P := START; goto interrupt

stack_underflow:        C := stack_underflow_cause; goto alarm
unknown_operator:       C := unknown_operator_cause

% The host comes here too, with the cause in C.
alarm:
    C.alarm_class := 1; U := 0; P := START; goto interrupt

% The host comes here between operators, and never in control state.
external_interrupt:
    if S >= LOSR goto stack_limit
    U := port[interrupt_port]; if U = timer goto .timer
    C.io_class := 1; goto interrupt
.timer:
    C.control_class := 1; C.timer_cause := 1; goto interrupt
stack_limit:                                            % the MCP keeps room beyond LOSR for what follows
    C.control_class := 1; C.stack_limit_cause := 1

% Mark the stack, push the two parameters, and enter the MCP's interrupt procedure. In: C and U = those parameters.
interrupt:
    W := control_word; V := D1; T := S - F; if FULL != neither call empty_ab
    S := S + 1; if T >= longest_link goto link_too_long
    W.df := S - F; F := S; S := S + 1
    M[S + 1] := C; S := S + 1
    M[S + 1] := U; S := S + 1
    U := M[D1.address + interrupt_cell]; if U.kind = procedure goto enter
    port[halt_port] := C; done                          % there is no MCP to tell

% So many values lie above the newest mark that another mark could not lead back to it. A loop that pushes more than it
% takes ends here. The fault needs a mark too, so drop all but the 2,048 words that a frame's cells can fill.
% A unit's interrupt comes here before it reads the port, so it stays pending and is not lost.
link_too_long:
    S := F + 2048; FULL := neither; goto sequence_error
