cmake_minimum_required(VERSION 3.20)
project(viewport LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)

add_library(viewport viewport.cpp)
add_executable(viewport_test viewport_test.cpp)
target_link_libraries(viewport_test PRIVATE viewport)

enable_testing()
set(cases
  rejects_an_empty_image
  centres_a_small_image
  drag_stops_at_the_edge
  zoom_follows_the_cursor
  zoom_is_limited
  fits_a_photo
  fits_a_panorama
  fits_a_portrait
)
foreach(name IN LISTS cases)
  add_test(NAME ${name} COMMAND viewport_test ${name})
endforeach()
