/* The start of RAM. It keeps the place of HASHSOC_BOOT_RECORD, where no stack reaches. */
	.section .entry, "ax"
	.global	boot_entry
boot_entry:
	j	_start
	.skip	60
