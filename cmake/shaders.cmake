find_program(THRONG_GLSLC glslc REQUIRED HINTS $ENV{VULKAN_SDK}/bin)

# throng_add_shader(<target> <name> <file> [<define>...])
# Compiles a shader into the array throng::shaders::<name>, in the header <shaders/<name>.hpp>.
function(throng_add_shader target name file)
  set(stem ${PROJECT_BINARY_DIR}/generated/shaders/${name})
  file(CONFIGURE OUTPUT ${stem}.hpp CONTENT [[
#pragma once
#include <cstdint>
namespace throng::shaders {
inline constexpr uint32_t ${name}[] = {
#include "${name}.spirv"
};
}
]])
  list(TRANSFORM ARGN PREPEND -D)
  # SPIR-V 1.6 would make `discard` need a device feature.
  add_custom_command(
    OUTPUT ${stem}.spirv
    COMMAND ${THRONG_GLSLC} --target-env=vulkan1.2 -O -Werror -mfmt=num -I ${PROJECT_SOURCE_DIR}/src
            -I ${PROJECT_SOURCE_DIR}/include -I ${PROJECT_BINARY_DIR}/generated/include ${ARGN} -MD -MF
            ${stem}.d -o ${stem}.spirv ${CMAKE_CURRENT_SOURCE_DIR}/${file}
    DEPENDS ${file} throng_shading_include
    DEPFILE ${stem}.d
    COMMENT "Compiling shader ${name}"
    VERBATIM)
  add_custom_target(throng_shader_${name} DEPENDS ${stem}.spirv)
  add_dependencies(${target} throng_shader_${name})
  target_include_directories(${target} SYSTEM PRIVATE ${PROJECT_BINARY_DIR}/generated)
endfunction()
