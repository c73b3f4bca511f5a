include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/throng)
# Everything finds its neighbours by relative paths, so an installed tree can be moved.
file(RELATIVE_PATH libraries_from_command ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
file(RELATIVE_PATH headers_from_libraries ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
set(origin $<IF:$<PLATFORM_ID:Darwin>,@loader_path,$ORIGIN>)

# Installs a library and its pkg-config file, and adds what it needs to `needs`, the table in the CMake package.
function(throng_install_library name)
  get_target_property(target throng::${name} ALIASED_TARGET)
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name} INSTALL_RPATH ${origin})
  install(TARGETS ${target} EXPORT throng-${name} INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
  install(EXPORT throng-${name} NAMESPACE throng:: DESTINATION ${package_dir})

  get_property(components TARGET throng_${name} PROPERTY THRONG_BUILDS_ON)
  set(packages "")
  set(modules "")
  set(flags -lthrong_${name})
  if(NOT BUILD_SHARED_LIBS)
    get_property(packages TARGET throng_${name} PROPERTY THRONG_PACKAGES)
    get_property(modules TARGET throng_${name} PROPERTY THRONG_MODULES)
    get_property(libraries TARGET throng_${name} PROPERTY THRONG_BARE_LIBRARIES)
    list(APPEND libraries ${packages})
    if(name STREQUAL "figure")
      list(APPEND packages Threads)
      list(APPEND libraries ${CMAKE_DL_LIBS})
      list(APPEND flags ${CMAKE_THREAD_LIBS_INIT})
    endif()
    list(TRANSFORM libraries PREPEND -l)
    list(APPEND flags ${libraries})
  endif()
  # Only Vulkan's headers are wanted: its functions are loaded at run time.
  set(header_modules "")
  if(Vulkan::Headers IN_LIST components)
    list(APPEND packages Vulkan)
    set(header_modules vulkan)
  endif()
  list(FILTER components INCLUDE REGEX "^throng::")
  list(TRANSFORM components REPLACE "^throng::" "")

  list(TRANSFORM components PREPEND throng- OUTPUT_VARIABLE requires)
  string(JOIN " " requires ${requires} ${modules})
  string(JOIN " " flags ${flags})
  configure_file(throng.pc.in throng-${name}.pc @ONLY)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/throng-${name}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

  string(JOIN " " row COMPONENTS ${components} PACKAGES ${packages} MODULES ${modules})
  set(needs "${needs}set(_throng_${name}_needs ${row})\n" PARENT_SCOPE)
endfunction()

set(needs "")
get_property(all_components GLOBAL PROPERTY THRONG_LIBRARIES)
foreach(name IN LISTS all_components)
  throng_install_library(${name})
endforeach()

if(TARGET throng_c)
  install(TARGETS throng_c EXPORT throng-c INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
  install(EXPORT throng-c NAMESPACE throng:: DESTINATION ${package_dir})
  string(APPEND needs "set(_throng_c_needs COMPONENTS PACKAGES MODULES)\n")
  block()
    set(name c)
    set(flags -lthrong)
    configure_file(throng.pc.in throng-c.pc @ONLY)
  endblock()
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/throng-c.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endif()

configure_package_config_file(throng-config.cmake.in throng-config.cmake INSTALL_DESTINATION ${package_dir}
                              PATH_VARS CMAKE_INSTALL_INCLUDEDIR NO_SET_AND_CHECK_MACRO NO_CHECK_REQUIRED_COMPONENTS_MACRO)
write_basic_package_version_file(throng-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/throng-config.cmake ${CMAKE_CURRENT_BINARY_DIR}/throng-config-version.cmake
        DESTINATION ${package_dir})

file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/generated/include)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/ ${PROJECT_BINARY_DIR}/generated/include/ TYPE INCLUDE)
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/doc/throng RENAME copyright)

if(THRONG_BUILD_APPS)
  if(BUILD_SHARED_LIBS)
    set_target_properties(throng_cli PROPERTIES INSTALL_RPATH ${origin}/${libraries_from_command})
  endif()
  install(TARGETS throng_cli)
  set(manual ${CMAKE_INSTALL_DATAROOTDIR}/doc/throng)
  install(FILES ${PROJECT_SOURCE_DIR}/README.md DESTINATION ${manual})
  install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs DESTINATION ${manual})
  install(DIRECTORY ${PROJECT_SOURCE_DIR}/examples/scenes ${PROJECT_SOURCE_DIR}/examples/tutorials DESTINATION ${manual}/examples)
  install(FILES throng.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME throng)
  if(NOT CMAKE_CROSSCOMPILING)
    add_custom_command(
      OUTPUT throng.1
      COMMAND ${CMAKE_COMMAND} -Dcommand=$<TARGET_FILE:throng_cli> -Dversion=${PROJECT_VERSION} -Doutput=throng.1
              -P ${CMAKE_CURRENT_SOURCE_DIR}/write_manual.cmake
      DEPENDS throng_cli write_manual.cmake throng.1.in
      VERBATIM)
    add_custom_target(throng_manual ALL DEPENDS throng.1)
    install(FILES ${CMAKE_CURRENT_BINARY_DIR}/throng.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
  endif()
endif()

if(PROJECT_IS_TOP_LEVEL)
  include(packages.cmake)
endif()
