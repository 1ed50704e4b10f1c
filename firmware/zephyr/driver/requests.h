/* The queue of requests, which the crypto API shares. */
#ifndef HASHSOC_REQUESTS_H
#define HASHSOC_REQUESTS_H

#include <hashsoc/async.h>

/* hashsoc_submit(), with `run` in the place of the one-shot hash. */
int hashsoc_enqueue(struct hashsoc_request *request, int (*run)(struct hashsoc_request *request));

#endif
