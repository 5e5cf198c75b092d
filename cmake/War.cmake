# java_war(WAR CLASSES_OF jar FILES folder [LIB jar...])
# Packs the classes of a java_jar, a folder of web files, and libraries that exist once the jar does.
function(java_war war)
  cmake_parse_arguments(arg "" "CLASSES_OF;FILES" "LIB" ${ARGN})
  cmake_path(GET war STEM stem)
  cmake_path(GET war PARENT_PATH war_folder)
  cmake_path(GET arg_CLASSES_OF STEM classes)
  set(tree ${PROJECT_BINARY_DIR}/java/${stem}-war)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${arg_FILES}/*)
  if(arg_LIB)
    set(copy_libraries COMMAND ${CMAKE_COMMAND} -E copy ${arg_LIB} ${tree}/WEB-INF/lib)
  endif()
  add_custom_command(
    OUTPUT ${war}
    COMMAND ${CMAKE_COMMAND} -E rm -rf ${tree}
    COMMAND ${CMAKE_COMMAND} -E make_directory ${tree}/WEB-INF/lib ${war_folder}
    COMMAND ${CMAKE_COMMAND} -E copy_directory ${PROJECT_SOURCE_DIR}/${arg_FILES} ${tree}
    COMMAND ${CMAKE_COMMAND} -E copy_directory
            ${PROJECT_BINARY_DIR}/java/${classes} ${tree}/WEB-INF/classes
    ${copy_libraries}
    COMMAND ${Java_JAR_EXECUTABLE} --create --file ${war} -C ${tree} .
    DEPENDS ${arg_CLASSES_OF} ${files}
    COMMENT "Packing ${stem}.war"
    VERBATIM)
endfunction()
