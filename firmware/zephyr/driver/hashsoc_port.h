/* How the driver shares and waits for the engine under Zephyr. */
#ifndef HASHSOC_PORT_H
#define HASHSOC_PORT_H

#include <stddef.h>

int hashsoc_port_claim(void);
void hashsoc_port_release(void);
int hashsoc_port_sleep(size_t work);

static inline int hashsoc_port_wait(size_t work)
{
	return work < CONFIG_HASHSOC_SLEEP_BYTES ? 0 : hashsoc_port_sleep(work);
}

#endif
