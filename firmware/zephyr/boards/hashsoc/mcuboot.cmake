# For MCUboot itself, and for an application that it starts.
dt_chosen(own_ram PROPERTY "zephyr,sram")
dt_nodelabel(boot_loader_ram NODELABEL boot_loader_ram)
dt_nodelabel(application_ram NODELABEL application_ram)

if(CONFIG_BOOTLOADER_MCUBOOT)
  if(NOT own_ram STREQUAL "${application_ram}" OR NOT CONFIG_MCUBOOT_BOOTLOADER_MODE_RAM_LOAD)
    message(FATAL_ERROR "An application for MCUboot needs the snippet hashsoc-slot")
  endif()
  zephyr_linker_sources(ROM_START SORT_KEY 0x0 image_header.ld)
  zephyr_library_sources_ifdef(CONFIG_BOARD_HASHSOC_TRIAL trial.c)
  return()
endif()

if(NOT own_ram STREQUAL "${boot_loader_ram}" OR NOT CONFIG_BOOT_RAM_LOAD)
  message(FATAL_ERROR "On this board, MCUboot needs the snippet hashsoc-boot")
endif()
if(NOT CONFIG_HASHSOC_MBEDTLS_SHA256)
  message(WARNING "MCUboot will hash in software. The engine needs CONFIG_HASHSOC_MBEDTLS, the sha256 core, "
    "and a signature that uses Mbed TLS 3, such as RSA"
  )
endif()
zephyr_library_sources(mcuboot.c)
zephyr_library_link_libraries(MCUBOOT_BOOTUTIL)
zephyr_compile_definitions(MULTIPLE_EXECUTABLE_RAM_REGIONS=)
zephyr_link_libraries(-Wl,--wrap=boot_go)
