int area(int w, int h) { return w * h; }

namespace {
«TEST(Area, Multiplies) { EXPECT_EQ(area(2, 3), 6) << "}"; }»

«TEST_F(Grid, Grows) {
  if (true) { EXPECT_EQ(area(1, 1), 1); }
}»
}

«TEST_CASE("area", "[grid]") {
  SECTION("zero") { REQUIRE(area(0, 1) == 0); }
}»

int after(int a) { return a + 1; }

«BOOST_AUTO_TEST_CASE(one) { BOOST_TEST(area(1, 1) == 1); }»
