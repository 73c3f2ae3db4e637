% Arrays of characters. The lower bound of such an array's last dimension is its measure: the number of characters in a
% row, plus 2 ** 20 times the subscript of the first.

define countLimit = 1048576 #;

integer procedure countIn(measure); value measure; integer measure;
  countIn := (measure mod countLimit + countLimit) mod countLimit;

integer procedure firstIn(measure); value measure; integer measure;
  firstIn := (measure - countIn(measure)) div countLimit;

integer procedure measureFor(first, last); value first, last; integer first, last;
  if abs(first) > 250000 or last - first + 1 >= countLimit then tooManyCharacters
  else measureFor := first * countLimit + max(last - first + 1, 0);

procedure tooManyCharacters;
  failwith("out of memory", "A row has at most 1,048,575 characters, and its lower bound is within 250,000 of zero.");

integer procedure wordsFor(count, perWord); value count, perWord; integer count, perWord;
  if count >= countLimit then tooManyCharacters
  else wordsFor := if count < 0 then -1 else (count + perWord - 1) div perWord;

comment The upper bound that gives a row enough words;
integer procedure lastWordFor(measure, perWord); value measure, perWord; integer measure, perWord;
  lastWordFor := measure + wordsFor(countIn(measure), perWord) - 1;

comment SIZE. A row that has been resized or borrowed may not suit the count, and then all its characters are counted;
integer procedure charactersIn(rowWords, measure, perWord); value rowWords, measure, perWord;
  integer rowWords, measure, perWord;
  charactersIn := if wordsFor(countIn(measure), perWord) = rowWords then countIn(measure) else rowWords * perWord;

comment Give an array the count of another measure, and keep its first subscript;
procedure takeCount(a, dimension, measure); value dimension, measure; array a[0]; integer dimension, measure;
  setlowerbound(a, dimension, firstIn(lowerboundin(a, dimension)) * countLimit + countIn(measure));
