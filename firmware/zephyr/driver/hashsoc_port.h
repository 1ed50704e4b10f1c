/*
 * How the driver shares and waits for the engine under Zephyr.
 *
 * Locking and unlocking a mutex takes longer than a short hash. So a free engine is claimed inline, and only callers
 * that find it taken use the kernel.
 */
#ifndef HASHSOC_PORT_H
#define HASHSOC_PORT_H

#include <zephyr/kernel.h>

/* It changes only with interrupts locked. */
extern struct hashsoc_port_sharing {
	struct k_thread *owner; /* NULL while the engine is free */
	bool is_wanted;         /* a thread may be waiting */
} hashsoc_port_sharing;

int hashsoc_port_queue(void);
void hashsoc_port_hand_over(void);
int hashsoc_port_sleep(size_t work);

static ALWAYS_INLINE int hashsoc_port_claim(void)
{
	const unsigned key = irq_lock();

	if (unlikely(hashsoc_port_sharing.owner)) {
		irq_unlock(key);
		return hashsoc_port_queue();
	}
	/* k_current_get() is a call. With no threads, any address will do. */
	hashsoc_port_sharing.owner = IS_ENABLED(CONFIG_MULTITHREADING) ? _current : (void *)&hashsoc_port_sharing;
	irq_unlock(key);
	return 0;
}

static ALWAYS_INLINE void hashsoc_port_release(void)
{
	const unsigned key = irq_lock();

	if (unlikely(IS_ENABLED(CONFIG_MULTITHREADING) && hashsoc_port_sharing.is_wanted)) {
		irq_unlock(key);
		hashsoc_port_hand_over();
		return;
	}
	hashsoc_port_sharing.owner = NULL;
	irq_unlock(key);
}

static inline int hashsoc_port_wait(size_t work)
{
	return work < CONFIG_HASHSOC_SLEEP_BYTES ? 0 : hashsoc_port_sleep(work);
}

#endif
