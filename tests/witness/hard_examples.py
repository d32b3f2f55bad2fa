"""False claims (model-labelled) that chance seldom refutes: they fail only in a large dimension, on a boundary, or
among the solutions of equations."""

from witness.examples import DEFINITE, LYAPUNOV, read

SYMMETRIC = "A == A.T; B == B.T; C == C.T"
PROJECTIONS = "P*P == P; P == P.T; Q*Q == Q; Q == Q.T"
WEIGHTS = "a[i] >= 0; sum(a[i], i, 1, n) == 1"

LARGE_DIMENSION = read(f"""
|- A*A - tr(A)*A + det(A)*I == 0*(A - A)
|- (tr(A)**2 - tr(A*A))*(tr(A)**2 - tr(A*A) - 2*det(A)) == 0
|- tr(A*B*A*A*B*B) == tr(A*B*B*A*A*B)
|- tr(A*B*C) + tr(A*C*B) + tr(A)*tr(B)*tr(C) == tr(A)*tr(B*C) + tr(B)*tr(A*C) + tr(C)*tr(A*B)
|- tr((A*B - B*A)**3) == 0
|- det(I + x*x.T + y*y.T + z*z.T + u*u.T + v*v.T) >= 1 + det(x*x.T + y*y.T + z*z.T + u*u.T + v*v.T)*d**2
|- tr(A)**2 <= 5*tr(A.T*A)
|- tr(A)**2 <= 8*tr(A.T*A)
|- tr(A)**2 <= 20*tr(A.T*A)
|- det(2*I) <= 100*d
|- det(2*A)**2 <= 10**6*det(A)**2
|- d**2 >= 2**d - 1
|- log(d) <= 3
|- sum(1/i, i, 1, n) <= 3
|- sum(a[i], i, 1, n)**2 <= 4*sum(a[i]**2, i, 1, n)
|- sum(a[i], i, 1, n)**2 <= 10*sum(a[i]**2, i, 1, n)
|- det(X.T*X) == 0
|- n*p <= n + p + 10
A == -A.T; B == -B.T |- A*B == B*A
A == -A.T |- 2*tr(A**4) == tr(A**2)**2
A*A*A == 0 |- A*A == 0
A*A == 0; B*B == 0; A*B == B*A |- A*B == 0
A*B == B*A; B*C == C*B |- A*C == C*A
A*B == B*A; B*C == C*B; {SYMMETRIC}; d*B != tr(B)*I |- A*C == C*A
x.T*y == 0; y.T*z == 0; y.T*y == 1 |- (x.T*z)**2 == x.T*x*z.T*z
x.T*y == 0; y.T*z == 0; x.T*z == 0 |- x.T*x*y.T*y*z.T*z == 0
Q.T*Q == I; P.T*P == I; det(Q) == 1; det(P) == 1 |- P*Q == Q*P
{PROJECTIONS} |- tr(P) <= 3
A > 0 |- det(A) <= tr(A)**d/4**(d - 1)*2**(2 - d)
A > 0 |- tr(A)*tr(inv(A)) >= d**2 + (d - 1)*(d - 2)
A > 0; tr(A) == 1 |- tr(A*A) >= 1/4
A > 0; A < I |- tr(A) < 6
{SYMMETRIC} |- tr(A*B*C*A*B) == tr(A*B*A*C*B)
{DEFINITE} |- tr(A*B*C) > 0
{DEFINITE} |- tr(A*B*A*B) >= tr(A*A*B*B)
""")

