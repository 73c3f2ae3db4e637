% A CDC 6400 in outline: a central processor and peripheral processors, each an interpreter that runs as a task.
%
% Central memory is one array that all of them share. A peripheral processor's 4,096 words of 12 bits are declared in
% its interpreter, so each has its own. Unlike the real machine, this one has central words of 36 bits and not 60, has no
% floating point, and keeps its programs as guest code and not in the processors' memories.
%
% The central processor has numbered registers A, B and X, and B0 is always 0. So sa(1, 2, k) is the 6400's SA1 B2+k.
%
%     sa(i, j, k)   Ai := Bj + k          ixplus(i, j, k)   Xi := Xj + Xk, and likewise ixminus and ixtimes
%     sb(i, j, k)   Bi := Bj + k          eq(i, j, l)       go to l if Bi = Bj
%     sx(i, j, k)   Xi := Bj + k          lt(i, j, l)       go to l if Bi < Bj
%     sbx(i, j)     Bi := Xj              pl(i, l)          go to l if Xi is not negative
%     bx(i, j)      Xi := Xj              ps                stop until the next exchange jump
%
% A peripheral processor has one register, A. It switches the central processor to another program by an exchange jump,
% which swaps all the central registers with a block of memory called an exchange package.
%
%     ldc(c), adc(c)                  load or add a constant
%     ldd(d), add(d), sbd(d), std(d)  load, add, subtract or store word d of its own memory; aod(d) adds one to it
%     ujn(l), zjn(l), njn(l), mjn(l)  go to l always, or if A is zero, not zero, or negative
%     crd(d), cwd(d)                  read or write the central word at address A, as words d to d + 2
%     ian, oan                        input to A, and output from A
%     exn                             make an exchange jump, with the package at address A
%     psn                             do nothing for 50,000 cycles
%
% The program that includes this declares the equipment on the channels: `integer procedure channelin(a)` and
% `procedure channelout(a)`.

integer array centralmemory[0:1023];

% An exchange package: the program address, the program's base and length in central memory, then the registers.
define packagep = 0 #, packagera = 1 #, packagefl = 2 #, packagea = 3 #, packageb = 11 #, packagex = 19 #,
       packagewords = 27 #;

comment A peripheral processor that wants an exchange takes the lock, leaves the package's address, and waits;
event exchangelock, exchangewanted, exchangemade;
integer exchangeaddress;
Boolean exchangedue;

machine cp := centralprocessor, pp := peripheralprocessor;

interpreter centralprocessor(pc);
begin
  integer array registers[0:packagewords - 1];
  define a(i) = registers[packagea + i] #, b(i) = registers[packageb + i] #, x(i) = registers[packagex + i] #;

  integer procedure central(address); value address; integer address;
    if address < 0 or address >= registers[packagefl] then fault("address out of range:", address)
    else central := registers[packagera] + address;

  comment Setting A1 to A5 loads the X register of that number, and setting A6 or A7 stores it;
  instruction sa(i, j, k); value i, j, k; integer i, j, k;
  begin
    a(i) := b(j) + k;
    if i >= 6 then centralmemory[central(a(i))] := x(i) else if i >= 1 then x(i) := centralmemory[central(a(i))]
  end sa;

  instruction sb(i, j, k); value i, j, k; integer i, j, k; if i != 0 then b(i) := b(j) + k;
  instruction sbx(i, j); value i, j; integer i, j; if i != 0 then b(i) := x(j);
  instruction sx(i, j, k); value i, j, k; integer i, j, k; x(i) := b(j) + k;
  instruction bx(i, j); value i, j; integer i, j; x(i) := x(j);
  instruction ixplus(i, j, k); value i, j, k; integer i, j, k; x(i) := x(j) + x(k);
  instruction ixminus(i, j, k); value i, j, k; integer i, j, k; x(i) := x(j) - x(k);
  instruction ixtimes(i, j, k); value i, j, k; integer i, j, k; x(i) := x(j) * x(k);
  instruction eq(i, j, l); value i, j; integer i, j; label l; if b(i) = b(j) then setpc(pc, l);
  instruction lt(i, j, l); value i, j; integer i, j; label l; if b(i) < b(j) then setpc(pc, l);
  instruction pl(i, l); value i; integer i; label l; if x(i) >= 0 then setpc(pc, l);
  instruction ps; wait(exchangewanted);

  comment Not the 6400's, whose loader did this: start a package for the program at l;
  instruction package(address, l, base, size); value address, base, size; integer address, base, size; label l;
  begin
    integer here;
    here := location(pc);
    setpc(pc, l); centralmemory[address + packagep] := location(pc); relocate(pc, here);
    centralmemory[address + packagera] := base; centralmemory[address + packagefl] := size
  end package;

  comment The exchange jump: all that the processor holds changes places with a package, between two instructions;
  procedure exchange;
  begin
    integer i, kept;
    registers[packagep] := location(pc);
    for i := 0 step 1 until packagewords - 1 do
    begin
      kept := registers[i]; registers[i] := centralmemory[exchangeaddress + i];
      centralmemory[exchangeaddress + i] := kept
    end;
    relocate(pc, registers[packagep]);
    exchangedue := false; reset(exchangewanted); cause(exchangemade)
  end exchange;

  while singlestep(pc) do if exchangedue then exchange
end centralprocessor;

interpreter peripheralprocessor(pc);
begin
  integer a;                                    % 18 bits
  integer array store[0:4095];
  define wrapped(n) = (n + 262144) mod 262144 #;

  instruction ldc(c); integer c; a := wrapped(c);
  instruction adc(c); integer c; a := wrapped(a + c);
  instruction ldd(d); integer d; a := store[d];
  instruction add(d); integer d; a := wrapped(a + store[d]);
  instruction sbd(d); integer d; a := wrapped(a - store[d]);
  instruction std(d); integer d; store[d] := a.[11:12];
  instruction aod(d); integer d; store[d] := a := (store[d] + 1) mod 4096;
  instruction ujn(l); label l; setpc(pc, l);
  instruction zjn(l); label l; if a = 0 then setpc(pc, l);
  instruction njn(l); label l; if a != 0 then setpc(pc, l);
  instruction mjn(l); label l; if a.[17:1] = 1 then setpc(pc, l);

  comment A central word is read into three words of the store, or written from them. A holds its address;
  instruction crd(d); value d; integer d;
  begin
    integer whole;
    whole := centralmemory[a];
    store[d] := whole.[35:12]; store[d + 1] := whole.[23:12]; store[d + 2] := whole.[11:12]
  end crd;

  instruction cwd(d); value d; integer d; centralmemory[a] := (store[d] * 4096 + store[d + 1]) * 4096 + store[d + 2];

  instruction ian; a := channelin(a).[11:12];
  instruction oan; channelout(a.[11:12]);
  instruction psn; delay(0.01);

  instruction exn;
  begin
    procure(exchangelock);
    exchangeaddress := a; reset(exchangemade); exchangedue := true; cause(exchangewanted);
    wait(exchangemade);
    liberate(exchangelock)
  end exn;

  while singlestep(pc) do
end peripheralprocessor;
