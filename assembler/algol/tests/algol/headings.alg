begin
  comment The headings of an MCP, with no bodies: all that the compiler learns of one;
  private word procedure newarray(kind, dimensions); value kind, dimensions; integer kind, dimensions;;
  private procedure setbounds(heading, dimension, low, high);
    value heading, dimension, low, high; word heading; integer dimension, low, high;;
  private word procedure likearray(heading); value heading; word heading;;
  private word procedure copyarray(heading, kind); value heading, kind; word heading; integer kind;;
  private procedure gotosolver(destination); value destination; word destination;;
  private procedure initiate(kind, handle); value kind, handle; integer kind; word handle;;
  private integer procedure expi(i, j); value i, j; integer i, j;;
  private real procedure expn(x, n); value x, n; real x; integer n;;
  private real procedure expr(x, y); value x, y; real x, y;;
  private real procedure expany(x, y); value x, y; real x, y;;
  private word procedure pointerto(index, row); value index, row; word index, row;;
  comment Of an intrinsic the compiler needs only the name;
  private procedure deckbegins;; private procedure newfile;; private procedure newheading;;
  private procedure preparefile;; private procedure transput;; private procedure transputrow;; private procedure listrow;;
  private procedure subarray;; private procedure fillrow;; private procedure deckgoto;; private procedure deckpower;;

  integer maxint;
  real procedure abs(x); value x; real x;;
  real procedure sqrt(x); value x; real x;;
  procedure ininteger(channel, i); value channel; integer channel, i;;
  procedure outinteger(channel, i); value channel, i; integer channel, i;;
  procedure outreal(channel, x); value channel, x; integer channel; real x;;
  procedure outstring(channel, s); value channel; integer channel; string s;;
  procedure wait(e); event e;;
  procedure continue(t); task t;;
  private procedure continue0;;
end
