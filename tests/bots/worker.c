/* A stdio bot that passes every step: worker [BURN_MS [SLEEP_MS [plain|thread|child [EVERY]]]]
 * With EVERY, it works in only one step of so many. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static double burn_ms, sleep_ms;

static double cpu_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return now.tv_sec * 1e3 + now.tv_nsec / 1e6;
}

static void *work(void *unused) {
    if (burn_ms > 0)
        for (double end = cpu_ms() + burn_ms; cpu_ms() < end;) {}
    if (sleep_ms > 0) usleep((useconds_t)(sleep_ms * 1e3));
    return unused;
}

int main(int count, char **words) {
    burn_ms = count > 1 ? atof(words[1]) : 0;
    sleep_ms = count > 2 ? atof(words[2]) : 0;
    const char *where = count > 3 ? words[3] : "plain";
    int every = count > 4 ? atoi(words[4]) : 1;
    char *line = NULL;
    size_t size = 0;
    if (getline(&line, &size, stdin) < 0 || write(1, "ready\n", 6) < 0) return 1;
    /* A step's message is short and is written whole, so one read takes it. */
    static char message[4096];
    for (int step = 0; read(0, message, sizeof message) > 9 && message[9] == 's'; step++) {
        pthread_t thread;
        if (step % every != 0) {
            /* It answers at once. */
        } else if (!strcmp(where, "thread")) {
            pthread_create(&thread, NULL, work, NULL);
            pthread_join(thread, NULL);
        } else if (!strcmp(where, "child")) {
            if (!fork()) _exit(work(NULL) != NULL);
            wait(NULL);
        } else {
            work(NULL);
        }
        if (write(1, "wait\n", 5) < 0) return 1;
    }
    return 0;
}
