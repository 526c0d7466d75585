#include "thermostat.h"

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

constexpr int kNoon = 12 * 60;

Thermostat home() {
    Thermostat t;
    t.schedule(6, 30, 20);
    t.schedule(22, 0, 16);
    return t;
}

void guards_against_frost() {
    CHECK(close_to(Thermostat().target(kNoon), 5));
}

void follows_the_schedule() {
    CHECK(close_to(home().target(kNoon), 20));
}

void night_setting_lasts_past_midnight() {
    CHECK(close_to(home().target(26 * 60), 16));
}

void rejects_an_invalid_time() {
    bool thrown = false;
    try {
        home().schedule(24, 0, 18);
    } catch (const std::invalid_argument&) {
        thrown = true;
    }
    CHECK(thrown);
}

void boost_expires() {
    Thermostat t = home();
    t.boost(kNoon, 30, 23);
    CHECK(close_to(t.target(kNoon + 29), 23));
    CHECK(close_to(t.target(kNoon + 30), 20));
}

void ignores_a_small_dip() {
    CHECK(!home().update(kNoon, 19.8));
}

void heats_a_cold_room() {
    CHECK(home().update(kNoon, 17));
}

void keeps_heating_through_the_target() {
    Thermostat t = home();
    t.update(kNoon, 17);
    CHECK(t.update(kNoon + 20, 20.2));
}

void stops_in_a_warm_room() {
    Thermostat t = home();
    t.update(kNoon, 17);
    CHECK(!t.update(kNoon + 40, 20.5));
}

}  // namespace

int main(int argc, char** argv) {
    const std::map<std::string, void (*)()> cases = {
        {"guards_against_frost", guards_against_frost},
        {"follows_the_schedule", follows_the_schedule},
        {"night_setting_lasts_past_midnight", night_setting_lasts_past_midnight},
        {"rejects_an_invalid_time", rejects_an_invalid_time},
        {"boost_expires", boost_expires},
        {"ignores_a_small_dip", ignores_a_small_dip},
        {"heats_a_cold_room", heats_a_cold_room},
        {"keeps_heating_through_the_target", keeps_heating_through_the_target},
        {"stops_in_a_warm_room", stops_in_a_warm_room},
    };
    if (argc != 2 || cases.count(argv[1]) == 0) {
        std::cerr << "usage: thermostat_test CASE\n";
        return EXIT_FAILURE;
    }
    cases.at(argv[1])();
    return failures == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
