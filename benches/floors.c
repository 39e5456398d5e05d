/* What the host can do with no referee in the way. Each mode prints one number.
 *
 *   floors pipe N            microseconds for a round trip over two pipes, on one core
 *   floors pipe-apart N      the same, with the two processes kept on different cores
 *   floors files N FOLDER    microseconds for a round trip over two files and inotify, on one core
 *   floors spawn N PROGRAM   microseconds to spawn two of PROGRAM and reap them
 *   floors peak PROGRAM...   the program's peak memory, in KiB
 *   floors http N PORT       microseconds for a keep-alive request to the bot below
 *   floors http-bot PORT     the port: an HTTP bot that passes every step
 *   floors file-bot          no number: a file bot that passes every step */
#define _GNU_SOURCE
#include <arpa/inet.h>
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <spawn.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/inotify.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static char buffer[4096] __attribute__((aligned(8)));
enum { MESSAGE = 180 };

static double now_us(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1e6 + now.tv_nsec / 1e3;
}

/* Ends the program if a call has failed. */
static long must(long result) {
    if (result < 0) {
        perror("floors");
        exit(1);
    }
    return result;
}

/* Keeps this process on one of the cores that it may use: the first if `rank` is 0, and so on. */
static void pin(int rank) {
    cpu_set_t allowed, chosen;
    must(sched_getaffinity(0, sizeof allowed, &allowed));
    CPU_ZERO(&chosen);
    int seen = 0;
    for (int core = 0; core < CPU_SETSIZE; core++) {
        if (!CPU_ISSET(core, &allowed)) continue;
        if (seen == rank) CPU_SET(core, &chosen);
        seen++;
    }
    must(sched_setaffinity(0, sizeof chosen, &chosen));
}

static double pipes(int trips, bool apart) {
    int out[2], back[2];
    must(pipe(out));
    must(pipe(back));
    bool is_child = fork() == 0;
    pin(apart && is_child ? 1 : 0);
    if (is_child) {
        close(out[1]);
        while (read(out[0], buffer, sizeof buffer) > 0) must(write(back[1], "wait\n", 5));
        exit(0);
    }
    double began = now_us();
    for (int trip = 0; trip < trips; trip++) {
        must(write(out[1], buffer, MESSAGE));
        must(read(back[0], buffer, sizeof buffer));
    }
    return (now_us() - began) / trips;
}

static int watch(unsigned events) {
    int watcher = (int)must(inotify_init());
    must(inotify_add_watch(watcher, ".", events));
    return watcher;
}

/* Waits for an event about the file `name`. */
static void await(int watcher, const char *name) {
    bool found = false;
    while (!found) {
        char *end = buffer + must(read(watcher, buffer, sizeof buffer));
        char *at = buffer;
        while (at < end) {
            struct inotify_event *event = (struct inotify_event *)at;
            if (event->len > 0 && strcmp(event->name, name) == 0) found = true;
            at += sizeof *event + event->len;
        }
    }
}

static void read_file(const char *name, off_t offset) {
    int file = (int)must(open(name, O_RDONLY));
    must(pread(file, buffer, sizeof buffer, offset));
    close(file);
}

static void write_file(const char *name, int flags, const char *text, size_t length) {
    int file = (int)must(open(name, O_WRONLY | O_CREAT | flags, 0600));
    must(write(file, text, length));
    close(file);
}

static void publish(void) {
    write_file("next", O_TRUNC, buffer, MESSAGE);
    must(rename("next", "maze_metadata.json"));
}

_Noreturn static void file_bot(void) {
    int watcher = watch(IN_MOVED_TO);
    for (;;) {
        read_file("maze_metadata.json", 0);
        write_file("action.txt", O_APPEND, "wait\n", 5);
        await(watcher, "maze_metadata.json");
    }
}

