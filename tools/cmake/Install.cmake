# `cmake --install`, and the packages. The build folder has the installed layout too.
include(CMakePackageConfigHelpers)
set(package_folder ${PROJECT_BINARY_DIR}/lib/cmake/dsxc)
configure_file(${CMAKE_CURRENT_LIST_DIR}/dsxcConfig.cmake ${package_folder}/dsxcConfig.cmake COPYONLY)
# A script written for one release works with every later one.
write_basic_package_version_file(${package_folder}/dsxcConfigVersion.cmake COMPATIBILITY AnyNewerVersion
                                 ARCH_INDEPENDENT)

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME compiler)
install(TARGETS dsxc RUNTIME_DEPENDENCY_SET shared_libraries)
install(TARGETS dsjob)
install(DIRECTORY ${PROJECT_BINARY_DIR}/lib/dsxc ${PROJECT_BINARY_DIR}/lib/cmake DESTINATION lib)
install(DIRECTORY docs dsx_samples DESTINATION share/doc/dsxc)
install(FILES README.md LICENSE DESTINATION share/doc/dsxc)
file(WRITE ${PROJECT_BINARY_DIR}/bash-completion "source <(dsxc completion bash)\n")
install(FILES ${PROJECT_BINARY_DIR}/bash-completion DESTINATION share/bash-completion/completions RENAME dsxc)

# The tarball brings every shared library but glibc. Unlike a RUNPATH, an RPATH serves their own needs as
# well. libLLVM overrides it with $ORIGIN/../lib, which is why the folder has that name.
install(RUNTIME_DEPENDENCY_SET shared_libraries DESTINATION lib/dsxc/lib COMPONENT bundle EXCLUDE_FROM_ALL
        PRE_EXCLUDE_REGEXES "^lib[cm]\\.so" "^ld-linux")
set_target_properties(dsxc PROPERTIES INSTALL_RPATH "$ORIGIN/../lib/dsxc/lib")
target_link_options(dsxc PRIVATE LINKER:--disable-new-dtags)

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Compiler from DataStage job exports to native executables")
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
set(CPACK_PACKAGE_FILE_NAME dsxc-${PROJECT_VERSION}-linux-x86_64)
set(CPACK_PROJECT_CONFIG_FILE ${CMAKE_CURRENT_LIST_DIR}/PackageContents.cmake)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "The executables need no engine or library on the server.")
set(CPACK_DEBIAN_PACKAGE_MAINTAINER "The dsxc project")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libcurl4, libodbc2")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "git, graphviz, mpich")
include(CPack)
