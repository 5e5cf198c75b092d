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
add_custom_target(bench DEPENDS ${bench_folder}/bench.war ${bench_folder}/tomcat-main.jar)

file(GLOB_RECURSE ledger_sources CONFIGURE_DEPENDS ledger/*)
add_custom_command(
  OUTPUT ${bench_folder}/ledger/target/bench.war
  COMMAND ${CMAKE_COMMAND} -E rm -rf ${bench_folder}/ledger
  COMMAND ${CMAKE_COMMAND} -E copy_directory ${CMAKE_CURRENT_SOURCE_DIR}/ledger ${bench_folder}/ledger
  COMMAND ${MAVEN} -q -B -f ${bench_folder}/ledger package -Dmaven.test.skip
  DEPENDS ${ledger_sources}
  COMMENT "Building the ledger WAR"
  JOB_POOL maven
  VERBATIM)
add_custom_target(soak
  DEPENDS ${bench_folder}/ledger/target/bench.war ${bench_folder}/tomcat-main.jar)
