"""Claims with known answers (model-labelled), as "hypotheses |- claim"."""

DEFINITE = "A > 0; B > 0; C > 0; c > 0; t > 0"
LYAPUNOV = "A > 0; C > 0; S > 0; eta > 0; b > 0; A*S + S*A == eta/b*C"
COMMUTING = LYAPUNOV + "; A*S == S*A"
STATIONARY = "A > 0; C > 0; S > 0; c > 0; S == c*integral(exp(-A*(t - s))*C*exp(-A*(t - s)), s, -oo, t)"
LEAST_SQUARES = "X.T*X > 0; r == q - X*w; X.T*r == 0"
BOUND = (
    LYAPUNOV + "; N >= 1; integer(N); 0 < delta < 1; K == (tr(S) - log(det(S)) - d)/2; 0 <= R0 <= 1; 0 <= R <= 1;"
    "R <= R0 + sqrt((K + log(1/delta) + log(N) + 2)/(2*N - 1))"
)
Q = "name(exp(-x.T*inv(S)*x/2)/sqrt((2*pi)**d*det(S)))"
P = "name(exp(-x.T*x/2)/sqrt((2*pi)**d))"


def read(text):
    return [tuple(line.split("|-")) for line in text.strip().splitlines()]


FALSE = read(f"""
|- tr(A*B*C) == tr(A*C*B)
|- A*B == B*A
|- det(-A) == det(A)
|- det(-A) == -det(A)
|- tr(A)**4 - 6*tr(A)**2*tr(A**2) + 3*tr(A**2)**2 + 8*tr(A)*tr(A**3) - 6*tr(A**4) == 0
|- (A*B - B*A)**2*C == C*(A*B - B*A)**2
|- tr(A*B) == (1 + 1/10**30)*tr(B*A)
|- exp(a) == (1 + 1/10**30)*exp(a)
|- log(2) == log(2) + 1/10**300
|- d <= 1000
|- d != 77
|- tr(A*A.T) + d >= tr(A*A.T) + 2
|- tr(I) < 20
|- n + p <= 500
|- tr(A**2) >= 0
|- x.T*x > 0
|- (x - y).T*(x - y) > 0
|- (a - 37)**2 > 0
|- 3*a + b != 1000
|- a < 10**40
|- a*a - 2000*a + 999999 >= 0
|- sqrt(a**2) == a
|- exp(a) > 1 + a
|- exp(A + B) == exp(A)*exp(B)
|- sqrt(A + B) == sqrt(A) + sqrt(B)
|- log(det(A + B)) == log(det(A)) + log(det(B)) + log(a)*log(b)*log(c - 50)
|- det(X*Y) == det(Y*X)
|- tr(In) == p
|- X*Y*X == X
|- diff(x.T*A*x, x) == 2*A*x
|- diff(det(A), A) == det(A)*inv(A)
|- diff(diff(a**3*b, a), a) == 3*a*b
|- diff(exp(A + t*B), t) == B*exp(A + t*B)
|- diff(norm(x), x) == x
|- 9**(9**9) == 9**(9**9 - 1)
|- (A + B)**200 == A**200 + B**200
|- integral(1/(1 + s**2), s, 0, 1) == pi/2
|- integral(s*exp(-s), s, 0, 1) == 1 - 1/exp(1)
|- exists(integral(exp(-A), s, 0, oo))
|- sum(a[i]*b[i], i, 1, n) == sum(a[i], i, 1, n)*sum(b[i], i, 1, n)
|- sum(i, i, 1, n) == n*(n - 1)/2
|- sum(a[i], i, 0, n) == sum(a[i], i, 1, n)
|- a[i] == a[j]
|- sum(sum(a[i, j], i, 1, n), j, 1, p) == sum(sum(a[j, i], i, 1, n), j, 1, p)
a[i] > 0 |- log(sum(a[i], i, 1, n)) == sum(log(a[i]), i, 1, n)
a[i] >= 0; sum(a[i], i, 1, n) == 1 |- sum(a[i]**2, i, 1, n) == 1
a[i] > 0; b[i] == log(a[i]) |- sum(b[i], i, 1, n) >= 0
u == sum(x[i], i, 1, n)/n |- sum((x[i] - u)*(x[i] - u).T, i, 1, n) == sum(x[i]*x[i].T, i, 1, n) - u*u.T
{DEFINITE} |- A*B + B*A >= 0
{DEFINITE} |- x.T*A*x > 0
{DEFINITE} |- log(det(A)) >= 0
{DEFINITE} |- log(det(A)) < tr(A) - d
{DEFINITE} |- A - B != 0
{DEFINITE} |- sqrt(det(2*pi*A)) == sqrt(2*pi*det(A))
{DEFINITE} |- sqrt(A*B*A) == A*sqrt(B)
{DEFINITE} |- integral(exp(-s*A)*C*exp(-s*A), s, 0, oo) == inv(A)*C/2
{DEFINITE} |- diff(exp(-t*A)*C*exp(-t*A), t) == -2*A*exp(-t*A)*C*exp(-t*A)
{DEFINITE} |- integral(diff(A*exp(-A*(t - s))*C*exp(-A*(t - s)), s), s, -oo, t) == C
A >= 0 |- det(A) > 0
A >= B; B > 0 |- A*A >= B*B
A >= B; B >= C; C >= D |- A > D
A > 0; eta > 0; eta*A < 2*I |- eta*A < I
A == -A.T; det(A) != 0 |- d == 2
Q.T*Q == I |- Q == Q.T
Q.T*Q == I |- det(Q) == 1
X.T*X == Ip |- X*X.T == In
P*P == P |- P == P.T
P*P == P; P == P.T |- tr(P) == d
A*A == I |- A == A.T
A*B == B*A |- A*B.T == B.T*A
A*B == 0 |- B*A == 0
A*A == 0 |- A == 0
A*v == c*v; v.T*v == 1 |- A.T*v == c*v
norm(x) == 1; norm(y) == 1 |- x.T*y >= 0
det(A) == 1 |- tr(A) >= 0
det(A) == 0 |- A*A == 0
tr(A) == 0; A == A.T |- A**3 == 0
a**2 + b**2 == 1 |- a + b == 1
a**2 == 2 |- a < 1
C == B*B.T |- C == B.T*B
inv(S) == inv(A) + inv(B); A > 0; B > 0 |- S == A + B
0 < a < b < c < e < g < h < 1 |- a + b + c > h
1000 < a < 1001; a < b; b < a + 1/100 |- a == b
integer(k); k > 2 |- (-1)**k == 1
integer(k); k >= 1 |- k**2 > k
n >= 30; n > p |- tr(In) == tr(Ip)
n == 2*p + 1 |- det(-In) == 1
{LYAPUNOV} |- S == eta/(2*b)*C*inv(A)
{LYAPUNOV} |- det(S) == (eta/(2*b))**d*det(C*inv(A))
{LYAPUNOV} |- d > eta*tr(C*inv(A))/(2*b)
{COMMUTING} |- S == eta/b*C*inv(A)
{COMMUTING} |- A*B == B*A
{COMMUTING} |- d*tr(A*S) == tr(A)*tr(S)
{COMMUTING}; d > eta*tr(C*inv(A))/(2*b) |- tr(S) < 1
A > 0; C > 0; S > 0; eta > 0; A*S + S*A - eta*A*S*A == eta*C |- A*S == S*A
{STATIONARY} |- 2*A*S == c*C
{LEAST_SQUARES} |- r == 0
{LEAST_SQUARES} |- X.T*q == w
{BOUND} |- R <= R0 + sqrt((K + log(1/delta) + log(N) + 1)/(2*N - 1))
{BOUND} |- K == (tr(S) - log(det(S)))/2
S > 0 |- mean(x.T*A*x, x, u, S) == tr(A*S)
S > 0 |- mean((x.T*A*x)**2, x, 0*u, S) == tr(A*S)**2 + 2*tr(A*S*A*S)
S > 0 |- mean(exp(v.T*x), x, u, S) == exp(v.T*u + v.T*S*v)
S > 0 |- volume(exp(-x.T*inv(S)*x/2)/sqrt(2*pi*det(S)), x) == 1
S > 0 |- volume(log({Q}/{P})*{Q}, x) == (tr(S) - log(det(S)) - 1)/2
name(f(a)*log(b)) == f(a)*log(b) |- a == b
f(c) > 0 |- a == b
""")