BOUNDARY = read(f"""
|- (x.T*y)**2 < x.T*x*y.T*y + (x.T*x - 1)**2 + (y.T*y - 4)**2
|- a**2 + b**2 > 2*a*b
|- (a - 2*b)**2 + (b - 3)**2 > 0
|- (a**2 - 4)**2 + (a + b)**2 > 0
|- (3*a - 1)**2 > 0
|- abs(a + b) < abs(a) + abs(b)
|- norm(A - B.T)**2 + (tr(A) - 5)**2 > 0
|- A.T*A > 0
|- det(I + A) != 0
|- det(A*A + I) > 0
|- det(A - 7*I)**2 > 0
|- a**4 - 3*a**2 + 2.249 > 0
|- exp(a) >= 1 + a + a**2/2
|- exp(a) >= 2.72*a
x != 0; y != 0 |- (x.T*y)**2 < x.T*x*y.T*y
x != y; x != 0; y != 0; d >= 2 |- norm(x + y) < norm(x) + norm(y)
x != 0; y != 0 |- x.T*y != 0
x != 0; A != 0 |- A*x != 0
det(A) != 0; det(B) != 0 |- det(A + B) != 0
det(A) != 0 |- 1 + v.T*inv(A)*u != 0
a > 0 |- log(a) < a - 1
a > 0 |- log(3*a) < 3*a - 1
a > 0 |- a + 9/a > 6
a > 0; b > 0 |- a/b + 4*b/a > 4
a > 0; b > 0; c > 0 |- (a + b + c)**3 > 27*a*b*c
a > 0; b > 0; c > 0 |- (a + 2*b + 3*c)**3 > 162*a*b*c
a > 0 |- log(a) <= a/3
a > 0 |- log(a) <= a**(1/4)
a > 0 |- a*log(a) >= -0.36
a > 0 |- log(1 + a) >= a - a**2/3
a > -1 |- log(1 + a) >= a - a**2
0 < a < 1 |- a*(1 - a) < 1/4
0 < a < 1 |- a*(1 - a)**2 < 4/27
0 <= a <= 1; 0 <= b <= 1 |- a*b < 1
N >= 1 |- log(N) > 0
N >= 1 |- 2*N - 1 > N
a >= 0; b >= 0 |- sqrt(a + b) < sqrt(a) + sqrt(b)
a >= b; c >= 0 |- a*c + 1 > b*c + 1
A > 0; B > 0 |- tr(inv(B)*A) - d - log(det(A)) + log(det(B)) > 0
A > 0; B > 0 |- tr(inv(B)*A)/2 - d - log(det(A/2)) + log(det(B)) > 0
A > 0; d >= 2 |- tr(A)*tr(inv(A)) > d**2
A > 0; d >= 2 |- det(A) < (tr(A)/d)**d
A > 0 |- A + inv(A) > 2*I
A > 0 |- A + 9*inv(A) > 6*I
A > 0; x != 0 |- x.T*A*x*x.T*inv(A)*x > (x.T*x)**2
A >= 0; B >= 0; A != 0; B != 0 |- tr(A*B) > 0
A >= 0; A != 0; x != 0 |- x.T*A*x > 0
A >= B; B > 0; A != B |- inv(B) > inv(A)
A > 0; c > 0 |- (x - inv(A)*y).T*A*(x - inv(A)*y) + (y.T*y - 1)**2 > 0
A > 0; C > 0; k > 0 |- -tr(C*inv(A))/(2*k**2) + d/k != 0
A > 0; C > 0; k > 0; 2*k*d >= tr(C*inv(A)) |- -tr(C*inv(A))/(2*k**2) + d/k > 0
A > 0; eta > 0; eta*A <= 2*I |- (I - eta*A)**2 < I
n >= 2 |- sum(a[i], i, 1, n)**2 < n*sum(a[i]**2, i, 1, n)
{WEIGHTS}; n >= 2 |- sum(a[i]**2, i, 1, n) > 1/n
{WEIGHTS}; n >= 2 |- sum(a[i]**2, i, 1, n) < 1
integer(k) |- a**(2*k + 1) > 0
integer(k) |- a**(k**2) > 0
|- a**(2**2 - 1) > 0
k == 3 |- a**k > 0
""")

