/*
 * An access within 2 KiB of this saves an instruction. Zephyr puts it past all the stacks, where little is. Here it reaches
 * the small variables, which start .bss, and the last of the texts.
 */
__global_pointer$ = __bss_start - 1024;
