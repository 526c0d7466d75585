#pragma once

#include <map>
#include <optional>

// Switches a heater by a daily schedule. Temperatures are in degrees Celsius,
// and times in minutes since the first midnight.
class Thermostat {
public:
    // Holds `degrees` every day from this time until the next entry.
    void schedule(int hour, int minute, double degrees);

    // Overrides the schedule for a while.
    void boost(int now, int minutes, double degrees);

    double target(int now) const;

    // Takes a reading and says whether the heater should run.
    bool update(int now, double reading);

private:
    struct Boost {
        int until;
        double degrees;
    };

    std::map<int, double> schedule_;
    std::optional<Boost> boost_;
    bool heating_ = false;
};
