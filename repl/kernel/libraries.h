// ZeroMQ and OpenSSL's libcrypto. Only the kernel loads them, and building needs neither: their
// sonames fix the few declarations below.
#pragma once

#include <stddef.h>

enum { ZMQ_ROUTER = 6, ZMQ_XPUB = 9 };
enum {
    ZMQ_LINGER = 17,
    ZMQ_SNDHWM = 23,
    ZMQ_IPV6 = 42,
    ZMQ_CURVE_SERVER = 47,
    ZMQ_CURVE_SECRETKEY = 49
};
enum { ZMQ_DONTWAIT = 1, ZMQ_SNDMORE = 2 };
enum { ZMQ_POLLIN = 1 };
enum { EVP_MAX_MD_SIZE = 64 };

typedef struct {
    _Alignas(void *) unsigned char opaque[64];
} ZmqFrame;

typedef struct {
    void *socket; // or NULL, to watch the descriptor
    int descriptor;
    short events, ready;
} ZmqWatch;

// clang-format off
#define ZMQ_ROUTINES(X) \
    X(void *, ctx_new, void) \
    X(int, ctx_term, void *context) \
    X(void *, socket, void *context, int type) \
    X(int, setsockopt, void *socket, int option, const void *value, size_t size) \
    X(int, bind, void *socket, const char *address) \
    X(int, close, void *socket) \
    X(int, poll, ZmqWatch *watches, int count, long milliseconds) \
    X(int, send, void *socket, const void *bytes, size_t length, int flags) \
    X(int, msg_init, ZmqFrame *frame) \
    X(int, msg_recv, ZmqFrame *frame, void *socket, int flags) \
    X(void *, msg_data, ZmqFrame *frame) \
    X(size_t, msg_size, const ZmqFrame *frame) \
    X(int, msg_more, const ZmqFrame *frame) \
    X(int, msg_close, ZmqFrame *frame) \
    X(const char *, strerror, int code)

#define CRYPTO_ROUTINES(X) \
    X(const void *, EVP_get_digestbyname, const char *name) \
    X(unsigned char *, HMAC, const void *digest, const void *key, int key_length, \
      const void *bytes, size_t length, unsigned char *code, unsigned *code_length) \
    X(int, CRYPTO_memcmp, const void *left, const void *right, size_t length) \
    X(int, EVP_EncodeBlock, void *base64, const void *bytes, int length)

#define AS_MEMBER(Result, name, ...) Result (*name)(__VA_ARGS__);
extern struct Zmq { ZMQ_ROUTINES(AS_MEMBER) } zmq;
extern struct Crypto { CRYPTO_ROUTINES(AS_MEMBER) } crypto;
#undef AS_MEMBER
// clang-format on

// Fills both, or ends the process with what to install.
void load_libraries(void);
