comment The Master Control Program: the block at level 1, inside which every program runs.

        What is declared here and not private, a program can call as if it had declared it itself. A system call is
        just such a call, and runs on the caller's stack.

        There is one processor, and nothing interrupts it in control state. So a control procedure has the machine to
        itself until it sleeps or returns, and that is all the locking that the kernel needs. The kernel is always in
        memory. What lies under library/ and console/ comes in when it is called, so to call it may be to sleep. So
        may returning to it from anything that takes memory, since its code may have been dropped to make the room;
begin
  private include "kernel/machine.alg";
  private include "kernel/hardware.alg";
  private include "kernel/words.alg";

  % Tasks
  private include "kernel/tasks.alg";
  private include "kernel/queues.alg";
  private include "kernel/scheduler.alg";
  private include "kernel/timer.alg";
  private include "kernel/stacks.alg";
  private include "kernel/units.alg";

  % Memory
  private include "kernel/areas.alg";
  private include "kernel/sectors.alg";
  private include "kernel/overlay.alg";
  private include "kernel/shortage.alg";
  private include "kernel/presence.alg";
  private include "kernel/arrays.alg";
  private include "kernel/blocks.alg";
  private include "kernel/heap.alg";
  private include "kernel/collector.alg";
  private include "kernel/microstore.alg";

  % Jobs, from beginning to end
  private include "kernel/loader.alg";
  private include "kernel/faults.alg";
  private include "kernel/traceback.alg";
  private include "kernel/undertaker.alg";
  private include "kernel/controller.alg";
  private include "kernel/operator.alg";
  private include "kernel/machines.alg";

  % Characters
  private include "kernel/strings.alg";
  private include "kernel/pointers.alg";
  private include "kernel/printer.alg";
  private include "kernel/keyboard.alg";
  private include "kernel/look_ahead.alg";

  % Files, and the operator's console
  private include "kernel/files.alg";
  private include "kernel/channels.alg";
  private include "library/filer.alg";
  private include "console/console.alg";

  % What programs call
  include "kernel/processes.alg";
  include "kernel/events.alg";
  include "library/output.alg";
  include "library/input.alg";
  include "library/files.alg";
  include "library/arithmetic.alg";
  include "library/powers.alg";
  include "library/functions.alg";
  include "library/doubles.alg";
  include "library/text.alg";
  include "library/system.alg";
  include "library/characters.alg";
  include "library/nests.alg";
  include "library/retention.alg";
  include "library/microcode.alg";
  include "library/monitor.alg";
  include "library/foreign.alg";
  include "library/nase.alg";

  % What the compiler calls for Burroughs Extended ALGOL
  private include "library/burroughs/alphabet.alg";
  private include "library/burroughs/files.alg";
  private include "library/burroughs/transput.alg";
  private include "library/burroughs/rows.alg";
  private include "library/burroughs/large.alg";
  private include "library/burroughs/resizing.alg";
  private include "kernel/resizing.alg";

  % What the compiler calls for retained procedures and for Simula, and what Simula's own library is built on
  private include "library/heap_arrays.alg";
  private include "library/exceptions.alg";
  private include "library/simula/objects.alg";
  private include "library/simula/coroutines.alg";
  private include "library/simula/texts.alg";
  private include "library/simula/transput.alg";

  % What Scheme's library is built on
  private include "library/scheme.alg";

  comment The bootstrap has entered this block on the trunk, in control state, and it is never left;
  openMemory;
  openQueues;
  openStackVector;
  startSystemTask(undertakerTask, name(undertaker), undertakerPriority);
  startSystemTask(controllerTask, name(controller), controllerPriority);
  scheduler
end
