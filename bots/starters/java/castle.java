/** A castle bot that walks the shortest way to the goal. To debug, use System.err.println. */
final class Bot {
    /** Answers one step with up, down, left, right or impossible. */
    String choose(Json setup, Json view, int you) {
        Grid grid = new Grid(setup);
        Cell here = Cell.of(view.get("pos"));
        Cell goal = Cell.of(setup.get("goal"));
        return grid.towards(here, goal).map(Move::word).orElse("impossible");
    }
}
