# Stands in for the compile step of `pip wheel`, which takes minutes: it runs the
# install rules of the build that is being tested.
cmake_minimum_required(VERSION 3.20)
project(prebuilt NONE)
install(SCRIPT $ENV{LAUNCHLINT_TESTED_BUILD}/cmake_install.cmake)
