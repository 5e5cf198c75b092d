cmake_minimum_required(VERSION 3.22)
project(cattery VERSION 0.1.0 LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_CXX_FLAGS_RELEASE "-O2")  # Assertions stay on.
# The compiler spends its time in library headers, so it reads several sources at once. Names that are
# local to a file must therefore be unique in its folder.
set(CMAKE_UNITY_BUILD ON CACHE BOOL "Compile each folder's sources in batches")
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()

include(cmake/Dependencies.cmake)
include(cmake/Sanitizers.cmake)
include(cmake/Modules.cmake)
include(cmake/Java.cmake)
include(cmake/War.cmake)

cattery_module(loaders/archive PRIVATE PkgConfig::zip PkgConfig::deflate)
cattery_module(loaders/classfile PUBLIC Boost::json)
cattery_module(loaders/classpath PUBLIC archive PRIVATE Boost::url)
cattery_module(loaders/delegation PUBLIC classpath)
cattery_module(loaders/linkage PUBLIC classfile delegation PRIVATE Threads::Threads)
cattery_module(loaders/migration PUBLIC classpath
  PRIVATE classfile LibXml2::LibXml2 OpenSSL::Crypto Threads::Threads)

cattery_module(server/log PRIVATE Boost::json spdlog::spdlog Threads::Threads)
cattery_module(server/password PRIVATE OpenSSL::Crypto)
cattery_module(server/config PUBLIC delegation password Boost::json PRIVATE Boost::url yaml-cpp)
cattery_module(server/redis PUBLIC config PRIVATE log PkgConfig::hiredis)
cattery_module(server/sessions PUBLIC redis PRIVATE log)
cattery_module(server/http PUBLIC log
  PRIVATE Boost::url OpenSSL::SSL PkgConfig::nghttp2 Threads::Threads ZLIB::ZLIB)
cattery_module(server/mapping PUBLIC http)
cattery_module(server/descriptor PUBLIC classfile classpath Boost::json PRIVATE LibXml2::LibXml2)
cattery_module(server/core PUBLIC config log Boost::json PRIVATE jni ${CMAKE_DL_LIBS})
cattery_module(server/bridge PUBLIC config descriptor linkage mapping sessions PRIVATE core jni)
cattery_module(server/heapdump PUBLIC classfile PRIVATE Boost::headers)
cattery_module(server/unload PUBLIC config PRIVATE core heapdump jni)
cattery_module(server/deploy PUBLIC bridge unload PRIVATE core migration)
cattery_module(server/admin PUBLIC deploy PRIVATE Boost::url OpenSSL::Crypto)
cattery_module(server/cli PUBLIC admin PRIVATE CLI11::CLI11)

# The admin endpoint serves these from beside the jars.
file(GLOB served CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/server server/console/*)
list(FILTER served INCLUDE REGEX "[.](html|css|js|svg)$")
foreach(file ${served})
  configure_file(server/${file} ${CATTERY_LIB}/${file} COPYONLY)
endforeach()
configure_file(docs/openapi.yaml ${CATTERY_LIB}/openapi.yaml COPYONLY)

add_executable(cattery server/main.cpp)
target_link_libraries(cattery PRIVATE cli strict)
sanitized_program(cattery-asan asan server/main.cpp)
target_link_libraries(cattery-asan PRIVATE cli-asan)
foreach(program cattery cattery-asan)
  set_target_properties(${program} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
  add_dependencies(${program} jars)
endforeach()

include(cmake/Packaging.cmake)

add_subdirectory(examples EXCLUDE_FROM_ALL)
add_subdirectory(bench EXCLUDE_FROM_ALL)

enable_testing()
add_subdirectory(tests EXCLUDE_FROM_ALL)
