/* An image that MCUboot starts for the first time is on trial. If the SoC is reset before it is kept, it is erased. */
#ifndef HASHSOC_TRIAL_H
#define HASHSOC_TRIAL_H

#ifdef __cplusplus
extern "C" {
#endif

/**
 * Keeps the running image, and stops the trial's watchdog. Call it from a thread. It does nothing outside a trial.
 *
 * @return 0, or the flash driver's error. The image then stays on trial.
 */
int hashsoc_keep_image(void);

#ifdef __cplusplus
}
#endif

#endif
