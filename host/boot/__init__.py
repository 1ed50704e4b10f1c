"""Secure boot on the host: keys, signed images, and the boot loader for some keys."""
