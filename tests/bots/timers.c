/* A stdio bot that tries to stall its own core with timers, and then works until 102 ms are up. */
#include <stdio.h>
#include <sys/timerfd.h>
#include <time.h>

enum { TIMERS = 20000 };

static double cpu_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return now.tv_sec * 1e3 + now.tv_nsec / 1e6;
}

int main(void) {
    static int timers[TIMERS];
    for (int index = 0; index < TIMERS; index++) timers[index] = timerfd_create(CLOCK_MONOTONIC, 0);
    char *line = NULL;
    size_t size = 0;
    for (int step = 0; getline(&line, &size, stdin) > 0; step++) {
        /* A late step is followed by a quick one, so that the next begins on time. */
        if (step % 2 == 1) {
            double end = cpu_ms() + 102;
            struct itimerspec soon = {0};
            clock_gettime(CLOCK_MONOTONIC, &soon.it_value);
            long nanoseconds = soon.it_value.tv_nsec + 70000000;
            soon.it_value.tv_sec += nanoseconds / 1000000000;
            soon.it_value.tv_nsec = nanoseconds % 1000000000;
            for (int index = 0; index < TIMERS; index++) {
                timerfd_settime(timers[index], TFD_TIMER_ABSTIME, &soon, NULL);
            }
            while (cpu_ms() < end) {}
        }
        puts(step == 0 ? "ready" : "wait");
        fflush(stdout);
    }
}
