cmake_minimum_required(VERSION 3.20)
project(thermostat LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)

add_library(thermostat thermostat.cpp)
add_executable(thermostat_test thermostat_test.cpp)
target_link_libraries(thermostat_test PRIVATE thermostat)

enable_testing()
set(cases
  guards_against_frost
  follows_the_schedule
  night_setting_lasts_past_midnight
  rejects_an_invalid_time
  boost_expires
  ignores_a_small_dip
  heats_a_cold_room
  keeps_heating_through_the_target
  stops_in_a_warm_room
)
foreach(name IN LISTS cases)
  add_test(NAME ${name} COMMAND thermostat_test ${name})
endforeach()
