# What the tests need beyond ../environment.yml.
name: reprise
channels: [conda-forge]
dependencies:
  - benchmark
  - catch2=3
  - git
  - grpcio
  - jsonschema
  - nodejs
  - openssl
  - protobuf
  - python
  - python-xxhash
