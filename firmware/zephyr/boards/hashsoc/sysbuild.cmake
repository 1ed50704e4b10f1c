# Each of the two images gets its snippet, besides any that the user names.
function(hashsoc_add_snippet image snippet)
  set(snippets ${SNIPPET} ${${image}_SNIPPET} ${snippet})
  list(REMOVE_DUPLICATES snippets)
  set(${image}_SNIPPET "${snippets}" CACHE INTERNAL "")
endfunction()

if(SB_CONFIG_BOOTLOADER_MCUBOOT)
  hashsoc_add_snippet(mcuboot hashsoc-boot)
  hashsoc_add_snippet(${DEFAULT_IMAGE} hashsoc-slot)
endif()
