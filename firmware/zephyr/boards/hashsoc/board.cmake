# `west build -t run` and Twister start the simulation, and `west flash` loads the board.
include(${HASHSOC_DIR}/soc.cmake)
cmake_path(GET PYTHON_EXECUTABLE PARENT_PATH scripts)
find_program(HASHSOC_COMMAND hashsoc HINTS ${scripts})
set(board ${HASHSOC_BOARD_OPTIONS})
set(firmware --cores ${HASHSOC_CORES} --firmware ${CMAKE_BINARY_DIR}/zephyr/zephyr.elf)

if(EXISTS ${HASHSOC_DIR}/../summary.json)
  file(READ ${HASHSOC_DIR}/../summary.json summary)
  string(JSON device GET "${summary}" device)
  string(JSON baud GET "${summary}" baud)
  list(APPEND board --device ${device})
  set(action --load)
  if(HASHSOC_TARGET STREQUAL "orangecrab") # its boot loader can do nothing else
    set(action --flash)
  endif()

  # This runner puts the build's folder before the arguments.
  file(GENERATE OUTPUT ${CMAKE_BINARY_DIR}/flash.sh CONTENT "#!/bin/sh\nshift\nexec \"$@\"\n"
    FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE
  )
  board_set_flasher_ifnset(misc-flasher)
  board_finalize_runner_args(misc-flasher ${CMAKE_BINARY_DIR}/flash.sh
    ${HASHSOC_COMMAND} build ${board} --baud ${baud} ${firmware} --output-dir ${CMAKE_BINARY_DIR}/bitstream ${action}
  )
endif()

set(run ${HASHSOC_COMMAND} sim ${board} ${firmware})
if(CONFIG_BOOTLOADER_MCUBOOT AND SYSBUILD)
  dt_nodelabel(slot NODELABEL slot0_partition)
  dt_reg_addr(offset PATH ${slot})
  math(EXPR address "${CONFIG_FLASH_BASE_ADDRESS} + ${offset}" OUTPUT_FORMAT HEXADECIMAL)
  set(run ${HASHSOC_COMMAND} sim ${board} --cores ${HASHSOC_CORES} --firmware ${CMAKE_BINARY_DIR}/../mcuboot/zephyr/zephyr.elf
    --place ${CMAKE_BINARY_DIR}/zephyr/zephyr.signed.bin@${address}
  )
elseif(CONFIG_BOOTLOADER_MCUBOOT)
  set(run ${CMAKE_COMMAND} -E echo "error: MCUboot must start this application. Build both, with --sysbuild"
    COMMAND ${CMAKE_COMMAND} -E false
  )
endif()

set(SUPPORTED_EMU_PLATFORMS custom)
add_custom_target(run_custom COMMAND ${run} USES_TERMINAL)
add_dependencies(run_custom zephyr_final)
