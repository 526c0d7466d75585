#include "thermostat.h"

#include <algorithm>
#include <iterator>
#include <stdexcept>

namespace {

constexpr int kMinutesPerDay = 24 * 60;
constexpr double kFrostGuard = 5.0;
constexpr double kHottest = 30.0;
constexpr double kSwing = 0.5;

double safe(double degrees) {
    return std::clamp(degrees, kFrostGuard, kHottest);
}

}  // namespace

void Thermostat::schedule(int hour, int minute, double degrees) {
    if (hour < 0 || hour > 23 || minute < 0 || minute > 59) {
        throw std::invalid_argument("not a time of day");
    }
    schedule_[hour * 60 + minute] = safe(degrees);
}

void Thermostat::boost(int now, int minutes, double degrees) {
    boost_ = Boost{now + minutes, safe(degrees)};
}

double Thermostat::target(int now) const {
    if (boost_ && now < boost_->until) {
        return boost_->degrees;
    }
    if (schedule_.empty()) {
        return kFrostGuard;
    }
    auto next = schedule_.upper_bound(now % kMinutesPerDay);
    if (next == schedule_.begin()) {
        next = schedule_.end();
    }
    return std::prev(next)->second;
}

bool Thermostat::update(int now, double reading) {
    const double wanted = target(now);
    if (heating_ && reading >= wanted - kSwing) {
        heating_ = false;
    } else if (!heating_ && reading < wanted - kSwing) {
        heating_ = true;
    }
    return heating_;
}
