/* What picolibc and GCC ask of a system for a program's start and its ends. */
#include "../runtime.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#define CALLER ((uintptr_t)__builtin_return_address(0) - 4)

extern void __libc_init_array(void);
extern int main(int argc, char **argv);

static const char *failure = "the program exited with status %d";

void hashsoc_run_program(int argc, char **argv)
{
	__libc_init_array();

	const int status = main(argc, argv);

	failure = "main returned %d";
	exit(status);
}

WEAK void _exit(int status)
{
	hashsoc_exit(status ? failure : "", status);
}

WEAK pid_t getpid(void)
{
	return 1;
}

/* raise() and abort() come here with a signal that has no handler. */
WEAK int kill(pid_t process, int number)
{
	if (process != getpid()) {
		errno = ESRCH;
		return -1;
	}
	if (number)
		hashsoc_stop(number == SIGABRT ? "the program aborted" : "the program raised signal %d", number, 0);
	return 0;
}

/* For -fstack-protector. The SoC has no entropy, so the canary is made of the bytes that end a string or a line. */
WEAK uintptr_t __stack_chk_guard = 0xff0a0d00;

WEAK void __stack_chk_fail(void)
{
	hashsoc_stop("a buffer on the stack was overrun, as was found at 0x%x", 0, CALLER);
}

/* For -D_FORTIFY_SOURCE. */
WEAK void __chk_fail(void)
{
	hashsoc_stop("a buffer would have been overrun at 0x%x", 0, CALLER);
}
