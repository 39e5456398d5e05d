/* A Brains robot that stands its ground. A better one would also run, and mind its fellow robots. */
#include <math.h>

#include "bot.h"

/* Answers one step with idle, move, turn or attack, as JSON. */
void choose(const char *setup, const char *view, int you, char *reply) {
    int dir = (int)number(view, "dir"), bearing = (dir + 60) % 360;
    for (const char *actor = strchr(find(view, "visible"), '{'); actor; actor = strchr(actor + 1, '{')) {
        const char *type = find(actor, "type");
        if (!type || !strncmp(type, "\"robot\"", 7) || number(actor, "health") <= 0) continue;
        /* 0 degrees is +y, and 90 is +x. */
        double angle = atan2(number(actor, "x") - number(view, "x"), number(actor, "y") - number(view, "y"));
        bearing = ((int)round(angle * 180 / M_PI) + 360) % 360;
        break;
    }
    if (number(view, "energy") < 100) strcpy(reply, "{\"action\":\"idle\"}");
    else if (abs((bearing - dir + 540) % 360 - 180) < 5) strcpy(reply, "{\"action\":\"attack\"}");
    else sprintf(reply, "{\"action\":\"turn\",\"dir\":%d}", bearing);
}
