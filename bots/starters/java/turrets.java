import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Places a turret on each cell, in order, that no turret can see. A better bot would try other
 * orders.
 */
final class Bot {
    /** Answers with a JSON list of every turret's position. */
    String choose(Json setup, Json view, int you) {
        Set<Cell> floor = new Grid(setup).floor;
        floor.remove(Cell.of(setup.get("goal")));
        // k is how many turrets are asked for, or null for the most.
        Json k = setup.get("k");
        int wanted = k.isNull() ? floor.size() : k.asInt();

        // The turrets that are on the map already come first.
        List<Cell> candidates = new ArrayList<>();
        for (Json position : view.get("turrets").items()) {
            candidates.add(Cell.of(position));
        }
        candidates.addAll(floor);

        Set<Cell> seen = new HashSet<>();
        List<List<Integer>> turrets = new ArrayList<>();
        for (Cell candidate : candidates) {
            if (turrets.size() < wanted && !seen.contains(candidate)) {
                turrets.add(candidate.toList());
                seen.addAll(seenFrom(floor, candidate));
            }
        }
        return turrets.toString();
    }

    /** The cells that a turret sees along its row, its column and its diagonals, with its own. */
    private static Set<Cell> seenFrom(Set<Cell> floor, Cell turret) {
        Set<Cell> seen = new HashSet<>();
        for (int down = -1; down <= 1; down++) {
            for (int right = -1; right <= 1; right++) {
                if (down == 0 && right == 0) continue;
                for (Cell cell = turret; floor.contains(cell); cell = cell.plus(down, right)) {
                    seen.add(cell);
                }
            }
        }
        return seen;
    }
}
