zephyr_library_named(hashsoc_board)
zephyr_library_include_directories(../../../lib/include ${HASHSOC_DIR} ${ZEPHYR_BASE}/kernel/include ${ARCH_DIR}/riscv/include)
zephyr_library_sources(halt.c reset.c)
zephyr_library_sources_ifdef(CONFIG_UART_INTERRUPT_DRIVEN uart.c)
zephyr_library_sources_ifdef(CONFIG_BOARD_HASHSOC_GPIO gpio.c)
zephyr_library_sources_ifdef(CONFIG_BOARD_HASHSOC_WATCHDOG watchdog.c)
zephyr_library_sources_ifdef(CONFIG_BOARD_HASHSOC_GUARD guard.c guard_hooks.S)
zephyr_link_libraries_ifdef(CONFIG_BOARD_HASHSOC_GUARD -Wl,--wrap=z_riscv_switch)
zephyr_linker_sources(SECTIONS reset.ld)
zephyr_linker_sources(RAM_SECTIONS stacks.ld)

if(CONFIG_MCUBOOT OR CONFIG_BOOTLOADER_MCUBOOT)
  include(mcuboot.cmake)
endif()

# Code and data share one RAM.
zephyr_ld_options(-Wl,--no-warn-rwx-segments)

# Debian's GCC has no multilib for rv32im_zicsr_zifencei, and offers the 64-bit libgcc for it.
execute_process(
  COMMAND ${CMAKE_C_COMPILER} -march=rv32im -misa-spec=2.2 -mabi=ilp32 -print-libgcc-file-name
  OUTPUT_VARIABLE libgcc OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY
)
cmake_path(GET libgcc PARENT_PATH libgcc_folder)
set_linker_property(PROPERTY lib_include_dir "-L\"${libgcc_folder}\"")

# For the same reason, picolibc's specs would choose the 64-bit C library.
zephyr_link_libraries_ifdef(CONFIG_PICOLIBC -march=rv32im -misa-spec=2.2)
