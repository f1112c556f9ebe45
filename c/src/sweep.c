#include "sweep.h"

#include <unistd.h>

enum { QUIET_POLLS = 1 << 16 };

static uint32_t slots_of(const struct sweep *sweep)
{
    return sweep->end.directory->geometry.sizes.peers;
}

static void look_at(struct sweep *sweep, uint32_t slot)
{
    if (sweep->is_attached[slot] && sweep->steps->has_work(sweep, slot)) {
        fetch_or(&sweep->signals->flag, flag_bit(slot));
    }
}

static void look_at_bits(struct sweep *sweep, uint64_t bits)
{
    for (; bits != 0; bits &= bits - 1) {
        for (uint32_t slot = (uint32_t)__builtin_ctzll(bits); slot < slots_of(sweep); slot += FLAG_BITS) {
            look_at(sweep, slot);
        }
    }
}

static void lower(struct sweep *sweep, uint64_t bits)
{
    if (bits != 0) {
        lower_bits(sweep->signals, bits);
        look_at_bits(sweep, bits);
    }
}

/** Keeps the turn where it was, so that a change of the list starves no slot. */
static void list_busy(struct sweep *sweep)
{
    uint64_t flag = load_acquire(&sweep->signals->flag); /* [bit] acquire */
    if ((flag & SLEEPING) != 0) {
        fetch_and(&sweep->signals->flag, ~SLEEPING);
    }
    uint32_t first = sweep->busy[sweep->turn];
    uint32_t count = 0;
    uint32_t before_first = 0;
    for (uint32_t slot = 0; slot < slots_of(sweep); slot++) {
        if (sweep->is_attached[slot] && ((flag | sweep->cooling) & flag_bit(slot)) != 0) {
            sweep->busy[count++] = (uint16_t)slot;
            before_first += slot < first;
        }
    }
    sweep->busy_count = count;
    sweep->turn = before_first < count ? before_first : 0;
    sweep->flag = flag & ~SLEEPING;
}

/** Lowers the bits of slots that have not moved since the last time. They are polled for one more period. */
static void lower_quiet(struct sweep *sweep)
{
    uint64_t quiet = sweep->flag & ALL_SLOTS;
    for (uint32_t slot = 0; slot < slots_of(sweep); slot++) {
        uint64_t progress = sweep->is_attached[slot] ? sweep->steps->progress(sweep, slot) : 0;
        if (progress != sweep->last_progress[slot]) {
            sweep->last_progress[slot] = progress;
            quiet &= ~flag_bit(slot);
        }
    }
    if ((quiet | sweep->cooling) != 0) {
        lower(sweep, quiet);
        sweep->cooling = quiet;
        list_busy(sweep);
    }
}

/** The backstop of a receiver that never sleeps. */
static void look_at_next_quiet(struct sweep *sweep)
{
    if (sweep->attached_count > sweep->busy_count) {
        sweep->backstop_place = sweep->backstop_place + 1 < sweep->attached_count ? sweep->backstop_place + 1 : 0;
        uint32_t slot = sweep->attached[sweep->backstop_place];
        if ((sweep->flag & flag_bit(slot)) == 0) {
            look_at(sweep, slot);
        }
    }
}

int ph_check_lead(const struct sweep *sweep)
{
    return is_leading(sweep) ? 0 : ph_lost(sweep->end.directory, sweep->steps->peer);
}

static int attach_newcomers(struct sweep *sweep)
{
    const struct directory *directory = sweep->end.directory;
    uint64_t changes = load_acquire(&sweep->signals->changes); /* first, so that no later join is missed */
    TRY(ph_check_lead(sweep));
    for (uint32_t slot = 0; slot < slots_of(sweep); slot++) {
        if (!sweep->is_attached[slot] && directory->kind->is_part_used(directory, slot)) {
            ph_prefault(directory->mapping.base + part_offset(directory, slot), directory->geometry.part_bytes);
            sweep->steps->attach(sweep, slot);
            sweep->is_attached[slot] = true;
            sweep->attached[sweep->attached_count++] = (uint16_t)slot;
            look_at(sweep, slot);
        }
    }
    sweep->changes = changes;
    list_busy(sweep);
    return 0;
}

int ph_refresh_sweep(struct sweep *sweep)
{
    if (load_acquire(&sweep->signals->changes) != sweep->changes) {
        TRY(attach_newcomers(sweep));
    }
    if (sweep->polls % BACKSTOP_POLLS == 0) {
        look_at_next_quiet(sweep);
    }
    if (sweep->polls % QUIET_POLLS == 0) {
        lower_quiet(sweep);
    }
    if (load_acquire(&sweep->signals->flag) != sweep->flag) {
        list_busy(sweep);
    }
    return 0;
}

static bool announce(pigeonhole_memory *end)
{
    struct sweep *sweep = (struct sweep *)end;
    sweep->streak = 0;
    return announce_sleep(sweep->signals);
}

static bool lower_all_and_sleep(pigeonhole_memory *end)
{
    struct sweep *sweep = (struct sweep *)end;
    lower(sweep, load_acquire(&sweep->signals->flag) & ALL_SLOTS);
    sweep->cooling = 0;
    return try_sleep(sweep->signals) && load_acquire(&sweep->signals->changes) == sweep->changes;
}

static void look_at_all(pigeonhole_memory *end)
{
    look_at_bits((struct sweep *)end, ALL_SLOTS);
}

int ph_start_sweep(struct sweep *sweep, const struct sweep_steps *steps, int64_t standby_ns, int64_t spin_ns)
{
    static const struct sleep_steps sleep_steps = {announce, lower_all_and_sleep, look_at_all};
    struct signals *signals = signals_of(sweep->end.directory);
    sweep->signals = signals;
    sweep->steps = steps;
    TRY(ph_take_lead(&sweep->end, steps->peer, standby_ns, &signals->epoch, &sweep->epoch));
    ph_init_sleeper(&sweep->sleeper, &sweep->end, &sleep_steps, LEAD_BELL, spin_ns);
    stay_awake(signals);
    store_relaxed(&signals->pid, (uint64_t)getpid());
    store_release(&signals->epoch, sweep->epoch);
    fetch_add(&signals->changes, 1);
    TRY(ph_check_current(sweep->end.directory)); /* an eviction that came before this epoch passed it over */
    return attach_newcomers(sweep);
}

void ph_close_sweep(struct sweep *sweep)
{
    if (is_leading(sweep)) {
        stay_awake(sweep->signals);
    }
    ph_close_sleeper(&sweep->sleeper);
    ph_close_end(&sweep->end);
}

void ph_evict_lead(const struct directory *directory)
{
    fetch_add(&signals_of(directory)->epoch, 1);
    fetch_add(&signals_of(directory)->changes, 1);
}
