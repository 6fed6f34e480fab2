#ifndef _ENDIAN_H
#define _ENDIAN_H

#define __LITTLE_ENDIAN __ORDER_LITTLE_ENDIAN__
#define __BIG_ENDIAN __ORDER_BIG_ENDIAN__
#define __BYTE_ORDER __BYTE_ORDER__
#define LITTLE_ENDIAN __LITTLE_ENDIAN
#define BIG_ENDIAN __BIG_ENDIAN
#define BYTE_ORDER __BYTE_ORDER

#if __BYTE_ORDER == __LITTLE_ENDIAN
#define __anycc_little(bits, x) ((__UINT##bits##_TYPE__)(x))
#define __anycc_big(bits, x) __builtin_bswap##bits(x)
#else
#define __anycc_little(bits, x) __builtin_bswap##bits(x)
#define __anycc_big(bits, x) ((__UINT##bits##_TYPE__)(x))
#endif

#define htobe16(x) __anycc_big(16, x)
#define htobe32(x) __anycc_big(32, x)
#define htobe64(x) __anycc_big(64, x)
#define be16toh(x) __anycc_big(16, x)
#define be32toh(x) __anycc_big(32, x)
#define be64toh(x) __anycc_big(64, x)
#define htole16(x) __anycc_little(16, x)
#define htole32(x) __anycc_little(32, x)
#define htole64(x) __anycc_little(64, x)
#define le16toh(x) __anycc_little(16, x)
#define le32toh(x) __anycc_little(32, x)
#define le64toh(x) __anycc_little(64, x)

#endif
