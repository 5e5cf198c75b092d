# boot_war(NAME BOOT_VERSION TOMCAT_STARTER TOMCAT_SCOPE)
# Maven builds spring-boot/ into build/apps/NAME/target/shop.war. A parent's version cannot be a
# property, so each build gets its own copy of the project.
function(boot_war name boot_version tomcat_starter tomcat_scope)
  set(project ${PROJECT_BINARY_DIR}/apps/${name})
  configure_file(spring-boot/pom.xml.in ${project}/pom.xml @ONLY)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS spring-boot/src/*)
  add_custom_command(
    OUTPUT ${project}/target/shop.war
    COMMAND ${CMAKE_COMMAND} -E rm -rf src target
    COMMAND ${CMAKE_COMMAND} -E copy_directory ${CMAKE_CURRENT_SOURCE_DIR}/spring-boot/src src
    COMMAND ${MAVEN} -q -B package -Dmaven.test.skip
    WORKING_DIRECTORY ${project}
    DEPENDS ${project}/pom.xml ${sources}
    COMMENT "Building the ${name} WAR"
    JOB_POOL maven
    VERBATIM)
  add_custom_target(${name}-war DEPENDS ${project}/target/shop.war)
  add_dependencies(e2e-apps-test ${name}-war)
endfunction()

boot_war(boot4 4.2.0 spring-boot-starter-tomcat-runtime provided)
boot_war(boot3 3.5.16 spring-boot-starter-tomcat provided)
boot_war(boot4-with-tomcat 4.2.0 spring-boot-starter-tomcat compile)
