import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * A hero that keeps away from where the dragon is. A better one would think about where it will be.
 */
final class Bot {
    /** Where the hero and the dragon were in each step so far. */
    private final Set<List<Cell>> history = new HashSet<>();

    /** Answers one step with up, down, left, right or impossible. */
    String choose(Json setup, Json view, int you) {
        Cell hero = Cell.of(view.get("hero"));
        Cell dragon = Cell.of(view.get("dragon"));
        // The same places lead to the same moves, so the chase would go round for ever.
        boolean isNew = history.add(List.of(hero, dragon));
        if (!isNew) return "impossible";

        // Every cell within the dragon's reach counts as a wall.
        Grid safe = new Grid(setup);
        safe.floor.remove(dragon);
        for (Move move : Move.values()) {
            safe.floor.remove(dragon.after(move));
        }
        Optional<Move> move = safe.towards(hero, Cell.of(setup.get("exit")));
        if (move.isPresent()) return move.get().word();

        // The hero may not wait, so with no way to the exit, any safe move will do.
        List<Move> safeMoves = safe.exits(hero);
        return safeMoves.isEmpty() ? "impossible" : safeMoves.get(0).word();
    }
}
