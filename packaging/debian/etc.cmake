# Only the Debian package has a file outside its prefix.
if(CPACK_GENERATOR STREQUAL DEB)
  file(COPY ${CMAKE_CURRENT_LIST_DIR}/../../conf/cattery.yaml DESTINATION ${CPACK_TEMPORARY_DIRECTORY}/etc/cattery)
endif()
