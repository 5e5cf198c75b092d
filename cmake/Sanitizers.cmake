# Each module has a copy for each of these, such as http-asan, which is built only for the tests.
# Linking to `asan` or `tsan` instruments a target.
set(SANITIZERS asan tsan)

# sanitizer(NAME OPTION...)
function(sanitizer name)
  add_library(${name} INTERFACE)
  target_compile_options(${name} INTERFACE ${ARGN} -g1 -fno-omit-frame-pointer)
  target_link_options(${name} INTERFACE ${ARGN})
endfunction()

# The check of dynamic types asks a pipe whether memory is readable, so it needs spare descriptors.
sanitizer(asan -fsanitize=address,undefined -fno-sanitize=vptr -fno-sanitize-recover=all)
sanitizer(tsan -fsanitize=thread -Wno-tsan)

# sanitized_program(NAME SANITIZER SOURCE...)
function(sanitized_program name sanitizer)
  add_executable(${name} EXCLUDE_FROM_ALL ${ARGN} ${PROJECT_SOURCE_DIR}/tests/sanitizer_options.cpp)
  target_link_libraries(${name} PRIVATE ${sanitizer})
endfunction()