static double files(int trips, const char *folder) {
    pin(0);
    must(chdir(folder));
    unlink("action.txt");
    publish();
    int watcher = watch(IN_CLOSE_WRITE);
    pid_t bot = fork();
    if (!bot) file_bot();
    await(watcher, "action.txt");
    double began = now_us();
    for (int trip = 1; trip <= trips; trip++) {
        publish();
        await(watcher, "action.txt");
        read_file("action.txt", 5L * trip);
    }
    double each = (now_us() - began) / trips;
    kill(bot, SIGKILL);
    return each;
}

static struct sockaddr_in loopback(const char *port) {
    return (struct sockaddr_in){
        .sin_family = AF_INET,
        .sin_port = htons(atoi(port)),
        .sin_addr = {htonl(INADDR_LOOPBACK)},
    };
}

_Noreturn static void http_bot(const char *port) {
    static const char reply[] = "HTTP/1.1 200 OK\r\nContent-Length: 4\r\n\r\nwait";
    struct sockaddr_in address = loopback(port);
    socklen_t size = sizeof address;
    int listener = (int)must(socket(AF_INET, SOCK_STREAM, 0));
    must(bind(listener, &address, size));
    must(listen(listener, 8));
    must(getsockname(listener, &address, &size));
    printf("%d\n", ntohs(address.sin_port));
    fflush(stdout);
    for (;;) {
        int client = (int)must(accept(listener, NULL, NULL));
        /* Each request is written whole and is small, so one read takes it. */
        while (read(client, buffer, sizeof buffer) > 0) {
            must(write(client, reply, sizeof reply - 1));
        }
        close(client);
    }
}

static double requests(int trips, const char *port) {
    struct sockaddr_in address = loopback(port);
    int server = (int)must(socket(AF_INET, SOCK_STREAM, 0));
    must(connect(server, &address, sizeof address));
    char request[1024];
    const char *head = "POST / HTTP/1.1\r\nHost: localhost\r\nContent-Length: 400\r\n\r\n";
    int length = sprintf(request, "%s%400s", head, "{}");
    double began = now_us();
    for (int trip = 0; trip < trips; trip++) {
        must(write(server, request, length));
        must(read(server, buffer, sizeof buffer));
    }
    return (now_us() - began) / trips;
}

static double spawns(int pairs, char **program) {
    must(dup2((int)must(open("/dev/null", O_RDONLY)), 0));
    double began = now_us();
    for (int pair = 0; pair < pairs; pair++) {
        pid_t child;
        for (int bot = 0; bot < 2; bot++) {
            /* It returns its error as a positive number. */
            must(-posix_spawn(&child, program[0], NULL, NULL, program, NULL));
        }
        for (int bot = 0; bot < 2; bot++) must(wait(NULL));
    }
    return (now_us() - began) / pairs;
}

static double peak(char **program) {
    if (fork() == 0) {
        must(dup2(2, 1));
        must(execv(program[0], program));
    }
    struct rusage usage;
    int status;
    must(wait3(&status, 0, &usage));
    if (status != 0) must(-1);
    return (double)usage.ru_maxrss;
}

static double measure(const char *mode, char **arguments) {
    if (strcmp(mode, "peak") == 0) return peak(arguments);
    int count = atoi(arguments[0]);
    if (strcmp(mode, "pipe") == 0) return pipes(count, false);
    if (strcmp(mode, "pipe-apart") == 0) return pipes(count, true);
    if (strcmp(mode, "files") == 0) return files(count, arguments[1]);
    if (strcmp(mode, "http") == 0) return requests(count, arguments[1]);
    if (strcmp(mode, "spawn") == 0) return spawns(count, arguments + 1);
    fprintf(stderr, "floors: unknown mode %s\n", mode);
    exit(2);
}

int main(int count, char **words) {
    if (count < 3) file_bot();
    if (strcmp(words[1], "http-bot") == 0) http_bot(words[2]);
    printf("%f\n", measure(words[1], words + 2));
}
