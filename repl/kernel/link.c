#include "repl/kernel/link.h"

#include "repl/kernel/kernel.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

enum { BLOCK_BYTES = 1 << 16 };

typedef struct {
    size_t kind, length;
} Head;

Link link_open(int descriptor) {
    Link link = {.descriptor = descriptor, .outbox = fdopen(descriptor, "w")};
    if (!link.outbox) kernel_fail("cannot start: %s", strerror(errno));
    return link;
}

// A write fails only when the other side has ended, which the next read finds out.
void link_put(Link *link, PacketKind kind, const char *bytes, size_t length) {
    fwrite(&(Head){kind, length}, sizeof(Head), 1, link->outbox);
    fwrite(bytes, 1, length, link->outbox);
}

void link_send(Link *link, PacketKind kind, const json_t *json) {
    const char *text = json ? json_written(json, JSON_COMPACT) : "";
    link_put(link, kind, text, strlen(text));
    fflush(link->outbox);
}

bool link_read(Link *link) {
    if (link->taken) {
        Text rest = {0};
        text_append_bytes(&rest, link->inbox.bytes + link->taken, link->inbox.length - link->taken);
        link->inbox = rest;
        link->taken = 0;
    }
    char block[BLOCK_BYTES];
    ssize_t length = read(link->descriptor, block, sizeof block);
    if (length > 0) text_append_bytes(&link->inbox, block, (size_t)length);
    return length > 0;
}

bool link_take(Link *link, Packet *packet) {
    size_t left = link->inbox.length - link->taken;
    if (left < sizeof(Head)) return false;
    const char *start = link->inbox.bytes + link->taken;
    Head head;
    memcpy(&head, start, sizeof head);
    if (left - sizeof head < head.length) return false;
    *packet = (Packet){(PacketKind)head.kind, start + sizeof head, head.length};
    link->taken += sizeof head + head.length;
    return true;
}

json_t *packet_json(Packet packet) {
    return json_loadb(packet.bytes, packet.length, JSON_ALLOW_NUL, NULL);
}
