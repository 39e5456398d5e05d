/* A bot for Dimensions that passes every step. */
#include <unistd.h>

int main(void) {
    static const char ANSWER[] = "wait\nD_FINISH\n";
    /* A step's message is short and is written whole, so one read takes it. */
    static char message[4096];
    while (read(0, message, sizeof message) > 0) {
        if (write(1, ANSWER, sizeof ANSWER - 1) < 0) return 1;
    }
}
