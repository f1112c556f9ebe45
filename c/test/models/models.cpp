/* Each model must hold as the library is written, and must fail for each of its twins. Relacy's schedules are seeded.
 */
#include "call_models.h"
#include "mailbox_models.h"
#include "topic_models.h"

static int faults;

template <typename Model> static rl::test_params explore(unsigned schedules, std::ostream &log)
{
    rl::test_params search;
    search.iteration_count = schedules;
    search.execution_depth_limit = 100000;
    search.output_stream = &log;
    search.progress_stream = &log;
    rl::simulate<Model>(search);
    return search;
}

static bool is_real_failure(rl::test_result_e result)
{
    return result == rl::test_result_user_assert_failed || result == rl::test_result_data_race ||
           result == rl::test_result_unitialized_access;
}

template <typename Model> static void check(const char *name, unsigned schedules, std::initializer_list<twin> twins)
{
    std::ostream nowhere(nullptr);
    weakened = nullptr;
    bool holds = explore<Model>(schedules, nowhere).test_result == rl::test_result_success;
    printf("%s %s in %u schedules\n", name, holds ? "holds" : "FAILS", schedules);
    if (!holds) {
        explore<Model>(schedules, std::cout);
        faults++;
    }
    for (const twin &twin : twins) {
        weakened = &twin;
        rl::test_params search = explore<Model>(schedules, nowhere);
        if (is_real_failure(search.test_result)) {
            printf("    without %s in %s it fails, at schedule %llu\n", twin.access, twin.function,
                   (unsigned long long)search.stop_iteration);
        } else {
            printf("    without %s in %s it DOES NOT FAIL, and should\n", twin.access, twin.function);
            faults++;
        }
    }
}

#define CHECK(model, schedules, ...) check<model>(#model, schedules, {__VA_ARGS__})

int main()
{
    CHECK(stream, 5000, {"append_frame", "store_release"}, {"next_message", "load_acquire"},
          {"make_room", "load_acquire"});
    CHECK(handshake, 5000, {"has_frame", "load_acquire"}, {"commit_handled", "store_release"});
    CHECK(takeover, 10000, {"free_up_to", "fence_release"}, {"find_end", "load_acquire"});
    CHECK(receiver_sleep, 10000, {"raise_bit", "fence_full"}, {"lower_bits", "fence_full"});
    CHECK(round_trip, 10000, {"post_request", "store_release"}, {"post_answer", "store_release"},
          {"is_pending", "load_acquire"});
    CHECK(giving_up, 20000, {"take_request", "fence_full"}, {"withdraw", "fence_full"}, {"let_go", "store_release"},
          {"withdraw", "load_acquire"}, {"is_cell_free", "load_acquire"});
    CHECK(caller_sleep, 10000, {"let_go", "fence_full"}, {"caller_try_sleep", "fence_full"});
    CHECK(lap, 10000, {"publish_frame", "store_release"}, {"hold_message", "fence_acquire"},
          {"move_mark", "fence_release"}, {"move_mark", "store_release"}, {"read_mark", "load_acquire"});
    CHECK(lossless_join, 5000, {"reclaim", "fence_full"}, {"hold_publisher", "fence_full"},
          {"move_reader", "store_release"}, {"next_in_ring", "load_acquire"}, {"publish_frame", "store_release"});
    CHECK(latest_copy, 3000, {"put_latest", "fence_release"}, {"put_latest", "store_release"},
          {"load_tag", "fence_acquire"});
    CHECK(subscriber_sleep, 10000, {"take_sleepers", "fence_full"}, {"ask_for_ring", "fence_full"});
    return faults != 0;
}
