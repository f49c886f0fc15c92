int compute(long long n) { return n == 1 ? 0 : 1 + compute(n % 2 ? 3 * n + 1 : n / 2); }
