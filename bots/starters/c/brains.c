/* A Brains robot that stands its ground. A better one would also run, and mind its fellow
 * robots. */
#include <math.h>

#include "bot.h"

/* The JSON of the first living zombie in sight, or NULL. */
static const char *first_zombie(const char *view) {
    const char *actor = strchr(find(view, "visible"), '{');
    while (actor) {
        const char *type = find(actor, "type");
        int is_zombie = type && strncmp(type, "\"robot\"", 7) != 0;
        if (is_zombie && number(actor, "health") > 0) return actor;
        actor = strchr(actor + 1, '{');
    }
    return NULL;
}

/* In degrees: 0 is +y, and 90 is +x. */
static int direction_to(const char *view, const char *actor) {
    double dx = number(actor, "x") - number(view, "x");
    double dy = number(actor, "y") - number(view, "y");
    int degrees = (int)round(atan2(dx, dy) * 180 / M_PI);
    return (degrees + 360) % 360;
}

/* Answers one step with idle, move, turn or attack, as JSON. */
void choose(const char *setup, const char *view, int you, void *memory, char *reply) {
    int facing = (int)number(view, "dir");
    const char *zombie = first_zombie(view);
    int wanted = zombie ? direction_to(view, zombie) : (facing + 60) % 360;
    int off_by = abs((wanted - facing + 540) % 360 - 180);
    if (number(view, "energy") < 100) {
        strcpy(reply, "{\"action\":\"idle\"}");
    } else if (off_by < 5) {
        strcpy(reply, "{\"action\":\"attack\"}");
    } else {
        sprintf(reply, "{\"action\":\"turn\",\"dir\":%d}", wanted);
    }
}
