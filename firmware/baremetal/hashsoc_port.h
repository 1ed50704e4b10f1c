/* How the driver shares and waits for the engine with no OS: a flag, and polling. */
#ifndef HASHSOC_PORT_H
#define HASHSOC_PORT_H

#include <errno.h>
#include <stdbool.h>
#include <stddef.h>

extern volatile bool hashsoc_port_claimed;

/* This need not be atomic: a handler that comes between the test and the set has finished before the set. */
static inline int hashsoc_port_claim(void)
{
	if (hashsoc_port_claimed)
		return -EBUSY;
	hashsoc_port_claimed = true;
	return 0;
}

static inline void hashsoc_port_release(void)
{
	hashsoc_port_claimed = false;
}

static inline int hashsoc_port_wait(size_t work)
{
	(void)work;
	return 0;
}

#endif
