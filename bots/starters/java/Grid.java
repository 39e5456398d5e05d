import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;

/** Finding the way on a board. */
final class Grid {
    /** The cells that can be walked on, row by row. */
    final Set<Cell> floor = new LinkedHashSet<>();

    Grid(Json setup) {
        int width = setup.get("width").asInt();
        int height = setup.get("height").asInt();
        for (int row = 0; row < height; row++) {
            for (int column = 0; column < width; column++) {
                floor.add(new Cell(row, column));
            }
        }
        for (Json wall : setup.get("obstacles").items()) {
            floor.remove(Cell.of(wall));
        }
    }

    /** Each move that does not hit a wall. */
    List<Move> exits(Cell here) {
        List<Move> exits = new ArrayList<>();
        for (Move move : Move.values()) {
            if (floor.contains(here.after(move))) exits.add(move);
        }
        return exits;
    }

    /** How many moves each cell is from the start, by breadth-first search. */
    Map<Cell, Integer> distances(Cell start) {
        Map<Cell, Integer> found = new HashMap<>();
        Queue<Cell> queue = new ArrayDeque<>();
        found.put(start, 0);
        queue.add(start);
        while (!queue.isEmpty()) {
            Cell here = queue.remove();
            for (Move move : exits(here)) {
                Cell near = here.after(move);
                if (!found.containsKey(near)) {
                    found.put(near, found.get(here) + 1);
                    queue.add(near);
                }
            }
        }
        return found;
    }

    /** The first move of a shortest way, if there is one. Ties go in the order of Move. */
    Optional<Move> towards(Cell here, Cell goal) {
        if (!floor.contains(goal)) return Optional.empty();
        Map<Cell, Integer> toGoal = distances(goal);
        Optional<Move> best = Optional.empty();
        int shortest = Integer.MAX_VALUE;
        for (Move move : exits(here)) {
            int distance = toGoal.getOrDefault(here.after(move), Integer.MAX_VALUE);
            if (distance < shortest) {
                best = Optional.of(move);
                shortest = distance;
            }
        }
        return best;
    }
}
