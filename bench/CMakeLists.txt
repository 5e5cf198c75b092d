# The target `bench` builds what bench/run needs, and `soak` what bench/soak needs, in build/bench.

set(bench_folder ${PROJECT_BINARY_DIR}/bench)
java_jar(${bench_folder}/bench-app.jar
  SOURCES bench/app/java
  CLASSPATH ${CATTERY_LIB}/common/*
  OPTIONS ${JAVAC_STRICT}
  DEPENDS ${PROJECT_BINARY_DIR}/common-jars.stamp common-jars)
java_war(${bench_folder}/bench.war CLASSES_OF ${bench_folder}/bench-app.jar FILES bench/app/webapp)
java_jar(${bench_folder}/tomcat-main.jar
  SOURCES bench/tomcat
  CLASSPATH ${PROJECT_BINARY_DIR}/jars/bench/*
  DEPENDS ${PROJECT_BINARY_DIR}/bench-jars.stamp bench-jars)

# bench_fetch(FOLDER)
# Copies what FOLDER/pom.xml depends on into build/bench/FOLDER, and makes build/bench/FOLDER.stamp.
function(bench_fetch folder)
  set(into ${bench_folder}/${folder})
  add_custom_command(
    OUTPUT ${into}.stamp
    COMMAND ${CMAKE_COMMAND} -E rm -rf ${into}
    COMMAND ${MAVEN} -q -B -f ${CMAKE_CURRENT_SOURCE_DIR}/${folder}
            org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy-dependencies
            -DincludeScope=runtime -DoutputDirectory=${into}
    COMMAND ${CMAKE_COMMAND} -E touch ${into}.stamp
    DEPENDS ${folder}/pom.xml
    COMMENT "Fetching bench/${folder}"
    JOB_POOL maven
    VERBATIM)
endfunction()

# bench_war(FOLDER)
# Has Maven build a copy of the project in FOLDER into build/bench/FOLDER/target/bench.war.
function(bench_war folder)
  set(project ${bench_folder}/${folder})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*)
  add_custom_command(
    OUTPUT ${project}/target/bench.war
    COMMAND ${CMAKE_COMMAND} -E rm -rf ${project}
    COMMAND ${CMAKE_COMMAND} -E copy_directory ${CMAKE_CURRENT_SOURCE_DIR}/${folder} ${project}
    COMMAND ${MAVEN} -q -B -f ${project} package -Dmaven.test.skip
    DEPENDS ${sources}
    COMMENT "Building the ${folder} WAR"
    JOB_POOL maven
    VERBATIM)
endfunction()

bench_war(spring)
bench_war(ledger)
bench_fetch(libraries)
bench_fetch(peers/tomcat)
foreach(peer jetty undertow)
  bench_fetch(peers/${peer})
  java_jar(${bench_folder}/${peer}-main.jar
    SOURCES bench/peers/${peer}
    CLASSPATH ${bench_folder}/peers/${peer}/*
    OPTIONS ${JAVAC_STRICT}
    DEPENDS ${bench_folder}/peers/${peer}.stamp)
endforeach()

add_custom_target(bench
  DEPENDS ${bench_folder}/bench.war ${bench_folder}/spring/target/bench.war
          ${bench_folder}/libraries.stamp ${bench_folder}/peers/tomcat.stamp
          ${bench_folder}/jetty-main.jar ${bench_folder}/undertow-main.jar)
add_custom_target(soak
  DEPENDS ${bench_folder}/ledger/target/bench.war ${bench_folder}/tomcat-main.jar)
