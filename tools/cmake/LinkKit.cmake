# Gathers in lib/dsxc everything that a job is linked from, so that `dsxc build` needs no toolchain.
set(kit ${PROJECT_BINARY_DIR}/lib/dsxc)
file(MAKE_DIRECTORY ${kit})

function(find_toolchain_file name result)
  execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=${name} OUTPUT_VARIABLE path
                  OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  if(NOT IS_ABSOLUTE ${path})
    message(FATAL_ERROR "${name} is missing; tools/setup installs it")
  endif()
  set(${result} ${path} PARENT_SCOPE)
endfunction()

# Copies the files, and gives the linker's options for them.
function(add_to_kit options)
  set(added "")
  foreach(name IN LISTS ARGN)
    find_toolchain_file(${name} path)
    configure_file(${path} ${kit}/${name} COPYONLY)
    string(APPEND added " -l:${name}")
  endforeach()
  set(${options} ${added} PARENT_SCOPE)
endfunction()

set(runtime_targets runtime_control runtime_basic runtime_mail runtime_project runtime_database runtime_cluster
                    runtime_exchange runtime_launch runtime_io runtime_operators runtime_exec runtime_state runtime_base
                    runtime_values runtime_abi)
list(JOIN runtime_targets " -l" runtime)
list(APPEND runtime_targets runtime_job_main runtime_cluster_main runtime_sequence_main)
set_target_properties(${runtime_targets} PROPERTIES ARCHIVE_OUTPUT_DIRECTORY ${kit})

# libm.a is a script that names the real archive by an absolute path.
find_toolchain_file(libm.a libm_script)
file(STRINGS ${libm_script} libm REGEX "libm-[0-9.]+\\.a")
string(REGEX MATCH "libm-[0-9.]+\\.a" libm "${libm}")

add_to_kit(libraries libre2.a libutf8proc.a libxxhash.a liblz4.a libmd.a libz.a libsqlite3.a libstdc++.a
           libgcc.a libgcc_eh.a)
add_to_kit(shared libcurl.so.4 libodbc.so.2)

# MPICH is 40 MB, and every stamp hashes the kit. A job needs only its name and its symbols to link.
find_toolchain_file(libmpich.so.12 mpich)
execute_process(COMMAND ${LLVM_TOOLS_BINARY_DIR}/llvm-ifs --input-format=ELF --write-if-changed
                        --output-elf=${kit}/libmpich.so.12 ${mpich} COMMAND_ERROR_IS_FATAL ANY)
string(APPEND shared " -l:libmpich.so.12")

add_to_kit(static_libc ${libm} libmvec.a libc.a)
add_to_kit(dynamic_libc libm.so.6 libc.so.6 libc_nonshared.a ld-linux-x86-64.so.2)
add_to_kit(static_start rcrt1.o crti.o crtbeginS.o)
add_to_kit(dynamic_start Scrt1.o crti.o crtbeginS.o)
add_to_kit(end crtendS.o crtn.o)

set(sanitizer "")
if(DSXC_SANITIZE)
  if(DSXC_SANITIZE STREQUAL thread)
    add_to_kit(archives libclang_rt.tsan-x86_64.a libclang_rt.tsan_cxx-x86_64.a)
  else()
    add_to_kit(archives libclang_rt.asan_static-x86_64.a libclang_rt.asan-x86_64.a libclang_rt.asan_cxx-x86_64.a)
  endif()
  add_to_kit(unwinder libgcc_s.so.1 libresolv.so.2 libstdc++.so.6)
  set(sanitizer "--export-dynamic --whole-archive ${archives} --no-whole-archive ${unwinder}")
endif()

set(common "-pie -z text -z relro -z now -z noexecstack --eh-frame-hdr --gc-sections --strip-debug")
file(WRITE ${kit}/static-before.rsp "${common} -static --no-dynamic-linker ${static_start}\n")
file(WRITE ${kit}/static-after.rsp "-l${runtime} ${libraries} ${static_libc} ${end}\n")
file(WRITE ${kit}/dynamic-before.rsp "${common} --dynamic-linker /lib64/ld-linux-x86-64.so.2 ${dynamic_start} ${sanitizer}\n")
file(WRITE ${kit}/dynamic-after.rsp "-l${runtime} ${libraries} --as-needed ${shared} --no-as-needed ${dynamic_libc} ${end}\n")

# The hot kernels again, as bitcode to inline. It is never sanitized, and assumes only the baseline CPU.
file(GLOB hot_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/runtime/values/hot/*.cpp)
foreach(source IN LISTS hot_sources)
  get_filename_component(name ${source} NAME_WE)
  set(bitcode ${PROJECT_BINARY_DIR}/hot_${name}.bc)
  add_custom_command(
    OUTPUT ${bitcode}
    COMMAND ${CMAKE_CXX_COMPILER} -std=c++23 -O2 -fPIC -ffp-contract=off -fno-exceptions -emit-llvm -c
            -ffile-prefix-map=${PROJECT_SOURCE_DIR}/= -I${PROJECT_SOURCE_DIR} -MD -MF ${bitcode}.d -o ${bitcode} ${source}
    DEPENDS ${source}
    DEPFILE ${bitcode}.d)
  list(APPEND hot_bitcode ${bitcode})
endforeach()
add_custom_command(
  OUTPUT ${kit}/kernels.bc
  COMMAND ${LLVM_TOOLS_BINARY_DIR}/llvm-link -o ${kit}/kernels.bc ${hot_bitcode}
  DEPENDS ${hot_bitcode})

add_custom_target(link_kit DEPENDS ${kit}/kernels.bc ${runtime_targets})
add_dependencies(dsxc link_kit dsjob)
