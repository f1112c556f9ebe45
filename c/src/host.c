#include "host.h"

#include <pigeonhole.h>

#include <fcntl.h>
#include <linux/magic.h>
#include <string.h>
#include <sys/random.h>
#include <sys/vfs.h>
#include <time.h>
#include <unistd.h>

static int64_t nanos(struct timespec time)
{
    return time.tv_sec * PIGEONHOLE_SECOND + time.tv_nsec;
}

static int64_t read_clock(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return nanos(now);
}

int64_t ph_now(void)
{
    return read_clock(CLOCK_MONOTONIC);
}

uint64_t ph_random(void)
{
    uint64_t value = 0;
    if (getrandom(&value, sizeof value, GRND_NONBLOCK) != sizeof value) {
        value = ((uint64_t)read_clock(CLOCK_REALTIME) ^ (uint64_t)getpid() << 40) * UINT64_C(0x9E3779B97F4A7C15);
    }
    return value;
}

void ph_boot_id(uint64_t id[2])
{
    static const char hex[] = "0123456789abcdef";
    char text[40] = "";
    int file = open("/proc/sys/kernel/random/boot_id", O_RDONLY | O_CLOEXEC);
    if (file >= 0) {
        if (read(file, text, sizeof text - 1) < 0) {
            text[0] = '\0';
        }
        close(file);
    }
    id[0] = id[1] = 0;
    for (int at = 0, digits = 0; text[at] != '\0' && digits < 32; at++) {
        const char *digit = strchr(hex, text[at]);
        if (digit != NULL) {
            id[digits / 16] = id[digits / 16] << 4 | (uint64_t)(digit - hex);
            digits++;
        }
    }
}

bool ph_is_in_memory(int file)
{
    struct statfs system;
    return fstatfs(file, &system) == 0 && (system.f_type == TMPFS_MAGIC || system.f_type == RAMFS_MAGIC);
}

bool ph_is_newer_than_boot(const struct stat *file)
{
    int64_t now = read_clock(CLOCK_REALTIME);
    return file->st_mtim.tv_sec > 0 && file->st_mtim.tv_sec <= now / PIGEONHOLE_SECOND &&
           now - nanos(file->st_mtim) < ph_now();
}
