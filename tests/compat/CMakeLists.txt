# Real apps, each as build/apps/NAME.war. The target `compat` gets them all: see scripts/compat.

# published_war(NAME GROUP ARTIFACT VERSION TYPE [FOLDER])
# The target NAME-war fetches a WAR, or packs the FOLDER of an archive as one.
function(published_war name group artifact version type)
  set(war ${PROJECT_BINARY_DIR}/apps/${name}.war)
  set(scratch ${CMAKE_CURRENT_BINARY_DIR}/${name})
  set(file ${artifact}-${version}.${type})
  file(CONFIGURE OUTPUT ${scratch}/pinned CONTENT ${file})
  if(ARGN)
    set(finish COMMAND ${CMAKE_COMMAND} -E tar xf ${file} ${ARGN}
               COMMAND ${Java_JAR_EXECUTABLE} --create --file ${war} -C ${ARGN} .)
  else()
    set(finish COMMAND ${CMAKE_COMMAND} -E rename ${file} ${war})
  endif()
  add_custom_command(
    OUTPUT ${war}
    COMMAND ${MAVEN} -q -B org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy
            -Dartifact=${group}:${artifact}:${version}:${type} -DoutputDirectory=${scratch}
    ${finish}
    WORKING_DIRECTORY ${scratch}
    DEPENDS ${scratch}/pinned
    COMMENT "Fetching ${file}"
    JOB_POOL maven
    VERBATIM)
  add_custom_target(${name}-war DEPENDS ${war})
endfunction()

published_war(examples org.apache.tomcat tomcat 11.0.24 tar.gz apache-tomcat-11.0.24/webapps/examples)
published_war(hawtio-default io.hawt hawtio-default 4.2.0 war)
published_war(jolokia-agent-war org.jolokia jolokia-agent-war 2.0.0 war)
published_war(jspwiki-war org.apache.jspwiki jspwiki-war 2.12.5 war)
published_war(struts2-showcase org.apache.struts struts2-showcase 7.1.1 war)

set(journal data-jpa security thymeleaf websocket)
list(TRANSFORM journal PREPEND org.springframework.boot:spring-boot-starter-)
list(APPEND journal com.h2database:h2)
boot_war(journal-boot4 journal 4.2.0 spring-boot-starter-tomcat-runtime provided ${journal})
boot_war(journal-boot3 journal 3.5.16 spring-boot-starter-tomcat provided ${journal})
boot_war(journal-boot2 journal 2.7.18 spring-boot-starter-tomcat provided ${journal})
plain_war(jersey
  org.glassfish.jersey.containers:jersey-container-servlet:4.0.2
  org.glassfish.jersey.inject:jersey-hk2:4.0.2
  org.glassfish.jersey.media:jersey-media-json-jackson:4.0.2)
plain_war(wicket org.apache.wicket:wicket-core:10.11.0)

set(guava_jars ${PROJECT_BINARY_DIR}/jars/examples)
java_jar(${PROJECT_BINARY_DIR}/java/guava-caller.jar
  SOURCES tests/compat/guava
  CLASSPATH ${CATTERY_LIB}/common/* ${guava_jars}/guava-33.5.0-jre.jar
  DEPENDS common-jars examples-jars)
add_custom_target(guava-caller DEPENDS ${PROJECT_BINARY_DIR}/java/guava-caller.jar)

# Ant, and the tasks for the manager from the archive that the examples come in.
set(ant_jars ${PROJECT_BINARY_DIR}/jars/ant)
maven_fetch(ant ${ant_jars})
set(tasks catalina-ant.jar catalina.jar tomcat-util.jar)
list(TRANSFORM tasks PREPEND apache-tomcat-11.0.24/lib/)
add_custom_target(ant-tasks
  COMMAND ${CMAKE_COMMAND} -E tar xf tomcat-11.0.24.tar.gz ${tasks}
  COMMAND ${CMAKE_COMMAND} -E copy ${tasks} ${ant_jars}
  WORKING_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/examples)
add_dependencies(ant-tasks ant-jars examples-war)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(compat-test ${sources})
target_link_libraries(compat-test PRIVATE support Boost::url LibXml2::LibXml2 OpenSSL::Crypto)
add_dependencies(compat-test cattery fixtures guava-caller)

add_custom_target(compat-quick)
add_dependencies(compat-quick compat-test ant-tasks
  examples-war jersey-war jolokia-agent-war-war journal-boot4-war jspwiki-war-war)
add_dependencies(tests compat-quick)
add_test(NAME compat COMMAND compat-test --gtest_brief=1
  --gtest_filter=Examples*:Jersey.*:Jolokia.*:SpringBoot.Four:JspWiki.*:Quick/*:Guava.*:Ant.*)
set_tests_properties(compat PROPERTIES TIMEOUT 1200)

add_custom_target(compat)
add_dependencies(compat compat-quick
  hawtio-default-war journal-boot2-war journal-boot3-war struts2-showcase-war wicket-war)
