comment Manthey's problem P5: a CDC 6400 with its peripheral processors, which shows that interpreters can be
        multiprogrammed, with both shared and private store. The machine is in machines/cdc6400.alg.

        Processor 0 is the monitor, the last one drives the printer, and the rest read a deck of numbers into central
        memory. Then the monitor exchange-jumps the central processor between two programs, which use the same
        registers. One sums the squares of the numbers, and the other finds the largest;
begin
  include "machines/cdc6400.alg";

  define processors = 10 #, readers = (processors - 2) #, cards = 200 #;

  % Central memory: two packages, the monitor's flags, and from `field` on, what the two programs can reach.
  define onepackage = 0 #, otherpackage = 30 #, exchanges = 61 #, finished = 62 #, loaded = 100 #,
         field = 500 #, fieldlength = 300 #,
         squares = 0 #, largest = 1 #, squaresdone = 2 #, largestdone = 3 #, deck = 10 #;

  comment The card reader gives the card whose number is in A, and takes its time;
  integer procedure channelin(a); value a; integer a;
  begin
    delay(0.001); channelin := (a * a * 37 + a * 11) mod 4001
  end channelin;

  comment The printer takes a central word as three of 12 bits;
  procedure channelout(a); value a; integer a;
  begin
    own integer bytes, whole;
    whole := 4096 * whole + a; bytes := bytes + 1;
    if bytes mod 3 = 0 then
    begin
      case bytes div 3 - 1 of
      begin
        outstring(1, "sum of the squares: "); outstring(1, "largest number: "); outstring(1, "exchange jumps: ")
      end;
      outinteger(1, whole); outstring(1, "\n"); whole := 0
    end
  end channelout;

  procedure programs; on cp;
  begin
    package(onepackage, sumofsquares, field, fieldlength); package(otherpackage, maximum, field, fieldlength);
  idle:
    ps; eq(0, 0, idle);

  sumofsquares:
    sb(1, 0, 0); sb(2, 0, cards); sx(6, 0, 0);
  nextsquare:
    sa(1, 1, deck); ixtimes(2, 1, 1); ixplus(6, 6, 2); sb(1, 1, 1); lt(1, 2, nextsquare);
    sa(6, 0, squares); sx(7, 0, 1); sa(7, 0, squaresdone); eq(0, 0, idle);

  maximum:
    sb(1, 0, 0); sb(2, 0, cards); sx(6, 0, 0);
  nextnumber:
    sa(1, 1, deck); ixminus(2, 6, 1); pl(2, nolarger); bx(6, 1);
  nolarger:
    sb(1, 1, 1); lt(1, 2, nextnumber);
    sa(6, 0, largest); sx(7, 0, 1); sa(7, 0, largestdone); eq(0, 0, idle)
  end programs;

  comment The central processor gives way to the others, so that the monitor can interrupt it at any instruction;
  procedure central;
  begin
    setpriority(40); programs
  end central;

  % Cells of a peripheral processor's own store. A central word takes three.
  define n = 1 #, high = 2 #, low = 4 #;

  comment Every reader uses the same cells, each in its own store. It takes one card in `readers`;
  procedure reader(first); value first; integer first; on pp;
  begin
    ldc(first); std(n);
  next:
    ldd(n); adc(-cards); mjn(read);
    ldc(1); std(low); ldc(first); adc(loaded); cwd(high); ujn(out);
  read:
    ldd(n); ian; std(low); ldd(n); adc(field + deck); cwd(high);
    ldd(n); adc(readers); std(n); ujn(next);
  out:
  end reader;

  procedure monitor; on pp;
  begin
  awaitreader:
    psn;
  nextreader:
    ldd(n); adc(loaded); crd(high); ldd(low); zjn(awaitreader);
    aod(n); adc(-readers); njn(nextreader);
  awaitpackages:
    psn; ldc(otherpackage + packagefl); crd(high); ldd(low); zjn(awaitpackages);

    ldc(1); std(n); ldc(onepackage); exn;
  slice:
    psn; ldc(otherpackage); exn; aod(n);
    ldc(field + squaresdone); crd(high); ldd(low); zjn(slice);
    ldc(field + largestdone); crd(high); ldd(low); zjn(slice);
    ldd(n); std(low); ldc(exchanges); cwd(high); ldc(finished); cwd(high)
  end monitor;

  define print(address) = ldc(address); crd(high); ldd(high); oan; ldd(high + 1); oan; ldd(low); oan #;

  procedure printer; on pp;
  begin
  await:
    psn; psn; ldc(finished); crd(high); ldd(low); zjn(await);
    print(field + squares); print(field + largest); print(exchanges)
  end printer;

  task processor; task array peripheral[0:processors - 1];
  integer k;

  outstring(1, "A central processor and "); outinteger(1, processors); outstring(1, "peripheral processors work on ");
  outinteger(1, cards); outstring(1, "cards\n");
  process central [processor];
  process monitor [peripheral[0]];
  for k := 1 step 1 until readers do process reader(k - 1) [peripheral[k]];
  process printer [peripheral[processors - 1]];
  for k := 0 step 1 until processors - 1 do join(peripheral[k]);
  terminate(processor)
end
