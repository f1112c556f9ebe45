#include "caller.h"

#include <unistd.h>

static int lock_cell(pigeonhole_memory *end)
{
    const struct directory *directory = end->directory;
    for (int even_if_held = 0; even_if_held <= 1; even_if_held++) {
        for (uint32_t i = 0; i < directory->geometry.sizes.peers; i++) {
            bool is_wanted = even_if_held || load_acquire(&cell_at(directory, i).entry->taken) == 0;
            int owned = is_wanted ? ph_try_own(end, role_of(i)) : 0;
            if (owned != 0) {
                return owned < 0 ? owned : (int)i;
            }
        }
    }
    return FAIL(PIGEONHOLE_NO_FREE_SLOT,
                "%s has no free cell: its limit is %u callers, and all are alive; close one, or create the service "
                "with more callers",
                directory->path, directory->geometry.sizes.peers);
}

static int join(pigeonhole_caller *caller, int64_t spin_ns)
{
    const struct directory *directory = caller->end.directory;
    int index = lock_cell(&caller->end);
    TRY(index);
    caller->index = (uint32_t)index;
    struct cell cell = cell_at(directory, caller->index);
    uint64_t last = load_acquire(&cell.entry->epoch);
    size_t offset = part_offset(directory, caller->index);
    TRY(last != 0 ? 0 : ph_allocate(directory, ph_fd(directory->file), offset, directory->geometry.part_bytes));
    ph_prefault(directory->mapping.base + offset, directory->geometry.part_bytes);
    TRY(ph_begin_epoch(&caller->end, role_of(caller->index), epoch_after(last)));

    caller->epoch = epoch_after(last);
    store_relaxed(&cell.entry->pid, (uint64_t)getpid());
    store_release(&cell.entry->epoch, caller->epoch);
    attach_caller(&caller->steps, cell);
    caller->end.steps = &ph_request_steps;
    caller->raiser = (struct raiser){.signals = signals_of(directory), .bit = flag_bit(caller->index)};
    ph_init_sleeper(&caller->sleeper, &caller->end, &ph_caller_sleep_steps, caller->index, spin_ns);
    (void)has_just_died(&caller->watch, directory);
    announce_change(&caller->raiser, &caller->end);
    return ph_check_current(directory); /* an eviction that came before this epoch passed it over */
}

int pigeonhole_caller_open(pigeonhole_service *service, pigeonhole_caller **caller)
{
    REQUIRE(caller);
    *caller = NULL;
    REQUIRE(service);
    int result = 0;
    pigeonhole_caller *opened = ph_new_end(&service->directory, sizeof *opened, &result);
    if (opened == NULL || (result = join(opened, service->spin_ns)) < 0) {
        pigeonhole_caller_close(opened);
        return result;
    }
    *caller = opened;
    return 0;
}

void pigeonhole_caller_close(pigeonhole_caller *caller)
{
    if (caller == NULL) {
        return;
    }
    if (caller->epoch != 0 && has_its_cell(caller)) {
        ph_withdraw_call(caller);
    }
    ph_close_sleeper(&caller->sleeper);
    ph_close(&caller->raiser.pull.connection);
    ph_close_end(&caller->end);
}

bool pigeonhole_may_have_run(const pigeonhole_caller *caller)
{
    return caller->may_have_run;
}

int pigeonhole_has_responder(pigeonhole_caller *caller)
{
    REQUIRE(caller);
    return ph_has_lead(caller->end.directory, &caller->raiser.signals->epoch);
}

int pigeonhole_caller_fd(pigeonhole_caller *caller)
{
    REQUIRE(caller);
    return ph_sleeper_fd(&caller->sleeper);
}

int pigeonhole_caller_prepare_wait(pigeonhole_caller *caller)
{
    REQUIRE(caller);
    return ph_prepare_wait(&caller->sleeper);
}
