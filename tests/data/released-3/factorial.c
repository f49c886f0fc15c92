long long compute(int n) { return n < 2 ? 1 : n * compute(n - 1); }
