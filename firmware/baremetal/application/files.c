/* There are no files, so fopen() and its kin fail as they do for a name that is not there. */
#include "../runtime.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

static int fail(int error)
{
	errno = error;
	return -1;
}

WEAK int open(const char *name, int flags, ...) { return fail(ENOENT); }
WEAK int stat(const char *restrict name, struct stat *restrict facts) { return fail(ENOENT); }
WEAK int unlink(const char *name) { return fail(ENOENT); }
WEAK int rename(const char *name, const char *new_name) { return fail(ENOENT); }
WEAK int close(int file) { return isatty(file) - 1; }
WEAK off_t lseek(int file, off_t offset, int whence) { return fail(isatty(file) ? ESPIPE : EBADF); }

WEAK int fstat(int file, struct stat *facts)
{
	*facts = (struct stat){.st_mode = S_IFCHR};
	return isatty(file) - 1;
}
