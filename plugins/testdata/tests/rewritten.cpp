#ifdef __cplusplus
extern "C" {
#endif
API_EXPORT int half(int n) { return n / 2; }
#ifdef __cplusplus
}
#endif

«TEST_CASE("halves") { REQUIRE(half(2) == 1); }»

«#ifdef UNIT_TEST
int main(void) { return half(4) != 2; }
#endif»
