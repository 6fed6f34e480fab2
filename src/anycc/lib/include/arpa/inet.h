#ifndef _ARPA_INET_H
#define _ARPA_INET_H

/* Only the byte order of networks: there are no sockets. */
#include <endian.h>
#include <stdint.h>

#define htons(x) htobe16(x)
#define htonl(x) htobe32(x)
#define ntohs(x) be16toh(x)
#define ntohl(x) be32toh(x)

#endif
