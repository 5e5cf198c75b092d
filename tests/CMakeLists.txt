find_package(GTest)
if(NOT GTest_FOUND)
  return()
endif()

# Tests wait for servers, not for the CPU, and compile three times faster unoptimised.
add_compile_options(-O0 -Wall -Wextra -Werror -Wno-missing-field-initializers)

# The classes that tests pack into WARs, and the published jars that they put beside them.
set(test_jars ${PROJECT_BINARY_DIR}/jars/test)
maven_fetch(test ${test_jars})
java_jar(${PROJECT_BINARY_DIR}/java/fixtures.jar
  SOURCES tests/fixtures
  CLASSPATH ${CATTERY_LIB}/common/* ${test_jars}/*
  OPTIONS -nowarn
  DEPENDS ${CATTERY_LIB}/common/cattery.jar ${PROJECT_BINARY_DIR}/test-jars.stamp test-jars)
add_custom_target(fixtures DEPENDS ${PROJECT_BINARY_DIR}/java/fixtures.jar)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
foreach(library support support-tsan)
  add_library(${library} STATIC ${support_sources})
  target_include_directories(${library} PUBLIC ${PROJECT_SOURCE_DIR})
  target_compile_definitions(${library} PRIVATE
    CATTERY_SOURCE_DIR="${PROJECT_SOURCE_DIR}" CATTERY_BUILD_DIR="${PROJECT_BINARY_DIR}")
  target_link_libraries(${library}
    PUBLIC GTest::gmock_main Boost::json fmt::fmt PRIVATE PkgConfig::zip Threads::Threads)
endforeach()
target_link_libraries(support-tsan PRIVATE tsan)

add_custom_target(tests)

# suite(NAME [ENVIRONMENT])
# Runs the program NAME-test.
function(suite name)
  add_dependencies(${name}-test fixtures)
  add_dependencies(tests ${name}-test)
  add_test(NAME ${name} COMMAND ${name}-test --gtest_brief=1)
  set_tests_properties(${name} PROPERTIES TIMEOUT 1800 ENVIRONMENT "${ARGN}")
endfunction()

# One program per folder. tests/server/http makes http-test, which links the module that it mirrors;
# tests/e2e/deploy makes e2e-deploy-test, which links none and drives the real binary. Both run under
# ASan and UBSan. The modules that threads share without a JVM also run under TSan.
set(concurrent archive classpath http linkage mapping)
file(GLOB folders CONFIGURE_DEPENDS LIST_DIRECTORIES true
  RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} loaders/* server/* e2e/*)
foreach(folder ${folders})
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  string(REGEX REPLACE "^(loaders|server)/" "" name ${folder})
  string(REPLACE / - name ${name})
  if(folder MATCHES "^e2e/")
    add_executable(${name}-test ${sources})
    target_link_libraries(${name}-test PRIVATE support)
    add_dependencies(${name}-test cattery cattery-asan)
    suite(${name} CATTERY_BINARY=cattery-asan)
  else()
    sanitized_program(${name}-test asan ${sources})
    target_link_libraries(${name}-test PRIVATE ${name}-asan support)
    suite(${name})
  endif()
  if(name IN_LIST concurrent)
    sanitized_program(${name}-tsan-test tsan ${sources})
    target_link_libraries(${name}-tsan-test PRIVATE ${name}-tsan support-tsan)
    suite(${name}-tsan)
  endif()
endforeach()

add_subdirectory(fuzz)

target_link_libraries(e2e-console-test PRIVATE yaml-cpp)

add_library(file-faults MODULE faults/file_faults.cpp)
target_link_libraries(file-faults PRIVATE ${CMAKE_DL_LIBS})
add_dependencies(e2e-swap-test file-faults)

add_subdirectory(apps)
add_subdirectory(compat)
add_dependencies(e2e-apps-test examples)

# These suites depend on the JDK's insides. Where JDK 25 is installed too, they run again on that,
# with the optimised binary.
file(GLOB releases /usr/lib/jvm/*/release)
foreach(release ${releases})
  file(STRINGS ${release} is_25 REGEX "^JAVA_VERSION=\"25[.\"]")
  if(is_25 AND NOT Java_VERSION_MAJOR EQUAL 25)
    cmake_path(GET release PARENT_PATH jdk_25)
  endif()
endforeach()
foreach(name e2e-agents e2e-apps e2e-cache e2e-check e2e-explain e2e-hardening e2e-javax e2e-loading e2e-naming
        e2e-pages e2e-patch e2e-security e2e-sessions e2e-swap e2e-unload e2e-watch e2e-websocket)
  if(jdk_25 AND TARGET ${name}-test)
    add_test(NAME ${name}-jdk25 COMMAND ${name}-test --gtest_brief=1)
    set_tests_properties(${name}-jdk25 PROPERTIES TIMEOUT 1200 ENVIRONMENT JAVA_HOME=${jdk_25})
  endif()
endforeach()
