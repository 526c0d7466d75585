#include "viewport.h"

#include <cmath>
#include <cstdlib>
#include <iostream>
#include <map>
#include <stdexcept>
#include <string>

#define CHECK(condition) check((condition), #condition, __FILE__, __LINE__)

namespace {

int failures = 0;

void check(bool ok, const char* condition, const char* file, int line) {
    if (!ok) {
        std::cerr << file << ':' << line << ": failed: " << condition << '\n';
        ++failures;
    }
}

bool close_to(double a, double b) {
    return std::abs(a - b) < 1e-9;
}

bool at(Point p, double x, double y) {
    return close_to(p.x, x) && close_to(p.y, y);
}

constexpr Size kWindow{800, 600};

void rejects_an_empty_image() {
    bool thrown = false;
    try {
        Viewport({0, 100}, kWindow);
    } catch (const std::invalid_argument&) {
        thrown = true;
    }
    CHECK(thrown);
}

void centres_a_small_image() {
    Viewport view({200, 100}, kWindow);
    CHECK(at(view.to_image({400, 300}), 100, 50));
}

void drag_stops_at_the_edge() {
    Viewport view({1600, 1200}, kWindow);
    view.drag(-5000, -50);
    CHECK(at(view.to_image({0, 0}), 800, 50));
}

void zoom_follows_the_cursor() {
    Viewport view({1600, 1200}, kWindow);
    view.zoom(2, {300, 200});
    CHECK(at(view.to_image({300, 200}), 300, 200));
}

void zoom_is_limited() {
    Viewport view({1600, 1200}, kWindow);
    view.zoom(1000, {0, 0});
    CHECK(close_to(view.scale(), 16));
}

void fits_a_photo() {
    Viewport view({1600, 1200}, kWindow);
    view.fit();
    CHECK(close_to(view.scale(), 0.5));
}

void fits_a_panorama() {
    Viewport view({3200, 600}, kWindow);
    view.fit();
    CHECK(close_to(view.scale(), 0.25));
}

void fits_a_portrait() {
    Viewport view({800, 1200}, kWindow);
    view.fit();
    CHECK(at(view.to_image({400, 600}), 400, 1200));
}

}  // namespace

int main(int argc, char** argv) {
    const std::map<std::string, void (*)()> cases = {
        {"rejects_an_empty_image", rejects_an_empty_image},
        {"centres_a_small_image", centres_a_small_image},
        {"drag_stops_at_the_edge", drag_stops_at_the_edge},
        {"zoom_follows_the_cursor", zoom_follows_the_cursor},
        {"zoom_is_limited", zoom_is_limited},
        {"fits_a_photo", fits_a_photo},
        {"fits_a_panorama", fits_a_panorama},
        {"fits_a_portrait", fits_a_portrait},
    };
    if (argc != 2 || cases.count(argv[1]) == 0) {
        std::cerr << "usage: viewport_test CASE\n";
        return EXIT_FAILURE;
    }
    cases.at(argv[1])();
    return failures == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
