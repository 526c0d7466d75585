#include "viewport.h"

#include <algorithm>
#include <stdexcept>

namespace {

constexpr double kMinScale = 1.0 / 64;
constexpr double kMaxScale = 16;

// Along one axis, centres a small image and stops a large one at its edges.
double settle(double origin, double visible, double extent) {
    if (visible >= extent) {
        return (extent - visible) / 2;
    }
    return std::clamp(origin, 0.0, extent - visible);
}

}  // namespace

Viewport::Viewport(Size image, Size window) : image_(image), window_(window) {
    if (std::min({image.width, image.height, window.width, window.height}) <= 0) {
        throw std::invalid_argument("sizes must be positive");
    }
    keep_in_view();
}

Point Viewport::to_image(Point screen) const {
    return {origin_.x + screen.x / scale_, origin_.y + screen.y / scale_};
}

void Viewport::drag(double dx, double dy) {
    origin_.x -= dx / scale_;
    origin_.y -= dy / scale_;
    keep_in_view();
}

void Viewport::zoom(double factor, Point cursor) {
    const Point anchor = to_image(cursor);
    scale_ = std::clamp(scale_ * factor, kMinScale, kMaxScale);
    origin_ = {anchor.x - cursor.x / scale_, anchor.y - cursor.y / scale_};
    keep_in_view();
}

void Viewport::fit() {
    const double across = window_.width / image_.width;
    const double down = window_.height / image_.height;
    scale_ = std::max(across, down);
    keep_in_view();
}

void Viewport::keep_in_view() {
    origin_.x = settle(origin_.x, window_.width / scale_, image_.width);
    origin_.y = settle(origin_.y, window_.height / scale_, image_.height);
}
