cmake_minimum_required(VERSION 3.20)

# For all that is not compiled for speed. Each of these passes makes code larger on this CPU, even with -Os.
set(HASHSOC_SIZE_OPTIONS -flto -fbuiltin
  -fno-caller-saves -fno-jump-tables -fno-move-loop-invariants -fno-schedule-insns -fno-tree-loop-optimize
)
find_package(Zephyr REQUIRED HINTS $ENV{ZEPHYR_BASE})
project(hashsoc_shell)

target_sources(app PRIVATE work_queue.c)
zephyr_compile_definitions(HASHSOC_OWN_SHELL) # only this one takes programs from `hashsoc run`

# CONFIG_LTO would include the drivers, and Zephyr's table of interrupt handlers does not allow that on RISC-V.
foreach(library zephyr kernel arch__riscv__core)
  target_compile_options(${library} PRIVATE ${HASHSOC_SIZE_OPTIONS})
endforeach()
# Link-time optimisation would inline the weak arch_system_halt() in place of the board's, and z_add_timeout() thrice.
set_source_files_properties(${ZEPHYR_BASE}/kernel/fatal.c ${ZEPHYR_BASE}/kernel/timeout.c
  TARGET_DIRECTORY kernel PROPERTIES COMPILE_OPTIONS -fno-lto
)
zephyr_linker_sources(SECTIONS global_pointer.ld)
zephyr_ld_options(-Os -msave-restore -malign-data=natural -flto-partition=one -ffunction-sections)

# The module replaces the stock transport before the shell starts, so its code need not be linked.
zephyr_link_libraries_ifdef(CONFIG_HASHSOC_SHELL_TRANSPORT -Wl,--defsym=shell_uart_transport_api=0)
