set(messages reprise/v1/replay reprise/v1/simulator reprise/v1/register reprise/v1/dealings)
set(services reprise/v1/simulator reprise/v1/register reprise/v1/dealings)

list(TRANSFORM messages APPEND .proto OUTPUT_VARIABLE protos)
list(TRANSFORM messages APPEND .pb.cc OUTPUT_VARIABLE message_sources)
list(TRANSFORM services APPEND .grpc.pb.cc OUTPUT_VARIABLE service_sources)
list(TRANSFORM message_sources REPLACE "cc$" "h" OUTPUT_VARIABLE message_headers)
list(TRANSFORM service_sources REPLACE "cc$" "h" OUTPUT_VARIABLE service_headers)

add_custom_command(
  OUTPUT ${message_sources} ${message_headers} ${service_sources} ${service_headers}
  COMMAND protobuf::protoc -I . --cpp_out=${CMAKE_CURRENT_BINARY_DIR}
          --grpc_out=${CMAKE_CURRENT_BINARY_DIR}
          --plugin=protoc-gen-grpc=$<TARGET_FILE:gRPC::grpc_cpp_plugin> ${protos}
  DEPENDS ${protos}
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
  VERBATIM)

add_library(reprise_messages STATIC ${message_sources})
target_include_directories(reprise_messages SYSTEM PUBLIC ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(reprise_messages PUBLIC protobuf::libprotobuf)
target_compile_options(reprise_messages PRIVATE -w $<$<CONFIG:Release>:-O1>)

add_library(reprise_stubs STATIC ${service_sources})
target_link_libraries(reprise_stubs PUBLIC reprise_messages gRPC::grpc++)
# Nothing here is hot, and it is slow to optimise.
target_compile_options(reprise_stubs PRIVATE -w -O0)

# Generated files use the same names for their own tables.
set_target_properties(reprise_messages PROPERTIES UNITY_BUILD OFF)

# gRPC's standard services, as far as the library lacks them.
set(standard ${PROJECT_SOURCE_DIR}/service/rpc)
set(standard_sources health.pb.cc reflection.pb.cc reflection.grpc.pb.cc)
add_custom_command(
  OUTPUT ${standard_sources} health.pb.h reflection.pb.h reflection.grpc.pb.h
  COMMAND protobuf::protoc -I ${standard} --cpp_out=. health.proto reflection.proto
  COMMAND protobuf::protoc -I ${standard} --grpc_out=.
          --plugin=protoc-gen-grpc=$<TARGET_FILE:gRPC::grpc_cpp_plugin> reflection.proto
  DEPENDS ${standard}/health.proto ${standard}/reflection.proto
  VERBATIM)
target_sources(reprise_stubs PRIVATE ${standard_sources})
set_source_files_properties(health.pb.cc PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
