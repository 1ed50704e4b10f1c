/* The groups of firmware/lib/driver/hardware.h. */
. = ALIGN(32);
*(SORT(.text.hot.[0-9].*)) *(.text.hot.*)
