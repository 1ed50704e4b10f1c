# The glue beneath Zephyr's Mbed TLS. Its definitions are for all code, because they change the size of contexts.
cmake_path(SET glue NORMALIZE ${lib}/../integrations/mbedtls)
zephyr_include_directories(${glue})
zephyr_library_link_libraries(mbedTLS)

if(CONFIG_HASHSOC_PSA)
  if(NOT CONFIG_MBEDTLS_VERSION_4_x)
    zephyr_compile_definitions(MBEDTLS_PSA_CRYPTO_USER_CONFIG_FILE="hashsoc_psa_config.h")
  elseif(NOT CONFIG_TF_PSA_CRYPTO_USER_CONFIG_FILE) # an application's own file includes ours
    zephyr_compile_definitions(TF_PSA_CRYPTO_USER_CONFIG_FILE="hashsoc_psa_config.h")
  endif()
  set(driver ${glue}/psa_dispatch.c ${glue}/psa_hash.c ${glue}/psa_hmac.c)
  zephyr_library_sources(${driver})
  set_source_files_properties(${driver} PROPERTIES COMPILE_OPTIONS -O2)
endif()

zephyr_compile_definitions_ifdef(CONFIG_HASHSOC_PSA_NO_ENTROPY MBEDTLS_PSA_CRYPTO_EXTERNAL_RNG)
zephyr_library_sources_ifdef(CONFIG_HASHSOC_PSA_NO_ENTROPY ${glue}/psa_no_entropy.c)

zephyr_compile_definitions_ifdef(CONFIG_HASHSOC_MBEDTLS_SHA256 MBEDTLS_SHA256_ALT)
zephyr_compile_definitions_ifdef(CONFIG_HASHSOC_MBEDTLS_SHA512 MBEDTLS_SHA512_ALT)
zephyr_library_sources_ifdef(CONFIG_HASHSOC_MBEDTLS ${glue}/sha2_alt.c)
