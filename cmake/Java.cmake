# The Java side. The binary finds it at ../lib/cattery:
#   boot.jar       on the system class path
#   common/        the APIs that apps share, the libraries behind them, and our cattery.jar
#   container.jar  our own classes, which apps cannot see

set(CATTERY_LIB ${PROJECT_BINARY_DIR}/lib/cattery)
set(JAVAC ${Java_JAVAC_EXECUTABLE} --release 17 -encoding UTF-8 -g -proc:none)
# The JVM would generate code for each shape of concatenation, at every start.
set(JAVAC_QUICK_START -XDstringConcat=inline)

# Maven's local repository is not safe for two builds that fetch the same file.
set_property(GLOBAL APPEND PROPERTY JOB_POOLS maven=1)

# maven_fetch(NAME FOLDER)
# The target NAME-jars copies the artifacts of pom.xml's execution NAME into FOLDER.
function(maven_fetch name folder)
  set(stamp ${PROJECT_BINARY_DIR}/${name}-jars.stamp)
  add_custom_command(
    OUTPUT ${stamp}
    COMMAND ${CMAKE_COMMAND} -E rm -rf ${folder}
    COMMAND ${MAVEN} -q -B -f ${PROJECT_SOURCE_DIR}/pom.xml dependency:copy@${name}
            -Dcattery.build=${PROJECT_BINARY_DIR}/maven -Dcattery.into=${folder}
    COMMAND ${CMAKE_COMMAND} -E touch ${stamp}
    DEPENDS ${PROJECT_SOURCE_DIR}/pom.xml
    COMMENT "Fetching the ${name} jars"
    JOB_POOL maven
    VERBATIM)
  add_custom_target(${name}-jars DEPENDS ${stamp})
endfunction()

# java_jar(JAR SOURCES folder... [CLASSPATH entry...] [OPTIONS option...] [DEPENDS item...])
# Compiles every Java file below the folders, and adds their META-INF. The classes
# also stay in java/<the jar's stem>.
function(java_jar jar)
  cmake_parse_arguments(arg "" "" "SOURCES;CLASSPATH;OPTIONS;DEPENDS" ${ARGN})
  cmake_path(GET jar STEM stem)
  cmake_path(GET jar PARENT_PATH jar_folder)
  set(classes ${PROJECT_BINARY_DIR}/java/${stem})
  list(TRANSFORM arg_SOURCES PREPEND ${PROJECT_SOURCE_DIR}/)
  foreach(folder ${arg_SOURCES})
    file(GLOB_RECURSE files CONFIGURE_DEPENDS ${folder}/META-INF/*)
    if(files)
      list(APPEND arg_DEPENDS ${files})
      list(APPEND copy_meta_inf
           COMMAND ${CMAKE_COMMAND} -E copy_directory ${folder}/META-INF ${classes}/META-INF)
    endif()
  endforeach()
  list(TRANSFORM arg_SOURCES APPEND /*.java)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${arg_SOURCES})
  list(JOIN arg_CLASSPATH ":" classpath)
  add_custom_command(
    OUTPUT ${jar}
    COMMAND ${CMAKE_COMMAND} -E rm -rf ${classes} ${jar}
    COMMAND ${CMAKE_COMMAND} -E make_directory ${classes} ${jar_folder}
    COMMAND ${JAVAC} ${arg_OPTIONS} -cp ${classes}:${classpath} -d ${classes} ${sources}
    ${copy_meta_inf}
    COMMAND ${Java_JAR_EXECUTABLE} --create --no-compress --file ${jar} -C ${classes} .
    DEPENDS ${sources} ${arg_DEPENDS}
    COMMENT "Compiling ${stem}.jar"
    VERBATIM)
endfunction()

maven_fetch(common ${CATTERY_LIB}/common)
maven_fetch(compile ${PROJECT_BINARY_DIR}/jars/compile)
maven_fetch(lint ${PROJECT_BINARY_DIR}/jars/lint)
maven_fetch(bench ${PROJECT_BINARY_DIR}/jars/bench)

set(JAVAC_STRICT -Xlint:all -Werror)
java_jar(${CATTERY_LIB}/boot.jar SOURCES loaders/java OPTIONS ${JAVAC_STRICT} ${JAVAC_QUICK_START})
java_jar(${CATTERY_LIB}/common/cattery.jar
  SOURCES server/catalina server/websocket
  CLASSPATH ${CATTERY_LIB}/common/*
  OPTIONS ${JAVAC_STRICT} ${JAVAC_QUICK_START}
  DEPENDS ${PROJECT_BINARY_DIR}/common-jars.stamp common-jars)
java_jar(${CATTERY_LIB}/container.jar
  SOURCES server/java
  CLASSPATH ${CATTERY_LIB}/boot.jar ${CATTERY_LIB}/common/* ${PROJECT_BINARY_DIR}/jars/compile/*
  OPTIONS ${JAVAC_STRICT} ${JAVAC_QUICK_START}
  DEPENDS ${CATTERY_LIB}/boot.jar ${CATTERY_LIB}/common/cattery.jar
          ${PROJECT_BINARY_DIR}/compile-jars.stamp compile-jars)
add_custom_target(jars DEPENDS ${CATTERY_LIB}/container.jar)
