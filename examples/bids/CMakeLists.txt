cmake_minimum_required(VERSION 3.25)
project(bids LANGUAGES CXX)
enable_testing()

find_package(reprise REQUIRED)
reprise_add_game(bids SOURCES game.cc)
