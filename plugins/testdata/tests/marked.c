#define TEST(suite, name) void suite##name(void)

int area(int w, int h) { return w * h; }
int TEST_P(int pin) { return pin + 1; }
void probe(int a) { TEST(a, 1); }

«TEST(area, multiplies) { check(area(2, 3) == 6, '}'); }»

«START_TEST(zero)
{
  ck_assert(area(0, 1) == 0);
}»
END_TEST

#ifndef UNIT_TEST
int real(void) { return 1 + 2; }
#endif

«#if defined(UNIT_TEST)
int main(void) { return area(1, 1) != 1; }»
#else
int main(void) { return area(2, 2); }
#endif
