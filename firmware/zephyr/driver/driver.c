/* The engine as a device: who may use it, and sleeping on its interrupt. */
#define DT_DRV_COMPAT hashsoc_engine

#include <hashsoc/cpu.h>
#include <hashsoc/driver.h>
#include <zephyr/crypto/crypto.h>
#include <zephyr/device.h>
#include <zephyr/kernel.h>

/* Private. A mutex would stay locked by a thread that is aborted, and no other public object lends a priority. */
#include <ksched.h>
#include <wait_q.h>

#define EVENT_DONE 1u

/* A job's allowance for each byte, in ticks, as a binary fraction of 32 bits. */
#define TICKS_PER_BYTE \
	DIV_ROUND_UP((uint64_t)CONFIG_HASHSOC_TIMEOUT_CYCLES_PER_BYTE << 32, \
		     HASHSOC_CLOCK_HZ / MAX(CONFIG_SYS_CLOCK_TICKS_PER_SEC, 1))

#define NOT_LENT INT_MAX

struct hashsoc_port_sharing hashsoc_port_sharing;
static int own_priority = NOT_LENT; /* the owner's, while it has a waiting thread's */

static _wait_q_t waiting = Z_WAIT_Q_INIT(&waiting);
static struct k_spinlock lock;
static K_SEM_DEFINE(done, 0, 1);

/* Handlers do not nest on this CPU, so they too run with interrupts locked. */
static ALWAYS_INLINE bool may_wait(void)
{
	return IS_ENABLED(CONFIG_MULTITHREADING) && (csr_read(mstatus) & MSTATUS_IEN) && !k_is_pre_kernel();
}

int hashsoc_port_queue(void)
{
	if (!may_wait())
		return -EBUSY;

	const k_spinlock_key_t key = k_spin_lock(&lock);
	struct k_thread *const owner = hashsoc_port_sharing.owner;

	if (!owner) {
		hashsoc_port_sharing.owner = _current;
		k_spin_unlock(&lock, key);
		return 0;
	}
	if (_current->base.prio < owner->base.prio) {
		if (own_priority == NOT_LENT)
			own_priority = owner->base.prio;
		k_thread_priority_set(owner, _current->base.prio);
	}
	hashsoc_port_sharing.is_wanted = true;
	return z_sched_wait(&lock, key, &waiting, K_FOREVER, NULL);
}

/* To the most urgent thread that still waits, if any does. */
void hashsoc_port_hand_over(void)
{
	const k_spinlock_key_t key = k_spin_lock(&lock);

	if (own_priority != NOT_LENT)
		k_thread_priority_set(hashsoc_port_sharing.owner, own_priority);
	own_priority = NOT_LENT;
	hashsoc_port_sharing.owner = z_waitq_head(&waiting);
	hashsoc_port_sharing.is_wanted = z_sched_wake(&waiting, 0, NULL);
	z_reschedule(&lock, key);
}

static void stop_engine(void)
{
	HASHSOC_CSR_HASH_EV_ENABLE = 0;
	hashsoc_engine_abort();
}

#ifdef CONFIG_MULTITHREADING
/* The kernel's own, but that a thread which dies in a call gives the engine up, before its stack can be reused. */
void z_impl_k_thread_abort(k_tid_t thread)
{
	const unsigned key = irq_lock();

	if (thread == hashsoc_port_sharing.owner) {
		stop_engine();
		hashsoc_invalidate_data_cache();
		hashsoc_port_hand_over();
	}
	z_thread_abort(thread);
	z_reschedule_irqlock(key);
}
#endif

static bool is_busy(void)
{
	return HASHSOC_CSR_HASH_STATUS & HASHSOC_STATUS_BUSY;
}

int hashsoc_port_sleep(size_t work)
{
	if (!may_wait())
		return 0;

	const uint32_t ticks = k_ms_to_ticks_ceil32(CONFIG_HASHSOC_TIMEOUT_MS) + (work * TICKS_PER_BYTE >> 32);

	/* Polled jobs leave their events behind. If this job's own is cleared with them, the engine is idle. */
	k_sem_reset(&done);
	HASHSOC_CSR_HASH_EV_PENDING = EVENT_DONE;
	HASHSOC_CSR_HASH_EV_ENABLE = EVENT_DONE;
	if (is_busy())
		k_sem_take(&done, K_TICKS(ticks));
	HASHSOC_CSR_HASH_EV_ENABLE = 0;
	return is_busy() ? -ETIMEDOUT : 0;
}

static __maybe_unused void on_done(const void *unused)
{
	HASHSOC_CSR_HASH_EV_ENABLE = 0;
	k_sem_give(&done);
}

static int init(const struct device *device)
{
	if (!hashsoc_engine_matches())
		return -ENODEV;
	stop_engine(); /* sys_reboot() may reset the CPU alone, in the middle of a job */
#ifdef CONFIG_MULTITHREADING
	IRQ_CONNECT(DT_INST_IRQN(0), DT_INST_IRQ(0, priority), on_done, NULL, 0);
	irq_enable(DT_INST_IRQN(0));
#endif
	return 0;
}

extern const struct crypto_driver_api hashsoc_crypto_api;

DEVICE_DT_INST_DEFINE(0, init, NULL, NULL, NULL, PRE_KERNEL_2, CONFIG_KERNEL_INIT_PRIORITY_DEVICE,
		      COND_CODE_1(CONFIG_HASHSOC_CRYPTO, (&hashsoc_crypto_api), (NULL)));
