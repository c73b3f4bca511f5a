# Debian's MinGW, for 64-bit Windows. The environment's THRONG_WINDOWS_PREFIX holds what libraries.sh built.
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR AMD64)
set(CMAKE_C_COMPILER x86_64-w64-mingw32-gcc-posix)
set(CMAKE_CXX_COMPILER x86_64-w64-mingw32-g++-posix)
set(CMAKE_RC_COMPILER x86_64-w64-mingw32-windres)
set(CMAKE_CROSSCOMPILING_EMULATOR wine)

set(CMAKE_FIND_ROOT_PATH $ENV{THRONG_WINDOWS_PREFIX} /usr/x86_64-w64-mingw32)
set(CMAKE_PREFIX_PATH $ENV{THRONG_WINDOWS_PREFIX})
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
foreach(kind LIBRARY INCLUDE PACKAGE)
  set(CMAKE_FIND_ROOT_PATH_MODE_${kind} ONLY)
endforeach()
set(ENV{PKG_CONFIG_LIBDIR} $ENV{THRONG_WINDOWS_PREFIX}/lib/pkgconfig)
set(PKG_CONFIG_ARGN --static)

set(CMAKE_CXX_FLAGS_INIT "-isystem \"$ENV{THRONG_WINDOWS_PREFIX}/mended\"")

# Each program and DLL then needs nothing but Windows itself.
set(CMAKE_EXE_LINKER_FLAGS_INIT -static)
set(CMAKE_SHARED_LINKER_FLAGS_INIT -static)

# throng loads Vulkan when it runs, but CMake will not look for the headers alone.
set(Vulkan_LIBRARY vulkan-1)
# On Windows these libraries have their version in their names.
file(GLOB THRONG_Iex_LIBRARY $ENV{THRONG_WINDOWS_PREFIX}/lib/libIex-*.a)
file(GLOB THRONG_OpenEXRCore_LIBRARY $ENV{THRONG_WINDOWS_PREFIX}/lib/libOpenEXRCore-*.a)
