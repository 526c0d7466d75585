int half(int n) {
  assert(n > 0);
  assert(n % 2 == 0);
  return n / 2;
}

«int main(void) {
  assert(half(2) == 1);
  assert(half(8) == 4);
  return 0;
}»
