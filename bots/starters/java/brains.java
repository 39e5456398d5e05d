/**
 * A Brains robot that stands its ground. A better one would also run, and mind its fellow robots.
 */
final class Bot {
    /** With less energy than this, the robot rests. */
    private static final int MIN_ENERGY = 100;
    /** How many degrees it turns at a time while it looks for a zombie. */
    private static final int SEARCH_TURN = 60;
    /** It attacks a zombie that is fewer degrees than this from straight ahead. */
    private static final int AIM_TOLERANCE = 5;

    /** Answers one step with idle, move, turn or attack, as JSON. */
    String choose(Json setup, Json view, int you) {
        if (view.get("energy").asInt() < MIN_ENERGY) return "{\"action\":\"idle\"}";
        int facing = view.get("dir").asInt();
        for (Json actor : view.get("visible").items()) {
            if (!isLivingZombie(actor)) continue;
            int wanted = directionTo(view, actor);
            if (angleBetween(wanted, facing) < AIM_TOLERANCE) return "{\"action\":\"attack\"}";
            return turnTo(wanted);
        }
        return turnTo(facing + SEARCH_TURN);
    }

    private static boolean isLivingZombie(Json actor) {
        return !actor.get("type").asString().equals("robot") && actor.get("health").asInt() > 0;
    }

    /** In whole degrees: 0 is +y, and 90 is +x. */
    private static int directionTo(Json robot, Json other) {
        double dx = other.get("x").asDouble() - robot.get("x").asDouble();
        double dy = other.get("y").asDouble() - robot.get("y").asDouble();
        return (int) Math.round(Math.toDegrees(Math.atan2(dx, dy)));
    }

    /** How many degrees apart two directions are, the shorter way round. */
    private static int angleBetween(int first, int second) {
        int difference = Math.floorMod(first - second, 360);
        return Math.min(difference, 360 - difference);
    }

    private static String turnTo(int direction) {
        return "{\"action\":\"turn\",\"dir\":" + Math.floorMod(direction, 360) + "}";
    }
}
