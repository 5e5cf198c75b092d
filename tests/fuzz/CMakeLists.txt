set(fuzzed classfile-asan classpath-asan http-asan)

sanitized_program(fuzz-test asan targets.cpp seeds.cpp property_test.cpp)
target_link_libraries(fuzz-test PRIVATE ${fuzzed} support)
suite(fuzz)

# For scripts/fuzz, which builds it with Clang.
sanitized_program(fuzzer asan targets.cpp fuzzer.cpp)
target_link_libraries(fuzzer PRIVATE ${fuzzed})
target_compile_options(fuzzer PRIVATE -Og)
target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
