/* Says in which memories it lies, and has the `hash` commands and one that crashes. */
#include <zephyr/kernel.h>
#include <zephyr/shell/shell.h>

static int *volatile odd = (int *)0x40000001;

static __attribute__((noinline)) int load(void)
{
	return *odd;
}

static int crash(const struct shell *sh, size_t argc, char **argv)
{
	return load() + 1;
}

SHELL_CMD_REGISTER(crash, NULL, NULL, crash);

static int show_places(void)
{
	int local;

	printk("code at %lx, stack at %lx\n", (uintptr_t)show_places >> 24, (uintptr_t)&local >> 24);
	return 0;
}

SYS_INIT(show_places, APPLICATION, 0);
