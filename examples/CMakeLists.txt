# The target `examples` builds build/examples/*.war: one servlet, packed with two Guava versions.

set(example_jars ${PROJECT_BINARY_DIR}/jars/examples)
set(sample_jar ${PROJECT_BINARY_DIR}/java/guava-sample.jar)
maven_fetch(examples ${example_jars})
java_jar(${sample_jar}
  SOURCES examples/guava/java
  CLASSPATH ${CATTERY_LIB}/common/* ${example_jars}/guava-19.0.jar
  OPTIONS ${JAVAC_STRICT}
  DEPENDS ${PROJECT_BINARY_DIR}/common-jars.stamp ${PROJECT_BINARY_DIR}/examples-jars.stamp
          common-jars examples-jars)

java_war(${PROJECT_BINARY_DIR}/examples/guava-19.war
  CLASSES_OF ${sample_jar} FILES examples/guava/webapp LIB ${example_jars}/guava-19.0.jar)
java_war(${PROJECT_BINARY_DIR}/examples/guava-33.war
  CLASSES_OF ${sample_jar} FILES examples/guava/webapp
  LIB ${example_jars}/guava-33.5.0-jre.jar ${example_jars}/failureaccess-1.0.3.jar)
add_custom_target(examples
  DEPENDS ${PROJECT_BINARY_DIR}/examples/guava-19.war ${PROJECT_BINARY_DIR}/examples/guava-33.war)
