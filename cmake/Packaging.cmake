# `cmake --install`, and the two packages of scripts/package. The binary finds its jars from its own
# place, so any prefix will do.

install(TARGETS cattery DESTINATION bin)
install(DIRECTORY ${CATTERY_LIB} DESTINATION lib)
install(DIRECTORY conf webapps/ROOT DESTINATION share/cattery)
install(FILES README.md LICENSE NOTICE DESTINATION share/doc/cattery)
install(DIRECTORY docs DESTINATION share/doc/cattery)
install(FILES packaging/cattery.1 DESTINATION share/man/man1)
install(FILES packaging/completion.bash DESTINATION share/bash-completion/completions RENAME cattery)
install(FILES packaging/cattery.service DESTINATION lib/systemd/system)

foreach(library boost${Boost_VERSION_MAJOR}.${Boost_VERSION_MINOR} cli11 fmt spdlog yaml-cpp)
  install(FILES /usr/share/doc/lib${library}-dev/copyright
    DESTINATION share/doc/cattery/bundled RENAME ${library} OPTIONAL)
endforeach()

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_CONTACT "The Cattery project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Servlet container that redeploys without a restart")
set(CPACK_PACKAGE_DESCRIPTION "Cattery runs Java web archives side by side, in a process that embeds the JVM.")
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
set(CPACK_PACKAGE_FILE_NAME cattery-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_STRIP_FILES ON)
set(CPACK_PRE_BUILD_SCRIPTS ${PROJECT_SOURCE_DIR}/packaging/debian/etc.cmake)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION httpd)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "adduser, default-jre-headless (>= 2:1.17) | java17-runtime-headless")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA conffiles postinst postrm prerm)
list(TRANSFORM CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA PREPEND ${PROJECT_SOURCE_DIR}/packaging/debian/)
include(CPack)
