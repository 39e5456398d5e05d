/* What the host can do with no referee in the way. Each mode prints one number.
 *
 *   floors pipe N            microseconds for a round trip over two pipes
 *   floors pipe-apart N      the same, with the two processes kept on different cores
 *   floors files N FOLDER    microseconds for a round trip over two files and inotify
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

static long must(long result) {
    if (result < 0) perror("floors"), exit(1);
    return result;
}

/* Keeps this process on the first, or the second, of the cores that it may use. */
static void pin(int skipped) {
    cpu_set_t allowed, chosen;
    must(sched_getaffinity(0, sizeof allowed, &allowed));
    CPU_ZERO(&chosen);
    for (int core = 0; core < CPU_SETSIZE; core++)
        if (CPU_ISSET(core, &allowed) && !skipped--) CPU_SET(core, &chosen);
    must(sched_setaffinity(0, sizeof chosen, &chosen));
}

static double pipes(int trips, int apart) {
    int out[2], back[2];
    must(pipe(out) | pipe(back));
    int is_child = !fork();
    if (apart) pin(is_child);
    if (is_child) {
        close(out[1]);
        while (read(out[0], buffer, sizeof buffer) > 0) must(write(back[1], "wait\n", 5));
        exit(0);
    }
    double began = now_us();
    for (int trip = 0; trip < trips; trip++) must(write(out[1], buffer, MESSAGE)), must(read(back[0], buffer, sizeof buffer));
    return (now_us() - began) / trips;
}

static int watch(unsigned events) {
    int watcher = (int)must(inotify_init());
    must(inotify_add_watch(watcher, ".", events));
    return watcher;
}

static void await(int watcher, const char *name) {
    for (int found = 0; !found;)
        for (char *at = buffer, *end = at + must(read(watcher, buffer, sizeof buffer)); at < end;) {
            struct inotify_event *event = (struct inotify_event *)at;
            found |= event->len && !strcmp(event->name, name);
            at += sizeof *event + event->len;
        }
}

static void take(const char *name, off_t offset) {
    int file = (int)must(open(name, O_RDONLY));
    must(pread(file, buffer, sizeof buffer, offset));
    close(file);
}

static void put(const char *name, int flags, const char *text, size_t length) {
    int file = (int)must(open(name, O_WRONLY | O_CREAT | flags, 0600));
    must(write(file, text, length));
    close(file);
}

static void publish(void) {
    put("next", O_TRUNC, buffer, MESSAGE);
    must(rename("next", "maze_metadata.json"));
}

static int file_bot(void) {
    for (int watcher = watch(IN_MOVED_TO);; await(watcher, "maze_metadata.json")) {
        take("maze_metadata.json", 0);
        put("action.txt", O_APPEND, "wait\n", 5);
    }
}

static double files(int trips, const char *folder) {
    must(chdir(folder));
    unlink("action.txt");
    publish();
    int watcher = watch(IN_CLOSE_WRITE);
    pid_t bot = fork();
    if (!bot) file_bot();
    await(watcher, "action.txt");
    double began = now_us();
    for (int trip = 1; trip <= trips; trip++) publish(), await(watcher, "action.txt"), take("action.txt", 5L * trip);
    double each = (now_us() - began) / trips;
    kill(bot, SIGKILL);
    return each;
}

static struct sockaddr_in loopback(const char *port) {
    return (struct sockaddr_in){.sin_family = AF_INET, .sin_port = htons(atoi(port)), .sin_addr = {htonl(INADDR_LOOPBACK)}};
}

static int http_bot(const char *port) {
    static const char reply[] = "HTTP/1.1 200 OK\r\nContent-Length: 4\r\n\r\nwait";
    struct sockaddr_in address = loopback(port);
    socklen_t size = sizeof address;
    int listener = (int)must(socket(AF_INET, SOCK_STREAM, 0));
    must(bind(listener, &address, size)), must(listen(listener, 8)), must(getsockname(listener, &address, &size));
    printf("%d\n", ntohs(address.sin_port)), fflush(stdout);
    /* Each request is written whole and is small, so one read takes it. */
    for (int client;; close(client))
        for (client = (int)must(accept(listener, NULL, NULL)); read(client, buffer, sizeof buffer) > 0;)
            must(write(client, reply, sizeof reply - 1));
}

static double requests(int trips, const char *port) {
    struct sockaddr_in address = loopback(port);
    int server = (int)must(socket(AF_INET, SOCK_STREAM, 0));
    must(connect(server, &address, sizeof address));
    char request[1024];
    int length = sprintf(request, "POST / HTTP/1.1\r\nHost: localhost\r\nContent-Length: 400\r\n\r\n%400s", "{}");
    double began = now_us();
    for (int trip = 0; trip < trips; trip++) must(write(server, request, length)), must(read(server, buffer, sizeof buffer));
    return (now_us() - began) / trips;
}

static double spawns(int pairs, char **program) {
    must(dup2((int)must(open("/dev/null", O_RDONLY)), 0));
    double began = now_us();
    for (int pair = 0; pair < pairs; pair++) {
        pid_t child;
        for (int bot = 0; bot < 2; bot++) must(-posix_spawn(&child, program[0], NULL, NULL, program, NULL));
        for (int bot = 0; bot < 2; bot++) must(wait(NULL));
    }
    return (now_us() - began) / pairs;
}

static double peak(char **program) {
    if (!fork()) must(dup2(2, 1)), must(execv(program[0], program));
    struct rusage usage;
    int status;
    must(wait3(&status, 0, &usage));
    must(-abs(status));
    return (double)usage.ru_maxrss;
}

int main(int count, char **words) {
    if (count < 3) return file_bot();
    if (!strcmp(words[1], "http-bot")) return http_bot(words[2]);
    printf("%f\n", !strncmp(words[1], "pipe", 4) ? pipes(atoi(words[2]), words[1][4])
                   : !strcmp(words[1], "files") ? files(atoi(words[2]), words[3])
                   : !strcmp(words[1], "http")  ? requests(atoi(words[2]), words[3])
                   : !strcmp(words[1], "spawn") ? spawns(atoi(words[2]), words + 3)
                                                : peak(words + 2));
}