TRUE = read(f"""
|- tr(A*B) == tr(B*A)
|- A*inv(A) == I
|- log(a*b) == log(a) + log(b)
|- sqrt(a)**2 == a
|- exp(a) >= 1 + a
|- (a**b)**c == a**(b*c)
|- det(exp(A)) == exp(tr(A))
|- A**(1/2)*sqrt(A) == A
|- det(In + X*Y) == det(Ip + Y*X)
|- (x.T*y)**2 <= norm(x)**2*norm(y)**2
|- norm(x + y) <= norm(x) + norm(y)
|- diff(abs(a), a)**2 == 1
|- diff(log(a), a) > 0
|- diff(det(A), A) == det(A)*inv(A).T
|- diff(norm(A*x - y)**2, x) == 2*A.T*(A*x - y)
|- diff(exp(t*A), t) == A*exp(t*A)
|- diff(tr(exp(A)), A) == exp(A).T
|- diff(tr(A**d), A) == d*(A**(d - 1)).T
|- diff(integral(a**3*exp(-a**2*s), s, 0, oo), a) == 1
|- diff(integral(s*a, s, a, a**2), a) == 5*a**4/2 - 3*a**2/2
|- integral(integral(s*t, s, 0, t), t, 0, a) == a**4/8
|- integral(1/(1 + s**2), s, 0, 1) == pi/4
|- integral(A*exp(s*A), s, a, b) == exp(b*A) - exp(a*A)
|- integral(s**2*exp(c*s), s, 0, 1) == (exp(c)*(c**2 - 2*c + 2) - 2)/c**3
|- integral(exp(-s*A), s, 0, oo) == inv(A)
|- integral(s*exp(-s*A), s, oo, 0) == -inv(A*A)
|- integral(exp(-a*s**2 + b*s), s, -oo, oo) == sqrt(pi/a)*exp(b**2/(4*a))
|- integral(s**2*exp(-a*s**2), s, 0, oo) == sqrt(pi/a)/(4*a)
|- sum(i, i, 1, n) == n*(n + 1)/2
|- sum(a[i + 1] - a[i], i, 1, n) == a[n + 1] - a[1]
|- sum(a[i], i, 2, n) == sum(a[i], i, 1, n) - a[1]
|- x.T*x == sum(x[i].T*x[i], i, 1, d)
|- f(a) == a
|- 9**(9**(9**9)) > 0
|- (A + B)**200 == (B + A)**199*(A + B)
a[i] > 0 |- a[17] + a[n + 3] > 0
a[i] > i |- a[50] > 50
a[i + 1] == a[i] + 1 |- a[3] == a[1] + 2
f(a) == b; b == c |- c > 0
f(B) == 3 |- tr(I) > 2
B == -B.T; det(B) != 0 |- det(-A) == det(A)
A*B - B*A == I |- a == b
n > p; p > 1 |- n > 2
integer(k); k > 0 |- k**2 >= k
A >= B |- A + C >= B + C
{DEFINITE} |- log(det(A)) <= tr(A) - d
{DEFINITE} |- exp(A) > 0
{DEFINITE} |- sqrt(A)*sqrt(A) == A
{DEFINITE} |- A**c*A**t == A**(c + t)
{DEFINITE} |- diff(tr(sqrt(A + t*B)), t) == tr(inv(sqrt(A + t*B))*B)/2
{DEFINITE} |- integral(diff(exp(-A*(t - s))*C*exp(-A*(t - s)), s), s, -oo, t) == C
{LYAPUNOV} |- tr(S) == eta/(2*b)*tr(C*inv(A))
{COMMUTING} |- S == eta/(2*b)*C*inv(A)
{STATIONARY} |- A*S + S*A == c*C
{LEAST_SQUARES} |- w == inv(X.T*X)*X.T*q
{BOUND} |- R <= R0 + sqrt((2*K + 2*log(1/delta) + 2*log(N) + 4)/(4*N - 2))
S >= 0 |- mean(x.T*A*x, x, u, S) == tr(A*S) + u.T*A*u
S >= 0; A == A.T |- mean(((x - u).T*A*(x - u))**2, x, u, S) == tr(A*S)**2 + 2*tr(A*S*A*S)
S >= 0 |- mean(x*exp(v.T*x), x, u, S) == (u + S*v)*exp(v.T*u + v.T*S*v/2)
S >= 0; C >= 0 |- mean(mean(y*y.T, y, A*x, C), x, u, S) == C + A*(S + u*u.T)*A.T
S >= 0 |- mean(det(I + x*x.T), x, u, S) == 1 + tr(S) + u.T*u
S >= 0 |- diff(mean(x.T*x, x, u, S), u) == 2*u
c > 0 |- diff(mean(s**4, s, a, c), c) == 6*c + 6*a**2
c > 0 |- mean(exp(a*s**2), s, 0, c) == 1/sqrt(1 - 2*a*c)
S > 0 |- mean(diff(log({Q}), x)*x.T, x, u, S) == -I - inv(S)*u*u.T
S > 0 |- volume({Q}, x) == 1
S > 0 |- volume(log({Q}/{P})*{Q}, x) == (tr(S) - log(det(S)) - d)/2
""")
