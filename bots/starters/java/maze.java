/** A maze bot that walks the shortest way to the coin. To debug, use System.err.println. */
final class Bot {
    /**
     * Answers one step with up, down, left, right or wait.
     *
     * <p>setup has width, height and obstacles. view has coin and bots, and this bot is bots[you].
     */
    String choose(Json setup, Json view, int you) {
        Grid grid = new Grid(setup);
        Cell here = Cell.of(view.get("bots").get(you).get("pos"));
        Cell coin = Cell.of(view.get("coin"));
        return grid.towards(here, coin).map(Move::word).orElse("wait");
    }
}
