# maven_war(NAME FOLDER POM)
# The target NAME-war has Maven build FOLDER/src into build/apps/NAME.war. POM may use the caller's
# variables. A parent's version cannot be a property, so each build gets its own copy of the project.
function(maven_war name folder pom)
  set(source ${PROJECT_SOURCE_DIR}/tests/apps/${folder})
  set(project ${PROJECT_BINARY_DIR}/apps/${name})
  configure_file(${PROJECT_SOURCE_DIR}/tests/apps/${pom} ${project}/pom.xml @ONLY)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${source}/src/*)
  if(boot_version AND boot_version VERSION_LESS 3)
    set(to_javax COMMAND find src -name *.java -exec sed -i s/jakarta/javax/ {} +)
  endif()
  add_custom_command(
    OUTPUT ${project}.war
    COMMAND ${CMAKE_COMMAND} -E rm -rf src target
    COMMAND ${CMAKE_COMMAND} -E copy_directory ${source}/src src
    ${to_javax}
    COMMAND ${MAVEN} -q -B package -Dmaven.test.skip
    COMMAND ${CMAKE_COMMAND} -E rename target/app.war ${project}.war
    WORKING_DIRECTORY ${project}
    DEPENDS ${project}/pom.xml ${sources}
    COMMENT "Building the ${name} WAR"
    JOB_POOL maven
    VERBATIM)
  add_custom_target(${name}-war DEPENDS ${project}.war)
endfunction()

# boot_war(NAME FOLDER BOOT_VERSION TOMCAT_STARTER TOMCAT_SCOPE [ARTIFACT...])
# A Spring Boot project. The artifacts, each as group:name, are its further dependencies.
function(boot_war name folder boot_version tomcat_starter tomcat_scope)
  list(TRANSFORM ARGN REPLACE "(.+):(.+)"
    "<dependency><groupId>\\1</groupId><artifactId>\\2</artifactId></dependency>")
  string(JOIN "" dependencies ${ARGN})
  maven_war(${name} ${folder} boot-pom.xml.in)
endfunction()

# plain_war(NAME [ARTIFACT...])
# The project in the folder NAME. Its dependencies are each given as group:name:version.
function(plain_war name)
  list(TRANSFORM ARGN REPLACE "(.+):(.+):(.+)"
    "<dependency><groupId>\\1</groupId><artifactId>\\2</artifactId><version>\\3</version></dependency>")
  string(JOIN "" dependencies ${ARGN})
  maven_war(${name} ${name} plain-pom.xml.in)
endfunction()

boot_war(boot4 spring-boot 4.2.0 spring-boot-starter-tomcat-runtime provided)
boot_war(boot3 spring-boot 3.5.16 spring-boot-starter-tomcat provided)
boot_war(boot4-with-tomcat spring-boot 4.2.0 spring-boot-starter-tomcat compile)
add_dependencies(e2e-apps-test boot4-war boot3-war boot4-with-tomcat-war)
