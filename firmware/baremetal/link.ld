/* Code, data and stack share one RAM. The build defines RAM_ORIGIN and RAM_SIZE. */
ENTRY(_start)

MEMORY { ram : ORIGIN = RAM_ORIGIN, LENGTH = RAM_SIZE }

PHDRS { code PT_LOAD FLAGS(5); data PT_LOAD FLAGS(6); zeros PT_LOAD FLAGS(6); }

STACK_BYTES = 8K;

SECTIONS
{
	.text : { KEEP(*(.entry)) *(.text .text.*) } > ram :code
	.rodata : { *(.rodata .rodata.* .srodata .srodata.*) . = ALIGN(8); } > ram :code

	.image (NOLOAD) : { __data_image = .; . += SIZEOF(.data); } > ram :NONE
	.data : AT(__data_image) ALIGN(8) {
		__data_start = .;
		*(.data .data.*)
		__global_pointer$ = . + 0x800;
		*(.sdata .sdata.*)
		. = ALIGN(8);
		__data_end = .;
	} > ram :data

	.bss (NOLOAD) : AT(ADDR(.bss)) {
		__bss_start = .;
		*(.sbss .sbss.* .bss .bss.* COMMON)
		__bss_end = .;
		*(.noinit)
		. = ALIGN(16) + STACK_BYTES;
		__stack_top = .;
	} > ram :zeros

	/DISCARD/ : { *(.eh_frame) }
}
