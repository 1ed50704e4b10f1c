/* The engine as a device: who may use it, and sleeping on its interrupt. */
#define DT_DRV_COMPAT hashsoc_engine

#include <hashsoc/driver.h>
#include <zephyr/crypto/crypto.h>
#include <zephyr/device.h>
#include <zephyr/kernel.h>

#define EVENT_DONE 1u

/* Threads queue on the mutex, which lends their priority to its owner. A caller that cannot wait sees the flag. */
static K_MUTEX_DEFINE(queue);
static volatile bool claimed;
static K_SEM_DEFINE(done, 0, 1);

/* Handlers do not nest on this CPU, so they too run with interrupts locked. */
static ALWAYS_INLINE bool may_wait(void)
{
	return (csr_read(mstatus) & MSTATUS_IEN) && !k_is_pre_kernel();
}

/* A caller that cannot wait cannot be preempted either, so it has released the engine before any thread goes on. */
int hashsoc_port_claim(void)
{
	if (may_wait())
		k_mutex_lock(&queue, K_FOREVER);
	else if (claimed)
		return -EBUSY;
	claimed = true;
	return 0;
}

void hashsoc_port_release(void)
{
	claimed = false;
	if (may_wait())
		k_mutex_unlock(&queue);
}

static bool is_busy(void)
{
	return HASHSOC_CSR_HASH_STATUS & HASHSOC_STATUS_BUSY;
}

int hashsoc_port_sleep(size_t work)
{
	if (!may_wait())
		return 0;

	const uint64_t cycles = (uint64_t)CONFIG_HASHSOC_TIMEOUT_MS * (HASHSOC_CLOCK_HZ / 1000) +
				(uint64_t)CONFIG_HASHSOC_TIMEOUT_CYCLES_PER_BYTE * work;

	/* Polled jobs leave their events behind. If this job's own is cleared with them, the engine is idle. */
	k_sem_reset(&done);
	HASHSOC_CSR_HASH_EV_PENDING = EVENT_DONE;
	HASHSOC_CSR_HASH_EV_ENABLE = EVENT_DONE;
	if (is_busy())
		k_sem_take(&done, K_CYC(cycles));
	HASHSOC_CSR_HASH_EV_ENABLE = 0;
	return is_busy() ? -ETIMEDOUT : 0;
}

static void on_done(const void *unused)
{
	HASHSOC_CSR_HASH_EV_ENABLE = 0;
	k_sem_give(&done);
}

static int init(const struct device *device)
{
	if (!hashsoc_engine_matches())
		return -ENODEV;
	/* sys_reboot() may reset the CPU alone, in the middle of a job. */
	HASHSOC_CSR_HASH_EV_ENABLE = 0;
	hashsoc_engine_abort();
	IRQ_CONNECT(DT_INST_IRQN(0), DT_INST_IRQ(0, priority), on_done, NULL, 0);
	irq_enable(DT_INST_IRQN(0));
	return 0;
}

extern const struct crypto_driver_api hashsoc_crypto_api;

DEVICE_DT_INST_DEFINE(0, init, NULL, NULL, NULL, PRE_KERNEL_2, CONFIG_KERNEL_INIT_PRIORITY_DEVICE,
		      COND_CODE_1(CONFIG_HASHSOC_CRYPTO, (&hashsoc_crypto_api), (NULL)));
