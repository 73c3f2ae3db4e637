% The boss machine: the block at level 0, whose instruction procedures are microcode.
%
% One line is one cycle, plus any wait for memory. Its transfers happen together, each reading the old values.
% Its test comes last, and sees the new ones. Scratch registers are zero when an operator begins.
%
% Every file follows two rules. The common case is tested first. And an operator leaves its operands alone until it
% can no longer fault, so that it can be run again once the MCP has dealt with the cause.

% The host jumps to these five words by address.
next_operator:  dispatch
                goto instruction_procedure
                T := S - F; if T < longest_link goto external_interrupt else goto link_too_long
                goto alarm
                goto halt_load

include "names.mc"

% Operators, from the simplest. Each takes the next free cell of level 0.
include "stack.mc"
include "literal.mc"
include "logical.mc"
include "add.mc"
include "multiply.mc"
include "integer.mc"
include "double.mc"
include "double_arithmetic.mc"
include "scale.mc"
include "relational.mc"
include "field.mc"
include "branch.mc"
include "load.mc"
include "store.mc"
include "index.mc"
include "block.mc"
include "pointer.mc"
include "string.mc"
include "convert.mc"
include "entry.mc"
include "exit.mc"
include "processor.mc"
include "closure.mc"
include "nest.mc"
include "long_integer.mc"
include "kind.mc"
include "heap.mc"
include "object.mc"
include "coroutine.mc"
include "unwind.mc"
include "collector.mc"
include "datum.mc"
include "exactness.mc"
include "lambda.mc"
include "encapsulation.mc"
include "function.mc"
include "flags.mc"
include "edit.mc"

% What the operators share.
include "adjust.mc"
include "round.mc"
include "reference.mc"
include "string_loop.mc"
include "edit_steps.mc"
include "display.mc"
include "interrupt.mc"
include "bootstrap.mc"