EQUATIONS = read(f"""
A*B == B*A |- A*B.T == B.T*A
A*B == B*A; {SYMMETRIC} |- A*B >= 0
A*B == B*A; A > 0; B > 0 |- sqrt(A + B) == sqrt(A) + sqrt(B)
A*B == B*A; A*C == C*A; B*C == C*B |- (A + B + C)**2 == A*A + B*B + C*C + 2*A*B + 2*B*C + A*C
A*B == B*A; A*C == C*A; B*C == C*B |- A*B*C.T == C.T*A*B
A*B == -B*A |- A*B == 0
A*B == -B*A; det(A) != 0; det(B) != 0 |- (A*B)**2 == A*A*B*B
A*B == -B*A; A*A == I; B*B == I |- (A + B)**2 == I
A*B - B*A == A |- A == 0
A*B == A; B*A == B |- A == B
A*B == A*C; A != 0 |- B == C
A*B*A == A |- B*A*B == B
A*B*A == A; B*A*B == B |- A*B == B*A
X*Y*X == X; Y*X*Y == Y |- X*Y == (X*Y).T
X*Y == In |- Y*X == Ip
A*A.T == A.T*A |- A == A.T
A*A.T == A.T*A |- A*A == A.T*A.T
A*A == B*B |- A*B == B*A
A*A == B*B; A == A.T; B == B.T |- A*B == B*A
A*A == -I |- A.T == -A
A*A == 2*A |- A == A.T
A*A == A + 2*I |- tr(A) == 2*d
A**3 == I |- A == I
A**3 == A |- A*A == A
A.T*A == B.T*B |- A*A.T == B*B.T
A.T*A == 4*I |- A == A.T
A.T*S*A == S; S > 0 |- A.T*A == I
P*P == P; Q*Q == Q |- (P*Q)**2 == P*Q
P*P == P; Q*Q == Q; P*Q == 0 |- Q*P == 0
P*P == P; Q*Q == Q; P*Q == Q*P |- (P + Q)**2 == P + Q
P*P == P |- x.T*P*x >= 0
P*P == P |- norm(P*x) <= norm(x)
P*P == P; P*x == x; x != 0 |- P.T*x == x
{PROJECTIONS} |- P*Q == Q*P
{PROJECTIONS} |- P + Q <= I
{PROJECTIONS}; P*Q == 0 |- P + Q == I
{PROJECTIONS}; P*Q == P |- P == Q
{PROJECTIONS}; P*Q == 0; P != 0; Q != 0 |- tr(P + Q) == d
{PROJECTIONS}; P*x == x |- Q*x == x
Q.T*Q == I; det(Q) == 1 |- Q == Q.T
Q.T*Q == I; Q*x == x; x != 0 |- Q*Q == I
Q.T*Q == I; P.T*P == I |- (P + Q).T*(P + Q) == 2*I
Q.T*Q == I; A == Q*D*Q.T; D == D.T |- A*D == D*A
Q.T*Q == I; Q*Q.T == I; A*Q == Q*D; A == A.T |- A == D
Q.T*Q == I; Q*A == A*Q; A > 0 |- Q == Q.T
X.T*X == Ip |- norm(X.T*q) == norm(q)
X.T*X == Ip; X.T*q == 0 |- q == 0
det(X.T*X) != 0 |- X*inv(X.T*X)*X.T == In
det(X.T*X) != 0 |- tr(In - X*inv(X.T*X)*X.T) == n - p - 1
X.T*X*w == X.T*q |- X*w == q
A*x == a*x; A*y == b*y; a != b |- x.T*y == 0
A*x == a*x; A*y == b*y; A == A.T |- x.T*y == 0
A*x == a*x; x != 0; A > 0 |- d*a == tr(A)
A*x == 0; x != 0 |- A.T*x == 0
A*x == 0; x != 0; A >= 0 |- A == 0
x.T*A*x == 0; A >= 0; x != 0 |- tr(A) == 0
x.T*x == 1; y.T*y == 1; x.T*y == 0 |- x*x.T + y*y.T == I
x.T*A*x == 1; A > 0 |- x.T*x == 1
x.T*x == 2 |- (I - x*x.T)**2 == I - x*x.T
x.T*x == y.T*y |- (x - y)*(x + y).T == 0
norm(x) == 2; norm(y) == 3 |- norm(x + y) == 5
a**2 + b**2 == 3 |- a*b <= 1
a*b*c == 1; a > 0; b > 0; c > 0 |- a + b + c > 3
a**2 == 3; b**2 == 2 |- a*b > 0
exp(a) + exp(b) == 1 |- a == b
tr(A) == 0; tr(A*A) == 0 |- A*A == 0
det(A) == 1; A > 0 |- tr(A) > d
det(A) == det(B); A > 0; B > 0 |- tr(A) == tr(B)
S == A*S*A.T + C; S > 0; C > 0 |- S == A.T*S*A + C
S == A*S*A + C; S > 0; C > 0; A == A.T |- S*(I - A*A) == C
A*S + S*A.T == C; S > 0; C > 0 |- 2*A*S == C
S*A*S == B; A > 0; B > 0; S > 0 |- S*S == B*inv(A)
S == A - A*inv(A + S)*A; A > 0; S > 0 |- S == A/2
A.T*S + S*A - S*B*S + C == 0; S > 0; B > 0; C > 0 |- A.T*S == S*A
{LYAPUNOV} |- A*C == C*A
{LYAPUNOV} |- tr(A*S) == eta/b*tr(C)
{LYAPUNOV} |- det(2*b*A*S) <= det(eta*C)/2**(d - 1)
{LYAPUNOV}; A*C == C*A |- S*S == eta/(2*b)*C*inv(A)
{LYAPUNOV}; C == A |- S == eta/b*I
A >= B; B >= 0 |- exp(A) >= exp(B)
A >= B; B >= 0 |- A**3 >= B**3
A >= B; B >= 0; C >= 0 |- A*C*A >= B*C*B
A >= B; B > 0 |- tr(A*inv(B)) <= d*det(A*inv(B))/2**(d - 1)
A + A.T > 0 |- A*A + A.T*A.T > 0
""")

