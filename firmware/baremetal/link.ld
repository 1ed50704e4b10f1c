/*
 * Code and data share one memory, and the heap grows up into all that they leave. The stack grows down from the end of
 * RAM: towards the heap, or for a program in DRAM to __stack_floor. soc/baremetal.py defines the addresses.
 * The linker puts a section of any other name after the one here that it resembles, so before the heap.
 */
ENTRY(_start)

MEMORY { ram : ORIGIN = PROGRAM_ORIGIN, LENGTH = PROGRAM_END - PROGRAM_ORIGIN }

PHDRS { code PT_LOAD FLAGS(5); data PT_LOAD FLAGS(6); tls PT_TLS; }

SECTIONS
{
	/* The caches are direct-mapped, so this order decides what evicts what. */
	.text : {
		KEEP(*(.entry))
		/* Constants take the lines that a context on the stack reaches last, however much code follows. */
		*(.rodata.hashsoc_*[!.]?) /* the algorithms, without strings (NAME.str1.4) */
		*(.rodata.[A-Z]*) /* tables, such as those that a hash reads in every round */
		*(.rodata .rodata.* .srodata .srodata.*)
		. = ALIGN(32);
		*(SORT(.text.hot.[0-9].*)) *(.text.hot.*)
		*(.text .text.*)
	} > ram :code
	.rodata : {
		. = ALIGN(4);
		__preinit_array_start = .;
		KEEP(*(.preinit_array))
		__preinit_array_end = .;
		__init_array_start = .;
		KEEP(*(SORT_BY_INIT_PRIORITY(.init_array.*))) KEEP(*(.init_array))
		__init_array_end = .;
		__bothinit_array_start = __preinit_array_start; /* as later versions of picolibc read the two */
		__bothinit_array_end = .;
		__fini_array_start = .;
		KEEP(*(SORT_BY_INIT_PRIORITY(.fini_array.*))) KEEP(*(.fini_array))
		__fini_array_end = .;
	} > ram :code

	.data : {
		*(.kept)
		. = ALIGN(8);
		__data_start = .;
		*(.data .data.*)
	} > ram :data
	.sdata : {
		__global_pointer$ = . + 0x800;
		*(.sdata .sdata.*)
	} > ram :data

	/* The one thread's variables, such as errno. The linker gives .tbss no room, so .bss begins with that. */
	.tdata : { *(.tdata .tdata.*) } > ram :data :tls
	.tbss : { *(.tbss .tbss.* .tcommon) } > ram :data :tls
	__tls_base = SIZEOF(.tdata) ? ADDR(.tdata) : ADDR(.tbss);
	__data_end = ADDR(.tbss);
	__bss_start = ADDR(.tbss);

	.bss (NOLOAD) : {
		. += SIZEOF(.tbss) + ALIGNOF(.tbss);
		*(.sbss .sbss.* .bss .bss.* COMMON)
	} > ram :data
	.noinit (NOLOAD) : ALIGN(8) {
		__bss_end = .;
		__data_copy = .;
		. += __data_end - __data_start;
		*(.noinit .noinit.*)
		. = ALIGN(16);
		__heap_start = .;
		. += SHARED_STACK_BYTES;
	} > ram :data
	__heap_end = PROGRAM_END;

	/DISCARD/ : { *(.eh_frame .note.*) }
}
