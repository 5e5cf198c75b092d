# In a batch, GCC takes each source for a header. clang-tidy reads these options too.
add_compile_options(-Wno-subobject-linkage -Wno-unknown-warning-option)

add_library(strict INTERFACE)
target_compile_options(strict INTERFACE -Wall -Wextra -Werror)

# cattery_module(FOLDER [PUBLIC library...] [PRIVATE library...])
# A static library of the folder's sources, named after the folder.
function(cattery_module folder)
  cmake_parse_arguments(uses "" "" "PUBLIC;PRIVATE" ${ARGN})
  cmake_path(GET folder FILENAME name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${folder}/*.cpp)
  add_library(${name} STATIC ${sources})
  target_include_directories(${name} PUBLIC ${PROJECT_SOURCE_DIR})
  target_compile_definitions(${name} PRIVATE CATTERY_VERSION="${PROJECT_VERSION}")
  target_link_libraries(${name} PUBLIC fmt::fmt ${uses_PUBLIC} PRIVATE strict ${uses_PRIVATE})
endfunction()
