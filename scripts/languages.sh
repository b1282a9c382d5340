# shellcheck shell=bash
# How scripts/lint and scripts/platforms build what is in C# and in Go. Neither asks a registry of
# that language for anything.

# Builds the C# binding, its sample and its tests with .NET, whose analyzers are their linter.
build_csharp() {
  locked need_conda_program dotnet dotnet-sdk=10
  export DOTNET_ROOT=$PWD/build/dotnet/lib/dotnet DOTNET_CLI_HOME=$PWD/build/dotnet/home
  export DOTNET_CLI_TELEMETRY_OPTOUT=1 DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE=1 DOTNET_NOLOGO=1
  export DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1 DOTNET_GENERATE_ASPNET_CERTIFICATE=false
  PATH=$DOTNET_ROOT:$PATH
  dotnet build tests/platforms/csharp --artifacts-path build/csharp --disable-build-servers -v quiet
}

# Makes the Go example the package `example` of a workspace that has Debian's libraries.
lay_out_go() {
  has go || locked need golang-go
  # Debian's gRPC would take version 1.3 of the last, which cannot read today's generated code.
  locked need golang-google-{grpc,protobuf}-dev golang-github-golang-protobuf-1-5-dev
  locked need protoc-gen-go{,-grpc} protobuf-compiler libprotobuf-dev
  export GO111MODULE=off GOPATH=$PWD/build/go:/usr/share/gocode GOCACHE=$PWD/build/go/cache
  export CGO_ENABLED=0
  local folder=build/go/src/example
  rm -rf "$folder"
  mkdir -p "$folder"
  cp examples/go/*.go "$folder"
  (cd "$folder" && PROTO=$OLDPWD/proto bash -euc "$(grep ^protoc "$OLDPWD/examples/go/README.md")")
}
