/* The values of picolibc and Zephyr. */
#ifndef ERRNO_H
#define ERRNO_H

#define EIO 5
#define ENOMEM 12
#define EACCES 13
#define EFAULT 14
#define EBUSY 16
#define ENODEV 19
#define EINVAL 22
#define EROFS 30
#define ERANGE 34
#define EPROTO 71
#define EBADMSG 77
#define ETIMEDOUT 116
#define ENOTSUP 134
#define EOVERFLOW 139
#define ECANCELED 140

#endif
