# What the program is built with where apt cannot install it. scripts/run puts this in build/conda,
# and scripts/test adds tests/environment.yml.
name: reprise
channels: [conda-forge]
dependencies:
  - gxx=16
  - cmake=4
  - ninja
  - pkgconf
  - cli11
  - cpp-expected
  - libabseil
  - libgrpc=1.83
  - libhwy
  - libiconv
  - libpq
  - libprotobuf=7.35
  - libsodium
  - libsqlite
  - ncurses
  - nlohmann_json
  - prometheus-cpp
  - spdlog
  - utfcpp
  - xxhash
  - zstd
