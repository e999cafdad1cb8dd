cmake_minimum_required(VERSION 3.22)
# C++ is enabled only to link glslang and SPIRV-Tools.
project(shadercost VERSION 0.2.0 LANGUAGES C CXX)

option(SC_TESTS "Build the tests" OFF)
option(SC_WERROR "Treat warnings as errors, as the scripts in ci/ do" OFF)
set(SC_SANITIZE "" CACHE STRING "Value for -fsanitize=, such as address,undefined")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_FLAGS_RELEASE -O2)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_compile_options("$<$<COMPILE_LANGUAGE:C>:-Wall;-Wextra;-Wconversion;-Wshadow;-Wmissing-prototypes>")
if(SC_WERROR)
  add_compile_options($<$<COMPILE_LANGUAGE:C>:-Werror>)
endif()
if(SC_SANITIZE)
  add_compile_options(-fsanitize=${SC_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer -g1 -O1)
  add_link_options(-fsanitize=${SC_SANITIZE})
  add_compile_definitions(SC_SANITIZED)
endif()

include(cmake/System.cmake)
include(cmake/Dependencies.cmake)
include(cmake/Generate.cmake)
include(cmake/Layers.cmake)

file(GLOB_RECURSE code CONFIGURE_DEPENDS base/*.[ch] include/*.h parsers/*.[ch] rules/*.[ch] pipeline/*.[ch])
file(GLOB_RECURSE resources CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
     rules/*.yml parsers/*.yml parsers/*.tsv parsers/*.glsl pipeline/*.yml pipeline/*.html pipeline/*.css pipeline/*.js
     pipeline/*.mjs pipeline/*.py)

sc_list_files(commands pipeline/cli/cmd_)
sc_list_files(formats pipeline/10-report/format_)
sc_embed(${resources})
sc_build_id(${code} ${resources})

add_library(sc_settings INTERFACE)
target_include_directories(sc_settings INTERFACE include ${PROJECT_SOURCE_DIR} ${SC_GENERATED})
target_compile_definitions(sc_settings INTERFACE SC_VERSION="${PROJECT_VERSION}")
target_link_libraries(sc_settings INTERFACE sc_system sc_dependencies)
sc_add_layers(${SC_GENERATED}/resources.c ${SC_GENERATED}/build_id.c)

sc_add_program(shadercost pipeline/cli/main.c)

# ci/windows makes the zip.
if(NOT WIN32)
  include(cmake/Install.cmake)
endif()

if(SC_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
