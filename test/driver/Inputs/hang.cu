#define TEN(x) x x x x x x x x x x
constexpr int spin() { int n = 0; while (n < 100000) ++n; return n; }
TEN(TEN(TEN(TEN(static_assert(spin());))))
void run() { k<<<1, 1>>>(); }