CALCULUS = read(f"""
S > 0 |- mean(x*x.T, x, u, S) == S
S > 0 |- mean((x.T*A*x)**2, x, 0*u, S) == tr(A*S)**2 + 2*tr(A*S*A.T*S)
S > 0 |- mean((x.T*x)**2, x, 0*u, S) == 3*tr(S)**2
S > 0 |- mean((x.T*x)**3, x, 0*u, S) == tr(S)**3 + 8*tr(S)*tr(S*S) + 6*tr(S**3)
S > 0 |- mean(x*x.T*A*x*x.T, x, 0*u, S) == 2*S*A*S + tr(A*S)*S
S > 0 |- mean((v.T*x)**3, x, u, S) == (v.T*u)**3
S > 0 |- mean(x*exp(v.T*x), x, u, S) == u*exp(v.T*u + v.T*S*v/2)
S > 0 |- mean(exp(-x.T*x/2), x, 0*u, S) == 1/sqrt(1 + tr(S))
S > 0; C > 0 |- mean(mean((x.T*y)**2, y, 0*u, C), x, 0*u, S) == tr(S)*tr(C)
S > 0 |- mean((A*x)*(A*x).T, x, 0*u, S) == A.T*S*A
S > 0 |- mean(x.T*x, x, u, S)**2 >= mean((x.T*x)**2, x, u, S)
S > 0 |- mean(norm(x - v)**2, x, u, S) > tr(S)
S > 0 |- mean(norm(x), x, 0*u, S) == sqrt(tr(S))
c > 0 |- mean(s**6, s, 0, c) == 5*c**3
c > 0 |- mean(abs(s), s, 0, c) == sqrt(c)
c > 0 |- mean(log(1 + s**2), s, 0, c) == log(1 + c)
c > 0 |- mean(1/(1 + exp(-s)), s, a, c) == 1/(1 + exp(-a))
A > 0 |- volume(exp(-x.T*A*x/2), x) == sqrt((2*pi)**d*det(A))
A > 0 |- volume(exp(-x.T*A*x/2 + v.T*x), x) == sqrt((2*pi)**d/det(A))*exp(v.T*A*v/2)
|- diff(tr(A*B), A) == B
|- diff(tr(A.T*B*A), A) == 2*B*A
|- diff(tr(inv(A)*B), A) == -inv(A)*B*inv(A)
|- diff(log(det(A)), A) == inv(A)
|- diff(x.T*inv(A)*y, A) == -inv(A).T*y*x.T*inv(A).T
|- diff(norm(X*w - q)**2, w) == X.T*(X*w - q)
|- diff(log(1 + exp(x.T*y)), x) == y/(1 + exp(x.T*y))
|- diff(x.T*A*x/(x.T*x), x) == 2*(A*x - x.T*A*x/(x.T*x)*x)/(x.T*x)
|- diff(inv(A + t*B), t) == -inv(A + t*B)**2*B
|- diff((A + t*B)**2, t) == 2*B*(A + t*B)
|- diff(exp(t*A)*exp(t*B), t) == (A + B)*exp(t*A)*exp(t*B)
|- diff(det(exp(t*A)), t) == det(A)*det(exp(t*A))
|- diff(a**a, a) == a*a**(a - 1)
A > 0 |- diff(tr(sqrt(A*A.T + t*t*I)), t) == t*tr(inv(A))
|- exp(A).T == exp(A)
|- det(exp(A)) == exp(det(A))
|- tr(exp(A)) == exp(tr(A))
|- exp(A)*B*exp(-A) == B + A*B - B*A
|- exp(A*B) == exp(B*A)
|- tr(exp(A + B)) <= tr(exp(A)*exp(B))
{SYMMETRIC} |- tr(exp(A + B)) == tr(exp(A)*exp(B))
A*A == 0 |- exp(t*A) == I
P*P == P |- exp(t*P) == I + exp(t)*P
A == -A.T |- exp(A)*exp(A) == I
A > 0; t > 0 |- integral(exp(-s*A), s, 0, t) == inv(A)*exp(-t*A)
A > 0; B > 0 |- integral(exp(-s*A)*exp(-s*B), s, 0, oo) == inv(A + B)
A > 0 |- exp(-t*A) <= I
t > 0 |- integral(log(1 + s), s, 0, t) == (1 + t)*log(1 + t)
t > 0 |- integral(sqrt(s), s, 0, t) == t*sqrt(t)/2
t > 1 |- integral(1/s**2, s, 1, t) == 1/t - 1
|- integral(1/(1 + s**2), s, 0, oo) == pi
|- integral(1/s**2, s, 1, oo) == 2
|- integral(exp(-s**2), s, 0, 1) == sqrt(pi)/2
|- sum(i**2, i, 1, n) == n*(n + 1)*(n + 2)/6
|- sum(i**3, i, 1, n) == sum(i, i, 1, n)**2 + (n - 1)*(n - 2)*(n - 3)*(n - 4)*(n - 5)*(n - 6)
|- sum(c**i, i, 0, n) == (1 - c**n)/(1 - c)
|- sum(A**i, i, 1, n)*(I - A) == I - A**(n + 1)
|- sum(a[i] + c, i, 1, n) == sum(a[i], i, 1, n) + c
|- sum(a[i + 1] - a[i], i, 1, n) == a[n] - a[1]
|- sum(x[i]*x[i].T, i, 1, n) > 0
|- det(sum(x[i]*x[i].T, i, 1, n)) == sum(det(x[i]*x[i].T), i, 1, n)
|- sum(A[i]*B[i], i, 1, n).T == sum(A[i].T*B[i].T, i, 1, n)
|- sum(sum(a[i]*a[j], j, 1, i), i, 1, n) == sum(a[i], i, 1, n)**2/2
|- norm(sum(x[i], i, 1, n))**2 <= sum(norm(x[i])**2, i, 1, n)
m == sum(a[i], i, 1, n)/n |- sum((a[i] - m)**2, i, 1, n) == sum(a[i]**2, i, 1, n) - m**2
sum(x[i], i, 1, n) == 0*u |- sum(x[i]*x[i].T, i, 1, n) == 0
{WEIGHTS} |- sum(a[i]*b[i], i, 1, n)**2 >= sum(a[i]*b[i]**2, i, 1, n)
a[i] > 0; b[i] > 0 |- sum(a[i]*log(a[i]/b[i]), i, 1, n) >= 0
a[i] > 0; b[i] > 0; sum(a[i], i, 1, n) == 1; sum(b[i], i, 1, n) == 1 |- sum(a[i]*log(a[i]/b[i]), i, 1, n) > 0
A[i] > 0 |- inv(sum(A[i], i, 1, n)) == sum(inv(A[i]), i, 1, n)/n**2
""")

HARD = LARGE_DIMENSION + BOUNDARY + EQUATIONS + CALCULUS
