/* Clocks and sleep. Every clock counts from reset, and there is no calendar. */
#include "../runtime.h"

#include <errno.h>
#include <hashsoc/cycles.h>
#include <sys/time.h>
#include <sys/times.h>
#include <time.h>
#include <unistd.h>

#define NANO 1000000000u
#define MICRO 1000000u

/* From units of which a second has `from` to those of which it has `to`, with no overflow on the way. */
static uint64_t convert(uint64_t count, uint32_t from, uint32_t to)
{
	return count / from * to + count % from * to / from;
}

static uint64_t now(uint32_t per_second)
{
	return convert(hashsoc_cycles_64(), HASHSOC_CLOCK_HZ, per_second);
}

static int wait(uint64_t count, uint32_t per_second)
{
	for (const uint64_t end = hashsoc_cycles_64() + convert(count, per_second, HASHSOC_CLOCK_HZ);
	     hashsoc_cycles_64() <= end;) {
	}
	return 0;
}

WEAK clock_t clock(void)
{
	return (clock_t)now(CLOCKS_PER_SEC);
}

WEAK clock_t times(struct tms *spent)
{
	*spent = (struct tms){.tms_utime = clock()};
	return spent->tms_utime;
}

WEAK time_t time(time_t *calendar)
{
	if (calendar)
		*calendar = -1;
	return -1;
}

WEAK int gettimeofday(struct timeval *restrict when, void *restrict zone)
{
	const uint64_t microseconds = now(MICRO);

	(void)zone;
	if (when)
		*when = (struct timeval){microseconds / MICRO, microseconds % MICRO};
	return 0;
}

WEAK int clock_gettime(clockid_t which, struct timespec *when)
{
	const uint64_t nanoseconds = now(NANO);

	(void)which;
	*when = (struct timespec){nanoseconds / NANO, nanoseconds % NANO};
	return 0;
}

WEAK unsigned sleep(unsigned seconds)
{
	return wait(seconds, 1);
}

WEAK int usleep(useconds_t microseconds)
{
	return wait(microseconds, MICRO);
}

WEAK int nanosleep(const struct timespec *span, struct timespec *left)
{
	(void)left;
	if (span->tv_sec < 0 || (unsigned long)span->tv_nsec >= NANO) {
		errno = EINVAL;
		return -1;
	}
	return wait((uint64_t)span->tv_sec * NANO + span->tv_nsec, NANO);
}
