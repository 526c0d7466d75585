#pragma once

struct Size {
    double width;
    double height;
};

struct Point {
    double x;
    double y;
};

// The part of an image that a viewer's window shows.
class Viewport {
public:
    Viewport(Size image, Size window);

    // Screen pixels per image pixel.
    double scale() const { return scale_; }

    // Returns the image position under a position in the window.
    Point to_image(Point screen) const;

    // Drags the image by a distance on the screen.
    void drag(double dx, double dy);

    // Zooms, keeping what is under the cursor in place where the edges allow.
    void zoom(double factor, Point cursor);

    // Shows the whole image.
    void fit();

private:
    void keep_in_view();

    Size image_;
    Size window_;
    Point origin_{0, 0};
    double scale_ = 1;
};
