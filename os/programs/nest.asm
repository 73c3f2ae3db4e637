% A nest of interpreters in assembly. The counter machine has one interpreter in boss code, and another in the code of
% the X machine, which runs on microcode. The same guest procedure runs on each, and prints 5 4 3 2 1.
program nest
  machine counter = inassembly, x = xonhost

  % The machine's instructions are whatever this declares. Their operands arrive by name.
  interpreter inassembly(pc)
    instruction show (name n)
      MKST; NAMC print; NAMC n; LOAD; ENTR; DLET
    end
    instruction down (name n)
      VALC n; ONE; SUBT; NAMC n; STOD
    end
    instruction unlesszero (name n, name label l)
      VALC n; ZERO; EQUL; BRTR out
      NAMC l; NAMC pc; SETP
    out:
    end
  ifetch:
    NAMC pc; STEP; BRTR ifetch
  end inassembly

  interpreter inx(pc) on x
    instruction show (name n)
      call1 print, n
    end
    instruction down (name n)
      take n; minus 1; put n
    end
    instruction unlesszero (name n, name label l)
      take n; ifzero out; call2 steer, pc, l
    out:
    end
  ifetch:
    call1 advance, pc; minus 1; ifzero ifetch
  end inx

  % X has no instructions for the god-given operations, so it calls these.
  adapter advance(name guest)
    NAMC guest; STEP
  end
  adapter steer(name guest, name label l)
    NAMC l; NAMC guest; SETP; ZERO
  end
  adapter print(name n)
    MKST; NAMC outinteger; ONE; VALC n; ENTR; ZERO
  end

  % The operators of this file are its OPTABLE, and they work on the top of the stack.
  interpreter xonhost
    microcode "machines/x.mc"
    ZERO
  ifetch:
    FTCH ended; PERF ifetch
  ended:
  end xonhost

  procedure countdown(n) on counter
  again:
    show n; down n; unlesszero n, again
  end countdown

  MKST; NAMC countdown; LT8 5; ENTR
  NAMC inx; STFF; NAMC counter; OVRD                    % counter := inx
  MKST; NAMC countdown; LT8 5; ENTR
end nest
