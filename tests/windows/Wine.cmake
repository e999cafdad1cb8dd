# The tests of a Windows build. They run under Wine, whose server `ci/windows --test` starts.
set(tools ${PROJECT_BINARY_DIR}/tools)
foreach(name bridge actor)
  add_executable(${name} windows/${name}.c)
  target_link_options(${name} PRIVATE -static -municode)
endforeach()

# The tests' PATH under Wine: a git for Windows, and bridges to the stand-in and to what `prepare` commands call.
file(MAKE_DIRECTORY ${tools}/stand-in)
file(CREATE_LINK ${CMAKE_PREFIX_PATH}/bin/git.exe ${tools}/git.exe SYMBOLIC)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/tests/stand-in/malioc ${tools}/stand-in/malioc SYMBOLIC)
set(bridges ${tools}/stand-in/malioc.exe)
foreach(name sh cat cp sed false python3 glslangValidator)
  file(CREATE_LINK /usr/bin/${name} ${tools}/${name} SYMBOLIC)
  list(APPEND bridges ${tools}/${name}.exe)
endforeach()
foreach(bridge IN LISTS bridges)
  add_custom_command(TARGET bridge POST_BUILD COMMAND ${CMAKE_COMMAND} -E copy $<TARGET_FILE:bridge> ${bridge})
endforeach()
configure_file(windows/launcher.in ${PROJECT_BINARY_DIR}/shadercost @ONLY
               FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)

set(environment SHADERCOST=${PROJECT_BINARY_DIR}/shadercost SC_BUILD_DIR=${PROJECT_BINARY_DIR} SC_UNDER_WINE=1
                PYTHONPATH=${CMAKE_CURRENT_SOURCE_DIR}/e2e PYTHONDONTWRITEBYTECODE=1 LC_ALL=C.UTF-8)
function(sc_add_test name)
  add_test(NAME ${name} COMMAND ${ARGN} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}/tests/e2e)
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${environment}" SKIP_RETURN_CODE 77 TIMEOUT 3600)
endfunction()

foreach(source ${unit_sources})
  string(REGEX REPLACE "/test_([^/]*)\\.c$" "/\\1" name ${source})
  sc_add_test(${name} wine $<TARGET_FILE:unit-tests> ${source})
endforeach()

# The suites of run, check, fix, capture, history and post. not_under_wine.tsv lists the tests in them that are left out.
foreach(name cli discover malioc malioc_setup origins merge warm ordinary_files overwrites
             check check_baseline check_figures check_git check_lookalikes check_settings check_unseen check_views
             check_text_links fix fix_safety capture join history history_migration post post_others)
  sc_add_test(e2e/${name} ${PYTHON} test_${name}.py)
endforeach()
sc_add_test(windows/program ${PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/windows/test_program.py)
# It installs a malioc that other suites would find.
set_tests_properties(windows/program PROPERTIES RUN_SERIAL ON)
