#include "harness.h"

#include <hashsoc/signatures.h>

/* The inputs are the key, the message, the signature and the name of the parameter set. */
TASK(verify_slh_dsa)
{
	return TIME(hashsoc_slh_dsa_verify((const char *)call.in[3].data, call.engine, IN(0), IN(1), NULL, 0, IN(2)));
}

TASK(verify_lms)
{
	return TIME(hashsoc_lms_verify(call.engine, IN(0), IN(1), IN(2)));
}
