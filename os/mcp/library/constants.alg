% The constants of the mathematical functions. They are written out, since a quotient would be worked out at every call.

% ln 2 and pi/2 in parts. All but the last of each have few bits, so their multiples are exact.
define ln2High = 0.693147175014019012451171875 #,         % 93032639 / 2^27
       ln2Low = 5.5459262969661e-9 #;

define halfPi1 = 1.570556640625 #,                        % 6433 / 2^12
       halfPi2 = 0.00023968517780303955078125 #,          % 32170 / 2^27
       halfPi3 = 9.9203134595882e-10 #,                   % 4363 / 2^42
       halfPi4 = 6.2233721718966e-14 #;

define halfPiHigh = 1.57079632580280303955078125 #,       % halfPi1 + halfPi2
       halfPiLow = 9.9209357968054e-10 #,
       halfPiRest = 9.92093579680540441639751442@@-10 #;  % halfPiLow, as a double

% Factors that say how many times ln 2, or pi/2, goes into an argument. They need not be exact.
define log2OfE = 1.4426950409 #, twoOverPi = 0.63661977237 #;

% The angle whose tangent is a half, in parts.
define arctanHalfHigh = 0.4375 #, arctanHalfLow = 0.026147609000806 #;

% The square root of a half, times 2^39.
define rootHalf = 388736063997 #;

% Polynomials in z, the square of the argument t. Each interpolates its function at the Chebyshev points of its range,
% which is very nearly the best that its degree can do. The coefficients and the values are times 2^39.

% (t - sin t) / t^3 and (1 - cos t) / t^2, for t up to 0.79.
define sineRest(z) = (91625968981 - MULF(4581298448 - MULF(109078518 - MULF(1514905 - MULF(13635, z), z), z), z)) #,
       cosineRest(z) = (274877906944 - MULF(22906492245 - MULF(763549741 - MULF(13634814 - MULF(151490
                        - MULF(1136, z), z), z), z), z)) #;

% (cosh t - 1) / t^2 and (sinh t - t) / t^3, for t up to half of ln 2.
define coshRest(z) = (274877906944 + MULF(22906492311 + MULF(763547004 + MULF(13671262, z), z), z)) #,
       sinhRest(z) = (91625968981 + MULF(4581298455 + MULF(109078286 + MULF(1518292, z), z), z)) #;

% 2 (artanh t - t) / t^3, for t up to 0.1716.
define artanhRest(z) = (366503875929 + MULF(219902318941 + MULF(157074882147 + MULF(121998487313
                        + MULF(106447876686, z), z), z), z)) #;

% (t - arctan t) / t^3, for t up to 0.4375.
define arctanRest(z) = (183251937962 - MULF(109951162221 - MULF(78536483378 - MULF(61081376043 - MULF(49923162369
                        - MULF(41656864655 - MULF(32482530441 - MULF(17013657016, z), z), z), z), z), z), z)) #;
