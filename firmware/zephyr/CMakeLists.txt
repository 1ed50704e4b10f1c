if(NOT CONFIG_HASHSOC)
  return()
endif()

cmake_path(SET lib NORMALIZE ${CMAKE_CURRENT_SOURCE_DIR}/../lib)
include(${HASHSOC_DIR}/software.cmake)
file(GLOB api ${lib}/api/*.c ${lib}/driver/*.c ${lib}/memory/*.c ${lib}/signatures/*.c)
file(GLOB commands ${lib}/shell/*.c)

zephyr_include_directories(include ${lib}/include ${HASHSOC_DIR})

zephyr_library_named(hashsoc)
zephyr_library_include_directories(driver ${lib}/software ${ZEPHYR_BASE}/kernel/include ${ARCH_DIR}/riscv/include)
zephyr_library_sources(${api} ${software} ${HASHSOC_DIR}/algorithms.c driver/driver.c driver/memories.c)
zephyr_library_sources_ifdef(CONFIG_HASHSOC_ASYNC driver/async.c)
zephyr_library_sources_ifdef(CONFIG_HASHSOC_CRYPTO driver/crypto.c)
zephyr_library_sources_ifdef(CONFIG_HASHSOC_FLASH driver/flash.c)
zephyr_library_sources_ifdef(CONFIG_HASHSOC_SHELL_TRANSPORT shell/transport.c)

# An application may have options for the rest. Those for speed are as on bare metal.
set_source_files_properties(${api} ${software} ${commands} driver/memories.c shell/commands.c shell/editing.c shell/keys.c
  PROPERTIES COMPILE_OPTIONS "${HASHSOC_SIZE_OPTIONS}"
)
if(CONFIG_HASHSOC_SHELL AND gives_way)
  list(REMOVE_ITEM for_speed ${gives_way})
endif()
set_source_files_properties(${for_speed} PROPERTIES COMPILE_OPTIONS "-O2;-fstrict-aliasing;-mno-save-restore;-freorder-functions")

# As on bare metal, the functions of a short call lie together, and memcpy and memset with them.
zephyr_linker_sources(ROM_START driver/hot.ld)
zephyr_library_sources(../baremetal/libc/memory.S)
set_source_files_properties(../baremetal/libc/memory.S
  PROPERTIES COMPILE_DEFINITIONS "memcpy=__wrap_memcpy;memset=__wrap_memset"
  COMPILE_OPTIONS -g0 # ld 2.40 crashes at a wrapper's debugging data if what it wraps is not linked, as with picolibc
)
zephyr_link_libraries(-Wl,--wrap=memcpy,--wrap=memset)

if(CONFIG_HASHSOC_PSA OR CONFIG_HASHSOC_PSA_NO_ENTROPY OR CONFIG_HASHSOC_MBEDTLS)
  include(mbedtls.cmake)
endif()

if(CONFIG_HASHSOC_SHELL)
  zephyr_library_named(hashsoc_shell)
  zephyr_library_include_directories(driver ${ZEPHYR_BASE}/subsys/shell)
  zephyr_library_sources(${commands} shell/commands.c)
  zephyr_library_sources_ifdef(CONFIG_HASHSOC_SHELL_TRANSPORT shell/editing.c shell/keys.c)
endif()
