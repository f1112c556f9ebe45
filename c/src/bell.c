#include "bell.h"

#include "access.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

enum { BACKLOG = 2048, NAME_BYTES = 16, SOCKET_FLAGS = SOCK_NONBLOCK | SOCK_CLOEXEC };

/* The keys in the epoll set, after those of the connections. */
enum { LISTENER = MAX_CONNECTIONS, WAKEUPS, KEYS };

static void name_bell(uint32_t index, char name[NAME_BYTES])
{
    (void)(index == LEAD_BELL ? snprintf(name, NAME_BYTES, "bell") : snprintf(name, NAME_BYTES, "bell-%u", index));
}

static struct sockaddr_un address_of(const struct directory *directory, uint32_t index)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    char name[NAME_BYTES];
    name_bell(index, name);
    if (snprintf(address.sun_path, sizeof address.sun_path, "%s/%s", directory->path, name) >=
        (int)sizeof address.sun_path) {
        (void)snprintf(address.sun_path, sizeof address.sun_path, "/proc/self/fd/%d/%s", ph_fd(directory->folder),
                       name);
    }
    return address;
}

static bool watch(struct bell *bell, struct descriptor descriptor, uint32_t key)
{
    struct epoll_event event = {.events = EPOLLIN, .data.u32 = key};
    return ph_fd(descriptor) >= 0 && epoll_ctl(ph_fd(bell->events), EPOLL_CTL_ADD, ph_fd(descriptor), &event) == 0;
}

static bool open_descriptors(struct bell *bell)
{
    bell->events = OWN(epoll_create1(EPOLL_CLOEXEC));
    if (ph_fd(bell->events) < 0) {
        return false;
    }
    bell->wakeups = OWN(eventfd(0, EFD_NONBLOCK | EFD_CLOEXEC));
    if (!watch(bell, bell->wakeups, WAKEUPS)) {
        return false;
    }
    bell->listener = OWN(socket(AF_UNIX, SOCK_STREAM | SOCKET_FLAGS, 0));
    return ph_fd(bell->listener) >= 0;
}

static bool listen_at(struct bell *bell, const struct directory *directory, uint32_t index)
{
    int folder = ph_fd(directory->folder);
    struct sockaddr_un address = address_of(directory, index);
    struct stat bound;
    char name[NAME_BYTES];
    name_bell(index, name);
    unlinkat(folder, name, 0);
    if (bind(ph_fd(bell->listener), (struct sockaddr *)&address, sizeof address) != 0 ||
        fstatat(folder, name, &bound, AT_SYMLINK_NOFOLLOW) != 0) {
        return false;
    }
    bell->inode = bound.st_ino;
    return ph_copy_access(ph_fd(directory->file), folder, name) && listen(ph_fd(bell->listener), BACKLOG) == 0 &&
           watch(bell, bell->listener, LISTENER);
}

int ph_bind_bell(struct bell *bell, const struct directory *directory, uint32_t index)
{
    if (atomic_load(&bell->is_bound)) {
        return ph_check_current(directory);
    }
    TRY(ph_check_in_place(directory)); /* or this would replace the bell of a new directory at the path */
    if (!open_descriptors(bell) || !listen_at(bell, directory, index)) {
        int cause = errno;
        ph_close_bell(bell, directory, index);
        errno = cause;
        return FAIL_ERRNO("cannot bind the bell of %s", directory->path);
    }
    atomic_store(&bell->is_bound, true);
    return 0;
}

static void read_rings(struct bell *bell, struct descriptor *connection)
{
    char rings[512];
    ssize_t count = read(ph_fd(*connection), rings, sizeof rings);
    if (count == 0 || (count < 0 && errno != EAGAIN)) {
        /* A close alone would leave it in the set while a forked child has a copy. */
        epoll_ctl(ph_fd(bell->events), EPOLL_CTL_DEL, ph_fd(*connection), NULL);
        ph_close(connection);
    }
}

static bool accept_all(struct bell *bell)
{
    for (uint32_t key = 0;;) {
        struct descriptor accepted = OWN(accept4(ph_fd(bell->listener), NULL, NULL, SOCKET_FLAGS));
        if (ph_fd(accepted) < 0) {
            return errno == EAGAIN;
        }
        while (key < MAX_CONNECTIONS && ph_fd(bell->connections[key]) >= 0) {
            key++;
        }
        if (key < MAX_CONNECTIONS && watch(bell, accepted, key)) {
            bell->connections[key] = accepted;
            read_rings(bell, &bell->connections[key]);
        } else {
            ph_close(&accepted); /* its peer connects anew for each ring */
        }
    }
}

bool ph_drain_bell(struct bell *bell)
{
    struct epoll_event ready[KEYS];
    bool drained = true;
    for (int i = epoll_wait(ph_fd(bell->events), ready, KEYS, 0) - 1; i >= 0; i--) {
        uint32_t key = ready[i].data.u32;
        if (key == LISTENER) {
            drained = accept_all(bell);
        } else if (key == WAKEUPS) {
            eventfd_t count = 0;
            eventfd_read(ph_fd(bell->wakeups), &count);
        } else {
            read_rings(bell, &bell->connections[key]);
        }
    }
    return drained;
}

void ph_wake_bell(struct bell *bell)
{
    if (atomic_load(&bell->is_bound)) {
        int cause = errno;
        eventfd_write(ph_fd(bell->wakeups), 1);
        errno = cause;
    }
}

void ph_close_bell(struct bell *bell, const struct directory *directory, uint32_t index)
{
    struct stat found;
    char name[NAME_BYTES];
    name_bell(index, name);
    if (ph_fd(bell->listener) >= 0 && fstatat(ph_fd(directory->folder), name, &found, AT_SYMLINK_NOFOLLOW) == 0 &&
        found.st_ino == bell->inode) {
        unlinkat(ph_fd(directory->folder), name, 0);
    }
    for (size_t i = 0; i < MAX_CONNECTIONS; i++) {
        ph_close(&bell->connections[i]);
    }
    ph_close(&bell->listener);
    ph_close(&bell->wakeups);
    ph_close(&bell->events);
}

static bool send_ring(const struct bell_pull *pull)
{
    int connection = ph_fd(pull->connection);
    return connection >= 0 && (send(connection, "", 1, MSG_NOSIGNAL) == 1 || errno == EAGAIN);
}

void ph_ring(struct bell_pull *pull, const struct directory *directory, uint32_t index, uint64_t epoch)
{
    if (epoch == pull->epoch && send_ring(pull)) {
        return;
    }
    struct sockaddr_un address = address_of(directory, index);
    ph_close(&pull->connection);
    pull->epoch = epoch;
    pull->connection = OWN(socket(AF_UNIX, SOCK_STREAM | SOCKET_FLAGS, 0));
    int connection = ph_fd(pull->connection);
    if (connection < 0 || connect(connection, (struct sockaddr *)&address, sizeof address) != 0 || !send_ring(pull)) {
        ph_close(&pull->connection);
    }
}
