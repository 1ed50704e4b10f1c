tests:
  hashsoc.panel:
    platform_allow: hashsoc
    extra_args: HASHSOC_BOARD=ulx3s
    timeout: 600
